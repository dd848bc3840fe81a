import { createGlobMatcher } from '../../../text/globs.ts';
import type { CodingCli } from '../cli.ts';
import { listCodexComponents } from './components.ts';
import { listTools, refuseRule } from './permissions.ts';

export const codex: CodingCli = {
  type: 'codex',
  harnessName: 'a Codex harness',
  program: 'codex',
  npmPackage: '@openai/codex',
  version: '0.177.4',
  systemPackages: [],
  variables: { NO_COLOR: '1' },
  lacks: ['subagent', 'pdf'],
  refuseRule,
  defaultHarness: ['**/AGENTS.md', '**/AGENTS.override.md', '.codex/**', '.agents/skills/**'],
  defaultConcurrency: 8,
  newModel: 'gpt-6.3-astra',
  findKeyVariable: () => 'OPENAI_API_KEY',
  modelSettings: /^\.codex\/config\.toml$/,
  reportsHooks: true,
  builtIn: {
    skill: ['imagegen', 'openai-docs', 'skill-creator', 'skill-installer'],
    subagent: ['default', 'explorer', 'worker'],
  },
  tools: [
    { name: 'exec_command', kind: 'shell', argument: 'cmd' },
    { name: 'write_stdin', kind: 'shell', argument: 'chars' },
    { name: 'apply_patch', kind: 'write', argument: 'path' },
    { name: 'spawn_agent', kind: 'subagent', argument: 'agent_type', fallback: 'default' },
  ],
  detect: ({ paths }) => (paths.some(createGlobMatcher(['.codex', 'AGENTS.override.md'])) ? {} : undefined),
  listComponents: (root, _agent, includes) => listCodexComponents(root, includes),
  listTools,
  launch: async (setup) => (await import('./launch.ts')).launchCodex(setup),
};
