import { dirname, join } from 'node:path';
import { listAncestors } from '../../../system/files/paths.ts';
import type { SessionSetup } from '../cli.ts';
import type { CodingDefinition } from '../definition.ts';
import { parseToolRules, type ToolRule } from '../definition.ts';
import type { InstalledHarness } from './install.ts';

const reading = ['Read', 'Glob', 'Grep'];
const writing = ['Edit', 'Write', 'NotebookEdit'];
const readOnly = [...reading, 'Skill', 'Agent'];

/** A file tool's bare name would allow it everywhere on the machine. Reading in the workspace needs no rule. */
function toPermissions({ tool, pattern }: ToolRule): string[] {
  if (writing.includes(tool)) return [`Edit(${pattern ?? './**'})`];
  if (pattern) return [`${tool}(${pattern})`];
  return reading.includes(tool) ? [] : [tool];
}

/** Only a run shows which tools the MCP servers have. */
export const listClaudeCodeTools = (definition: CodingDefinition): string[] => [
  ...parseToolRules(definition, readOnly, false).map(({ tool }) => tool),
  'mcp__*',
];

/** The CLI reads these in every folder above the workspace, even above the git root. */
const instructionFiles = ['CLAUDE.md', 'CLAUDE.local.md', 'AGENTS.md', '.claude/**'];

interface Invocation {
  installed: InstalledHarness;
  /** Variables that the harness's own settings may not change. */
  pinned: Record<string, string>;
  /** Its requests go past the gateway, so it must keep the limits itself. */
  isOnCloud: boolean;
  /** The workspace and the home folder have the same paths in every attempt. */
  hasFixedPaths: boolean;
}

export function buildArguments(setup: SessionSetup, invocation: Invocation): string[] {
  const { installed, pinned, isOnCloud, hasFixedPaths } = invocation;
  const { definition, environment, schema } = setup;
  const { role } = setup.attempt;
  const rules = parseToolRules(definition, readOnly, role !== undefined);
  const builtIn = rules.map(({ tool }) => tool).filter((tool) => !tool.startsWith('mcp__'));
  const claudeMdExcludes = listAncestors(dirname(environment.inside.workspace)).flatMap((folder) =>
    instructionFiles.map((file) => join(folder, file)),
  );
  const options = {
    '--input-format': 'stream-json',
    '--output-format': 'stream-json',
    '--permission-mode': 'dontAsk',
    '--setting-sources': 'project',
    '--settings': JSON.stringify({ claudeMdExcludes, env: pinned }),
    '--mcp-config': installed.mcpConfig,
    '--tools': [...new Set(builtIn)].join(','),
    '--allowedTools': [...rules.flatMap(toPermissions), ...installed.permissions].join(',') || undefined,
    '--model': definition.model,
    '--agent': definition.subagent,
    ...(isOnCloud && { '--max-turns': definition.max_turns, '--max-budget-usd': definition.max_usd }),
    '--system-prompt': role?.instructions,
    '--json-schema': schema && JSON.stringify(schema),
  };
  return [
    ...['-p', '--verbose', '--strict-mcp-config', '--no-session-persistence'],
    // Only these two show which slash command ran, and what the hooks did.
    ...['--replay-user-messages', '--include-hook-events'],
    // This moves the random paths out of the system prompt, so that attempts can at least share that and the tools.
    ...(hasFixedPaths ? [] : ['--exclude-dynamic-system-prompt-sections']),
    ...installed.pluginFolders.flatMap((folder) => ['--plugin-dir', folder]),
    ...Object.entries(options).flatMap(([flag, value]) => (value === undefined ? [] : [flag, String(value)])),
  ];
}
