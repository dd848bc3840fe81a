import { availableParallelism } from 'node:os';
import { createGlobMatcher } from '../../../text/globs.ts';
import type { CodingCli } from '../cli.ts';
import { listGeminiComponents } from './components.ts';
import { listTools, refuseRule } from './policy.ts';

export const geminiCli: CodingCli = {
  type: 'gemini',
  harnessName: 'a Gemini CLI harness',
  program: 'gemini',
  npmPackage: '@google/gemini-cli',
  version: '0.72.0',
  systemPackages: [],
  variables: {
    GEMINI_CLI_TRUST_WORKSPACE: 'true',
    // It would start a second process, only to give it more memory.
    GEMINI_CLI_NO_RELAUNCH: 'true',
    // The harness may ask for a container, which cannot start inside passbar's sandbox.
    GEMINI_SANDBOX: 'false',
  },
  // It reads a picture only from the workspace, and says nothing when it leaves out another.
  lacks: ['subagent', 'attachments'],
  refuseRule,
  // `AGENTS.md` is read where the settings name it.
  defaultHarness: ['**/GEMINI.md', '**/AGENTS.md', '.gemini/**', '.geminiignore', '.agents/skills/**'],
  // One attempt uses about 300 MB, and a second of processor time.
  defaultConcurrency: Math.min(availableParallelism(), 4),
  modelFamily: 'gemini',
  findKeyVariable: () => 'GEMINI_API_KEY',
  modelSettings: /^\.gemini\/settings\.json$/,
  reportsHooks: true,
  builtIn: {
    skill: ['antigravity-support', 'skill-creator'],
    subagent: ['cli_help', 'codebase_investigator', 'generalist'],
  },
  tools: [
    { name: 'run_shell_command', kind: 'shell', argument: 'command' },
    { name: 'read_file', kind: 'read', argument: 'file_path' },
    { name: 'write_file', kind: 'write', argument: 'file_path' },
    { name: 'replace', kind: 'write', argument: 'file_path' },
    { name: 'glob', kind: 'list', argument: 'dir_path' },
    { name: 'list_directory', kind: 'list', argument: 'dir_path' },
    { name: 'activate_skill', kind: 'skill', argument: 'name' },
    { name: 'invoke_agent', kind: 'subagent', argument: 'agent_name' },
  ],
  // Gemini Code Assist, which reviews pull requests, has other files in `.gemini`.
  detect: ({ paths }) =>
    paths.some(createGlobMatcher(['GEMINI.md', '.gemini/settings.json', '.gemini/{agents,commands,skills}/**']))
      ? {}
      : undefined,
  listComponents: (root, _agent, includes) => listGeminiComponents(root, includes),
  listTools,
  launch: async (setup) => (await import('./launch.ts')).launchGemini(setup),
};
