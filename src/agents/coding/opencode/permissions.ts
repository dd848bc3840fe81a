import type { ToolCall } from '../../../core/transcript.ts';
import { matchesWildcard } from '../../../text/pattern.ts';
import { splitCommands } from '../../../text/shell.ts';
import { toMapping } from '../../../text/values.ts';
import type { CodingDefinition, ToolRule } from '../definition.ts';
import { parseToolRules } from '../definition.ts';

export const readOnlyTools = ['read', 'glob', 'grep', 'list', 'lsp', 'skill', 'task', 'todowrite'];

/** The tools that share a permission, and Claude Code's name for `task`. */
const permissionByTool = new Map(Object.entries({ write: 'edit', apply_patch: 'edit', agent: 'task' }));
const permissions = [...readOnlyTools, 'edit', 'bash', 'webfetch', 'websearch', 'codesearch', 'question'];

export const toToolPrefix = (server: string) => `${server.replace(/[^\w-]/g, '_')}_`;

export const isKnownTool = (name: string, mcpServers: string[]): boolean =>
  permissions.includes(permissionByTool.get(name) ?? name) ||
  mcpServers.some((server) => name.startsWith(toToolPrefix(server)));

const toPermission = (tool: string) => permissionByTool.get(tool.toLowerCase()) ?? tool.toLowerCase();

/** OpenCode does not list its tools. Those of an MCP server have a `_`, and others are known if they are allowed. */
export function listOpencodeTools(definition: CodingDefinition): string[] {
  const allowed = parseToolRules(definition, readOnlyTools, false).map(({ tool }) => toPermission(tool));
  return [...allowed, ...(allowed.includes('edit') ? ['write'] : []), '*_*'];
}

/** If `allowed_tools` allows a call, then only the harness's own rules can have denied it. */
export function markHarnessDenials(calls: ToolCall[], rules: ToolRule[]): void {
  for (const call of calls.filter(({ error }) => error === 'denied')) {
    const own = rules.filter(({ tool }) => toPermission(tool) === toPermission(call.name));
    const { command } = toMapping(call.arguments);
    const parts = typeof command === 'string' ? splitCommands(command).map((words) => words.join(' ')) : [''];
    const isAllowed = (part: string) => own.some(({ pattern = '*' }) => matchesWildcard(pattern, part));
    if (parts.every(isAllowed)) call.denied_by ??= 'settings';
  }
}

type Action = 'allow' | 'deny';
type Permissions = Record<string, Action | Record<string, Action>>;

/** Allows only these patterns. That would override the harness's denials, so those are repeated, with their exceptions. */
function narrow(name: string, patterns: string[], ofHarness: unknown[]): Record<string, Action> {
  const entries = new Map<string, Action>([['*', 'deny']]);
  const append = (pattern: string, action: Action) => {
    entries.delete(pattern);
    entries.set(pattern, action);
  };
  for (const pattern of patterns) append(pattern, 'allow');
  const own = ofHarness
    .flatMap((permission) => Object.entries(toMapping(permission)))
    .filter(([tool]) => patterns.length > 0 && matchesWildcard(tool, name))
    .flatMap(([, value]) => Object.entries(typeof value === 'string' ? { '*': value } : toMapping(value)));
  for (const [theirs, action] of own) {
    if (action === 'deny') append(theirs, 'deny');
    else if (patterns.some((pattern) => matchesWildcard(pattern, theirs))) append(theirs, 'allow');
    else for (const pattern of patterns) if (matchesWildcard(theirs, pattern)) append(pattern, 'allow');
  }
  return Object.fromEntries(entries);
}

/**
 * Denies what the rules leave out, and leaves the rest to the harness, so that its own denials are measured too.
 * The last matching entry wins, but one whose name the harness also uses keeps the harness's place in the order. So
 * each name is spelled with a wildcard for its last letter, which makes it a new entry.
 */
export function buildPermissions(rules: ToolRule[], mcpServers: string[], ofHarness: unknown[]): Permissions {
  const result: Permissions = {};
  const set = (name: string, value: Permissions[string]) => {
    result[name.endsWith('*') ? `${name}*` : `${name.slice(0, -1)}?`] = value;
  };
  set('external_directory', 'deny');
  for (const name of permissions) {
    const own = rules.filter(({ tool }) => toPermission(tool) === name);
    if (own.some(({ pattern }) => pattern === undefined)) continue;
    set(
      name,
      narrow(
        name,
        own.flatMap(({ pattern }) => pattern ?? []),
        ofHarness,
      ),
    );
  }
  for (const server of mcpServers) {
    const prefix = toToolPrefix(server);
    const own = rules.map(({ tool }) => tool).filter((tool) => tool.startsWith(prefix));
    if (own.includes(`${prefix}*`)) continue;
    set(`${prefix}*`, 'deny');
    for (const tool of own) result[tool] = 'allow';
  }
  return result;
}
