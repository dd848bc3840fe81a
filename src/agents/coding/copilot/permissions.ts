import { resolve } from 'node:path';
import type { CodingDefinition, ToolRule } from '../definition.ts';
import { parseToolRules, translateRules } from '../definition.ts';
import { refusePattern, toCommandPrefix } from '../patterns.ts';

// Turns `allowed_tools` into Copilot CLI's flags. One says which tools the model sees, and another which calls may run.

const shell = ['bash', 'read_bash', 'stop_bash', 'list_bash'];
const writing = ['create', 'edit', 'apply_patch'];
const delegating = ['task', 'read_agent', 'list_agents', 'write_agent'];

/** Which of a group's tools there are depends on the model. */
const ownNames = {
  ...{ bash: shell, shell },
  ...{ write: writing, edit: writing, create: writing },
  ...{ task: delegating, agent: delegating },
  ...{ read: ['view'], glob: ['glob'], grep: ['grep', 'rg'], skill: ['skill'] },
};

export const ownTools = Object.values(ownNames).flat();

export const listRules = (definition: CodingDefinition, hasRole: boolean): ToolRule[] =>
  translateRules(parseToolRules(definition, ['view', 'glob', 'grep', 'skill', 'task'], hasRole), ownNames);

/** Those of an MCP server have a `-`. */
export const listTools = (definition: CodingDefinition): string[] => [
  ...listRules(definition, false).map(({ tool }) => tool),
  '*-*',
];

export function refuseRule(rule: ToolRule): string | undefined {
  const [{ tool, pattern } = rule] = translateRules([rule], ownNames);
  if (/^web_?(fetch|search)$/i.test(tool)) return "Remove it. Without GitHub's login, the CLI has no such tool.";
  if (pattern === undefined || !ownTools.includes(tool)) return undefined;
  if (writing.includes(tool)) return pattern.includes('*') ? 'Name one file, or remove the pattern.' : undefined;
  return refusePattern(pattern, tool === 'bash');
}

/** An MCP server's tool is `docs(search)` in a permission, and `docs-search` for the model. */
function toNames(
  { tool, pattern }: ToolRule,
  servers: string[],
  workspace: string,
): { offered: string; allowed?: string } {
  if (tool === 'bash') {
    const prefix = toCommandPrefix(pattern ?? '');
    return { offered: tool, allowed: prefix ? `shell(${prefix}:*)` : 'shell' };
  }
  if (writing.includes(tool))
    return { offered: tool, allowed: pattern ? `write(${resolve(workspace, pattern)})` : 'write' };
  const server = servers.find((name) => tool === name) ?? servers.find((name) => tool.startsWith(`${name}-`));
  if (!server) return { offered: tool };
  const own = (pattern ?? tool.slice(server.length + 1)).replace(/^\*$/, '');
  return own ? { offered: `${server}-${own}`, allowed: `${server}(${own})` } : { offered: server, allowed: server };
}

export function toPermissionFlags(rules: ToolRule[], servers: string[], workspace: string): string[] {
  const names = rules.map((rule) => toNames(rule, servers, workspace));
  const allowed = new Set(names.flatMap(({ allowed }) => allowed ?? []));
  return [
    // An empty list would offer every tool.
    `--available-tools=${names.map(({ offered }) => offered).join(',') || 'none'}`,
    ...[...allowed].map((name) => `--allow-tool=${name}`),
    // Otherwise a command may have no redirection, no address and no path outside the workspace.
    ...(allowed.has('shell') ? ['--allow-all'] : []),
  ];
}
