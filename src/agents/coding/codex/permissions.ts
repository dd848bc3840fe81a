import { relative } from 'node:path';
import { isWithin } from '../../../system/files/paths.ts';
import { createGlobMatcher } from '../../../text/globs.ts';
import { matchesWildcard } from '../../../text/pattern.ts';
import { splitCommands } from '../../../text/shell.ts';
import type { CodingDefinition, ToolRule } from '../definition.ts';
import { parseToolRules, translateRules } from '../definition.ts';

// Codex asks before each command, edit and call of an MCP tool, and passbar answers from `allowed_tools`.

/** Codex has only a shell to read with. This pattern allows no command but those that read, which any shell may run. */
const onlyReading = 'true';

const readers = ['read', 'glob', 'grep', 'list', 'skill'];

const ownNames = {
  bash: ['exec_command'],
  shell: ['exec_command'],
  edit: ['apply_patch'],
  write: ['apply_patch'],
  agent: ['spawn_agent'],
  task: ['spawn_agent'],
  websearch: ['web_search'],
};

const isReader = (tool: string) => readers.includes(tool.toLowerCase());

export const listRules = (definition: CodingDefinition, hasRole: boolean): ToolRule[] =>
  translateRules(parseToolRules(definition, ['Read', 'Agent'], hasRole), ownNames).map((rule) =>
    isReader(rule.tool) ? { tool: 'exec_command', pattern: onlyReading } : rule,
  );

export const listTools = (definition: CodingDefinition): string[] => [
  ...new Set([...listRules(definition, false).map(({ tool }) => tool), 'mcp__*']),
];

export function refuseRule(rule: ToolRule): string | undefined {
  const [{ tool }] = translateRules([rule], ownNames) as [ToolRule];
  if (tool === 'exec_command' || tool === 'apply_patch') return undefined;
  if (!isReader(tool) && !/^(spawn_agent|web_search|mcp__.+)$/.test(tool))
    return 'Codex has `Read`, `exec_command`, `apply_patch`, `spawn_agent`, `web_search` and `mcp__SERVER__TOOL`.';
  return rule.pattern && 'Remove the pattern. Only the shell and `apply_patch` can have one.';
}

/** A rule that names an MCP server allows all its tools. */
export const findRules = (rules: ToolRule[], name: string): ToolRule[] =>
  rules.filter(({ tool }) => matchesWildcard(tool, name) || name.startsWith(`${tool}__`));

const reading =
  /^(cat|cd|cut|echo|find|grep|head|ls|nl|printf|pwd|rg|sed -n|sort|stat|tail|test|tr|true|uniq|wc|which|git (diff|grep|log|ls-files|rev-parse|show|status))( |$)/;
const acting = /^find .*-(delete|exec|ok|fprint)|^sed .* -(i|-in-place)|^sort .*-o| --(output|pre)\b/;
const harmlessRedirect = /'[^']*'|"(\\.|[^"\\])*"|>&\d|> ?\/dev\/null/g;

export function allowsCommand(rules: ToolRule[], line: string): boolean {
  const patterns = findRules(rules, 'exec_command').map(({ pattern = '*' }) => pattern.replace(/:\*$/, ' *'));
  const writesFile = line.replace(harmlessRedirect, '').includes('>');
  const isAllowed = (command: string) =>
    patterns.some((pattern) => matchesWildcard(pattern, command) || pattern === `${command} *`) ||
    (!writesFile && reading.test(command) && !acting.test(command));
  const commands = splitCommands(line).map((words) => words.join(' '));
  return patterns.includes('*') || (patterns.length > 0 && commands.length > 0 && commands.every(isAllowed));
}

export function allowsEdit(rules: ToolRule[], workspace: string, paths: string[]): boolean {
  const isAllowed = createGlobMatcher(findRules(rules, 'apply_patch').map(({ pattern = '**' }) => pattern));
  return paths.length > 0 && paths.every((path) => isWithin(workspace, path) && isAllowed(relative(workspace, path)));
}
