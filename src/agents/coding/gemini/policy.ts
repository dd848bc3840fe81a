import type { CodingDefinition, ToolRule } from '../definition.ts';
import { parseToolRules, translateRules } from '../definition.ts';
import { refusePattern, toCommandPrefix } from '../patterns.ts';

// Turns `allowed_tools` into rules for Gemini CLI's policy engine.

const shell = 'run_shell_command';
const writing = ['write_file', 'replace'];
const readOnly = [
  'read_file',
  'read_many_files',
  'glob',
  'grep_search',
  'list_directory',
  'activate_skill',
  'invoke_agent',
];
export const ownTools = [...readOnly, ...writing, shell, 'web_fetch', 'google_web_search'];

/** These touch nothing outside the session. A subagent cannot end without the first. */
const harmless = [
  'complete_task',
  'update_topic',
  'write_todos',
  'list_background_processes',
  'read_background_output',
];

const ownNames = {
  bash: [shell],
  shell: [shell],
  read: ['read_file', 'read_many_files'],
  glob: ['glob', 'list_directory'],
  grep: ['grep_search'],
  edit: writing,
  write: writing,
  skill: ['activate_skill'],
  agent: ['invoke_agent'],
  task: ['invoke_agent'],
  webfetch: ['web_fetch'],
  websearch: ['google_web_search'],
};

export const listRules = (definition: CodingDefinition, hasRole: boolean): ToolRule[] =>
  hasRole
    ? []
    : [...translateRules(parseToolRules(definition, readOnly, false), ownNames), ...harmless.map((tool) => ({ tool }))];

export const listTools = (definition: CodingDefinition): string[] => [
  ...listRules(definition, false).map(({ tool }) => tool),
  'mcp_*',
];

export function refuseRule(rule: ToolRule): string | undefined {
  const [{ tool, pattern } = rule] = translateRules([rule], ownNames);
  if (pattern === undefined || writing.includes(tool)) return undefined;
  return refusePattern(pattern, tool === shell);
}

/** The CLI's refusal contains this when it is passbar's, and not the harness's. */
export const notAllowed = 'It is not among the allowed tools.';

const escapeRegex = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

function toCondition({ tool, pattern }: ToolRule, workspace: string): object {
  if (pattern === undefined || pattern === '*') return {};
  if (tool === shell) return { commandPrefix: toCommandPrefix(pattern) };
  const path = escapeRegex(pattern.replace(/^\.\//, '')).replace(/\\\*\\\*\/?|\\\*/g, (stars) =>
    stars === '\\*' ? '[^"/]*' : '[^"]*',
  );
  return { argsPattern: `\\x00"file_path":"(${escapeRegex(workspace)}/|\\./)?${path}"` };
}

/** The values here are written the same in JSON and in TOML. */
const toToml = (rules: object[]) =>
  rules
    .flatMap((rule) => ['[[rule]]', ...Object.entries(rule).map(([key, value]) => `${key} = ${JSON.stringify(value)}`)])
    .join('\n');

/**
 * `user` ranks below the harness's own rules, so that its denials are measured too. `admin` ranks above them, so that
 * the harness cannot add a tool. `servers` says whether each MCP server has an allowed tool.
 */
export function writePolicies(rules: ToolRule[], servers: Map<string, boolean>, workspace: string) {
  const deny = { decision: 'deny', denyMessage: notAllowed, priority: 0 };
  const allow = { decision: 'allow', priority: 1, allowRedirection: true, allowCommandSubstitution: true };
  const listServers = (isAllowed: boolean) =>
    [...servers].filter(([, is]) => is === isAllowed).map(([mcpName]) => ({ toolName: '*', mcpName }));
  const others = ownTools.filter((name) => !rules.some(({ tool }) => tool === name)).map((toolName) => ({ toolName }));
  const allowed = rules.map((rule) => ({ toolName: rule.tool, ...toCondition(rule, workspace) }));
  return {
    admin: toToml([...others, ...listServers(false)].map((rule) => ({ ...rule, ...deny }))),
    user: toToml([
      { toolName: '*', ...deny },
      ...[...allowed, ...listServers(true)].map((rule) => ({ ...rule, ...allow })),
      { toolName: writing, argsPattern: '\\x00"file_path":"[^"]*\\.\\./', ...deny, priority: 2 },
    ]),
  };
}
