import { availableParallelism } from 'node:os';
import { createGlobMatcher } from '../../../text/globs.ts';
import type { CodingCli } from '../cli.ts';
import { listCopilotComponents } from './components.ts';
import { listTools, refuseRule } from './permissions.ts';
import { defaultModel, findProvider } from './provider.ts';

const ownFiles = ['.github/copilot-instructions.md', '.github/{agents,copilot,hooks,instructions,skills}/**'];

export const copilot: CodingCli = {
  type: 'copilot',
  harnessName: 'a Copilot harness',
  program: 'copilot',
  npmPackage: '@github/copilot',
  version: '1.0.102',
  systemPackages: [],
  variables: { COPILOT_OFFLINE: 'true', COPILOT_AUTO_UPDATE: 'false' },
  unpackVariable: 'COPILOT_PKG_CACHE_HOME',
  refuseRule,
  defaultHarness: [
    ...['**/AGENTS.md', '**/CLAUDE.md', '**/GEMINI.md', ...ownFiles],
    ...['.github/{mcp,lsp}.json', '.mcp.json', '.agents/skills/**', '.claude/**'],
  ],
  // One attempt uses about 300 MB, and a second of processor time.
  defaultConcurrency: Math.min(availableParallelism(), 4),
  findKeyVariable: (model = defaultModel) => `${findProvider(model).toUpperCase()}_API_KEY`,
  modelSettings: /copilot\/settings(\.local)?\.json$/,
  reportsHooks: true,
  builtIn: {
    skill: ['customize-cloud-agent', 'github-pr-media'],
    subagent: ['code-review', 'explore', 'general-purpose', 'research', 'security-review', 'task'],
  },
  tools: [
    { name: 'bash', kind: 'shell', argument: 'command' },
    { name: 'view', kind: 'read', argument: 'path' },
    { name: 'create', kind: 'write', argument: 'path' },
    { name: 'edit', kind: 'write', argument: 'path' },
    { name: 'apply_patch', kind: 'write', argument: 'path' },
    { name: 'glob', kind: 'list', argument: 'paths' },
    { name: 'skill', kind: 'skill', argument: 'skill' },
    { name: 'task', kind: 'subagent', argument: 'agent_type' },
  ],
  detect: ({ paths }) => (paths.some(createGlobMatcher(ownFiles)) ? {} : undefined),
  listComponents: (root, _agent, includes) => listCopilotComponents(root, includes),
  listTools,
  launch: async (setup) => (await import('./launch.ts')).launchCopilot(setup),
};
