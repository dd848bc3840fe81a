import type { ToolCall } from '../../../core/transcript.ts';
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

/** If `allowed_tools` allows a tool with no pattern, then only the harness's own rules can have denied a call of it. */
export function markHarnessDenials(calls: ToolCall[], rules: ToolRule[]): void {
  const allowed = rules.filter(({ pattern }) => pattern === undefined).map(({ tool }) => toPermission(tool));
  for (const call of calls) {
    if (call.error === 'denied' && allowed.includes(toPermission(call.name))) call.denied_by ??= 'settings';
  }
}

type Action = 'allow' | 'deny';
type Permissions = Record<string, Action | Record<string, Action>>;

/**
 * Denies what the rules leave out, and leaves the rest to the harness, so that its own denials are measured too.
 * The last matching entry wins, but one whose name the harness also uses keeps the harness's place in the order. So
 * each name is spelled with a wildcard for its last letter, which makes it a new entry.
 */
export function buildPermissions(rules: ToolRule[], mcpServers: string[]): Permissions {
  const result: Permissions = {};
  const set = (name: string, value: Permissions[string]) => {
    result[name.endsWith('*') ? `${name}*` : `${name.slice(0, -1)}?`] = value;
  };
  set('external_directory', 'deny');
  for (const name of permissions) {
    const own = rules.filter(({ tool }) => toPermission(tool) === name);
    if (own.some(({ pattern }) => pattern === undefined)) continue;
    set(name, { '*': 'deny', ...Object.fromEntries(own.map(({ pattern }) => [pattern, 'allow'])) });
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
