import { availableParallelism } from 'node:os';
import Type, { type Static } from 'typebox';
import type { AgentDefinition, AttemptContext } from '../../core/agent.ts';
import type { HarnessComponents } from '../../core/components.ts';
import { choice, closed, positive, text, texts } from '../../documents/schema/builders.ts';
import { type AgentType, type CodingCliInfo, commonKeys, modelKeys } from '../agent-type.ts';
import { listClaudeCodeTools } from './claude-code/arguments.ts';
import { listClaudeCodeComponents } from './components/claude-code.ts';
import { listOpencodeComponents } from './components/opencode.ts';
import type { FileFilter } from './components/reader.ts';
import { listOpencodeTools } from './opencode/permissions.ts';

const codingKeys = {
  model: text(
    "The model to ask. For OpenCode it is `provider/model`, or the name of an Anthropic model. Default: what the subagent or the harness sets, or else Claude Code's own choice, or `claude-sonnet-5-6` for OpenCode.",
  ),
  ...commonKeys,
  ...modelKeys,
  subagent: text('Run this subagent directly, in place of the main agent.'),
  allowed_tools: texts(
    "The tools that the agent and its subagents may use, in the CLI's own syntax. Default: the read-only ones.",
  ),
  output_file: text('A JSON file in the workspace, in which the agent writes its structured output.'),
  max_usd: positive('The most that one attempt may cost, in US dollars, including subagents. Default: no limit.'),
  cli_version: text('The exact version of the CLI that must be installed. Default: any.'),
  sandbox: choice(
    ['auto', 'required', 'off'],
    "Whether bubblewrap hides the checkout from the agent: `auto` where it works, `required`, or `off`. Default: the suite's `sandbox`.",
  ),
};

export type CodingDefinition = Static<Type.TObject<typeof codingKeys>> & Pick<AgentDefinition, 'type' | 'plugins'>;

/** A CLI offers the model only the built-in tools that the agent or the case allows. */
const openToolList =
  (listTools: (definition: CodingDefinition) => string[]) => async (definition: CodingDefinition) => ({
    list: async ({ options }: AttemptContext) => listTools({ ...definition, ...options }),
    async close() {},
  });

const claudeCode: CodingCliInfo = {
  harnessName: 'a Claude Code harness',
  program: 'claude',
  npmPackage: '@anthropic-ai/claude-code',
  version: '2.1.358',
  systemPackages: [],
  reportsHooks: true,
  builtIn: {
    skill:
      `batch claude-api code-review dataviz debug deep-research doctor fewer-permission-prompts init loop plugin-authoring
      run run-skill-generator security-review simplify update-config verify workflow-authoring`.split(/\s+/),
    subagent: ['claude', 'Explore', 'general-purpose', 'Plan', 'statusline-setup'],
  },
};

export const claudeCodeType: AgentType<CodingDefinition> = {
  schema: closed({
    type: Type.Literal('claude-code'),
    ...codingKeys,
    plugins: texts('Folders to load, each a plugin, a marketplace or a folder of skills. Their files are harness.'),
  }),
  defaultHarness: ['**/CLAUDE.md', '**/AGENTS.md', 'CLAUDE.local.md', '.claude/**', '.mcp.json'],
  fileKeys: ['output_schema'],
  callsModel: true,
  can: () => ({ turns: true, messages: true, attachments: true, state: false }),
  modelFamily: 'claude',
  // One attempt uses about 150 MB.
  defaultConcurrency: 8,
  cli: claudeCode,
  openToolList: openToolList(listClaudeCodeTools),
  create: async (definition, context) =>
    (await import('./claude-code/agent.ts')).createClaudeCodeAgent(claudeCode, definition, context),
};

const opencode: CodingCliInfo = {
  harnessName: 'an OpenCode harness',
  program: 'opencode',
  npmPackage: 'opencode-ai',
  version: '1.19.5',
  systemPackages: ['ripgrep'],
  reportsHooks: false,
  builtIn: {
    skill: ['customize-opencode'],
    subagent: ['explore', 'general'],
  },
};

export const opencodeType: AgentType<CodingDefinition> = {
  schema: closed({ type: Type.Literal('opencode'), ...codingKeys }),
  defaultHarness: ['**/AGENTS.md', 'CLAUDE.md', 'opencode.json', 'opencode.jsonc', '.opencode/**', '.claude/skills/**'],
  fileKeys: ['output_schema'],
  callsModel: true,
  can: () => ({ turns: true, messages: true, attachments: true, state: false }),
  // One attempt uses about 600 MB, and seconds of processor time.
  defaultConcurrency: Math.min(availableParallelism(), 4),
  cli: opencode,
  openToolList: openToolList(listOpencodeTools),
  create: async (definition, context) =>
    (await import('./opencode/agent.ts')).createOpencodeAgent(opencode, definition, context),
};

/** Lists what an agent's harness defines in the project at `root`. Returns undefined if the agent is no coding CLI. */
export function listComponents(
  root: string,
  agent: AgentDefinition,
  includes?: FileFilter,
): HarnessComponents | undefined {
  if (agent.type === 'claude-code') return listClaudeCodeComponents(root, agent.plugins, includes);
  return agent.type === 'opencode' ? listOpencodeComponents(root, includes) : undefined;
}
