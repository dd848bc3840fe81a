import { texts } from '../../../documents/schema/builders.ts';
import { createGlobMatcher } from '../../../text/globs.ts';
import type { CodingCli } from '../cli.ts';
import { listClaudeCodeTools } from './arguments.ts';
import { listClaudeCodeComponents, listPluginGlobs } from './components.ts';
import { findPluginEntries } from './plugins.ts';

export const claudeCode: CodingCli = {
  type: 'claude-code',
  harnessName: 'a Claude Code harness',
  program: 'claude',
  npmPackage: '@anthropic-ai/claude-code',
  version: '2.1.358',
  systemPackages: [],
  variables: {
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    // A subagent in the background would give a second result.
    CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1',
    // On an error that it cannot retry, the CLI would measure an older model in place of the one asked for.
    CLAUDE_CODE_NO_MODEL_FALLBACK: '1',
    // By default even a 401 is retried for three minutes.
    CLAUDE_CODE_MAX_RETRIES: '3',
  },
  keys: {
    plugins: texts('Folders to load, each a plugin, a marketplace or a folder of skills. Their files are harness.'),
  },
  defaultHarness: ['**/CLAUDE.md', '**/AGENTS.md', 'CLAUDE.local.md', '.claude/**', '.mcp.json'],
  // One attempt uses about 150 MB.
  defaultConcurrency: 8,
  modelFamily: 'claude',
  modelSettings: /^\.claude\/settings\.json$/,
  reportsHooks: true,
  builtIn: {
    skill:
      `batch claude-api code-review dataviz debug deep-research doctor fewer-permission-prompts init loop plugin-authoring
      run run-skill-generator security-review simplify update-config verify workflow-authoring`.split(/\s+/),
    subagent: ['claude', 'Explore', 'general-purpose', 'Plan', 'statusline-setup'],
  },
  tools: [
    { name: 'Bash', kind: 'shell', argument: 'command' },
    { name: 'PowerShell', kind: 'shell', argument: 'command' },
    { name: 'Monitor', kind: 'shell', argument: 'command' },
    { name: 'Read', kind: 'read', argument: 'file_path' },
    { name: 'Write', kind: 'write', argument: 'file_path' },
    { name: 'Edit', kind: 'write', argument: 'file_path' },
    { name: 'NotebookEdit', kind: 'write', argument: 'notebook_path' },
    { name: 'Glob', kind: 'list', argument: 'path' },
    { name: 'Skill', kind: 'skill', argument: 'skill' },
    { name: 'Agent', kind: 'subagent', argument: 'subagent_type', fallback: 'general-purpose' },
    { name: 'Task', kind: 'subagent', argument: 'subagent_type', fallback: 'general-purpose' },
  ],
  detect({ paths, suiteDir }) {
    const plugins = findPluginEntries(paths.filter((path) => !path.startsWith(`${suiteDir}/`)));
    if (plugins.length > 0) return { plugins };
    return paths.some(createGlobMatcher(['CLAUDE.md', '.claude', '.mcp.json'])) ? {} : undefined;
  },
  listComponents: (root, { plugins }, includes) => listClaudeCodeComponents(root, plugins, includes),
  listPluginGlobs,
  listTools: listClaudeCodeTools,
  launch: async (setup) => (await import('./launch.ts')).launchClaudeCode(setup),
};
