import { availableParallelism } from 'node:os';
import { createGlobMatcher } from '../../../text/globs.ts';
import type { CodingCli } from '../cli.ts';
import { listOpencodeComponents } from './components.ts';
import { listOpencodeTools } from './permissions.ts';

export const opencode: CodingCli = {
  type: 'opencode',
  harnessName: 'an OpenCode harness',
  program: 'opencode',
  npmPackage: 'opencode-ai',
  version: '1.19.5',
  systemPackages: ['ripgrep'],
  variables: {
    OPENCODE_DISABLE_AUTOUPDATE: '1',
    OPENCODE_DISABLE_MODELS_FETCH: '1',
    OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
    OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
  },
  defaultHarness: [
    '**/AGENTS.md',
    'CLAUDE.md',
    'opencode.json',
    'opencode.jsonc',
    '.opencode/**',
    '.claude/skills/**',
    '.agents/skills/**',
  ],
  // One attempt uses about 600 MB, and seconds of processor time.
  defaultConcurrency: Math.min(availableParallelism(), 4),
  modelSettings: /opencode\.jsonc?$/,
  reportsHooks: false,
  builtIn: { skill: ['customize-opencode'], subagent: ['explore', 'general'] },
  tools: [
    { name: 'bash', kind: 'shell', argument: 'command' },
    { name: 'read', kind: 'read', argument: 'filePath' },
    { name: 'write', kind: 'write', argument: 'filePath' },
    { name: 'edit', kind: 'write', argument: 'filePath' },
    { name: 'glob', kind: 'list', argument: 'path' },
    { name: 'list', kind: 'list', argument: 'path' },
    { name: 'skill', kind: 'skill', argument: 'name' },
    { name: 'task', kind: 'subagent', argument: 'subagent_type' },
  ],
  detect({ paths }, isFirst) {
    const files = ['opencode.json', 'opencode.jsonc', '.opencode', ...(isFirst ? ['AGENTS.md', '.agents/skills'] : [])];
    return paths.some(createGlobMatcher(files)) ? {} : undefined;
  },
  listComponents: (root, _agent, includes) => listOpencodeComponents(root, includes),
  listTools: listOpencodeTools,
  launch: async (setup) => (await import('./launch.ts')).launchOpencode(setup),
};
