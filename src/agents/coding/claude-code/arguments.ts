import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { AttemptContext } from '../../../core/agent.ts';
import { parseToolRules, type ToolRule } from '../launcher.ts';
import type { CodingDefinition } from '../types.ts';

const reading = ['Read', 'Glob', 'Grep'];
const writing = ['Edit', 'Write', 'NotebookEdit'];
const readOnly = [...reading, 'Skill', 'Agent'];

/** A file tool's bare name would allow it everywhere on the machine. Reading in the workspace needs no rule. */
function toPermissions({ tool, pattern }: ToolRule): string[] {
  if (writing.includes(tool)) return [`Edit(${pattern ?? './**'})`];
  if (pattern) return [`${tool}(${pattern})`];
  return reading.includes(tool) ? [] : [tool];
}

const listFoldersAbove = (path: string): string[] =>
  dirname(path) === path ? [] : [dirname(path), ...listFoldersAbove(dirname(path))];

/** The CLI reads these in every folder above the workspace, even above the git root. */
const instructionFiles = ['CLAUDE.md', 'CLAUDE.local.md', 'AGENTS.md', '.claude/**'];

interface Invocation {
  workspace: string;
  judging: AttemptContext['judging'];
  schema: object | undefined;
  /** Variables that the harness's own settings may not change. */
  pinned: Record<string, string>;
}

export function buildArguments(definition: CodingDefinition, invocation: Invocation): string[] {
  const { workspace, judging, schema, pinned } = invocation;
  const rules = parseToolRules(definition, readOnly, judging !== undefined);
  const builtIn = rules.map(({ tool }) => tool).filter((tool) => !tool.startsWith('mcp__'));
  const claudeMdExcludes = listFoldersAbove(workspace).flatMap((folder) =>
    instructionFiles.map((file) => join(folder, file)),
  );
  const options = {
    '--output-format': 'stream-json',
    '--permission-mode': 'dontAsk',
    '--setting-sources': 'project',
    '--settings': JSON.stringify({ claudeMdExcludes, env: pinned }),
    '--mcp-config': existsSync(join(workspace, '.mcp.json')) ? '.mcp.json' : undefined,
    '--tools': [...new Set(builtIn)].join(','),
    '--allowedTools': rules.flatMap(toPermissions).join(',') || undefined,
    '--model': definition.model,
    '--agent': definition.subagent,
    '--max-turns': definition.max_turns,
    '--max-budget-usd': definition.max_usd,
    '--system-prompt': judging?.instructions,
    '--json-schema': schema && JSON.stringify(schema),
  };
  const given = Object.entries(options).flatMap(([flag, value]) => (value === undefined ? [] : [flag, String(value)]));
  return ['-p', '--verbose', '--strict-mcp-config', '--no-session-persistence', ...given];
}
