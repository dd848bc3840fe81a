import { availableParallelism } from 'node:os';
import Type, { type Static } from 'typebox';
import type { Agent, AgentContext } from '../core/agent.ts';
import { choice, closed, flag, positive, text, texts, whole } from '../documents/schema/builders.ts';

const everyAgent = {
  harness: texts("Globs. A change to a matching file runs this agent's cases."),
  prompt: text('A template, filled once from the case: {{prompt}}, {{input_diff}} and the names under `inputs`.'),
  env: texts('Names of environment variables to pass on.'),
  script: text("A file of scripted replies, played in the model's place with --scripted."),
  timeout: positive("Seconds for one attempt, in place of the suite's."),
  concurrency: whole(1, 'The most attempts of this agent at once.'),
};

const modelAccess = {
  base_url: text('The Messages API to call. Default: ANTHROPIC_BASE_URL.'),
  api_key_env: text('The variable that holds the key. Default: ANTHROPIC_API_KEY.'),
  max_turns: whole(1, 'The most model turns in one attempt.'),
  output_schema: text('A JSON Schema file that the typed output must follow.'),
};

const codingCli = {
  ...everyAgent,
  ...modelAccess,
  subagent: text('Run this subagent directly, in place of the main agent.'),
  allowed_tools: texts('The tools it may use. Default: the read-only ones.'),
  output_file: text('A file in the workspace that holds the typed output.'),
  max_usd: positive('The most that one attempt may cost.'),
  cli_version: text('The version of the CLI that must be installed.'),
  sandbox: choice(['auto', 'required', 'off'], 'Hide the checkout from the agent with bubblewrap. Default: auto.'),
};

const model = Type.String({ minLength: 1, description: 'The model to ask.' });

export const agentSchemas = {
  anthropic: closed({
    type: Type.Literal('anthropic'),
    model,
    system: text('A file that holds the system prompt.'),
    tools: text('A .ts or .js module whose default export returns the tools.'),
    max_tokens: whole(1, 'The most tokens in one reply, thinking included.'),
    cache: flag('Cache the system prompt and tools. Default: true.'),
    ...modelAccess,
    ...everyAgent,
  }),
  'claude-code': closed({ type: Type.Literal('claude-code'), model: Type.Optional(model), ...codingCli }),
  opencode: closed({ type: Type.Literal('opencode'), model: Type.Optional(model), ...codingCli }),
  module: closed({
    type: Type.Literal('module'),
    module: Type.String({ minLength: 1, description: 'A .ts or .js module whose default export answers.' }),
    ...everyAgent,
  }),
  command: closed({
    type: Type.Literal('command'),
    command: Type.Array(Type.String(), { minItems: 1, description: 'The program and its arguments. No shell.' }),
    cwd: choice(['project', 'workspace'], 'Where it runs. Default: project.'),
    ...everyAgent,
  }),
};

export type AgentType = keyof typeof agentSchemas;
export type AgentDefinition<T extends AgentType = AgentType> = { [K in T]: Static<(typeof agentSchemas)[K]> }[T];

/** A run of OpenCode takes about 600 MB and seconds of processor time; one of Claude Code about 150 MB. */
export function defaultConcurrency(type: AgentType): number {
  if (type === 'opencode') return Math.min(availableParallelism(), 4);
  return type === 'claude-code' ? 8 : Number.POSITIVE_INFINITY;
}

/** Each type is loaded only when a suite uses it. Throws `RunStopped` for a missing key or CLI. */
export async function createAgent(definition: AgentDefinition, context: AgentContext): Promise<Agent> {
  switch (definition.type) {
    case 'anthropic':
      return (await import('./tool-loop/agent.ts')).anthropicAgent(definition, context);
    case 'module':
      return (await import('./module.ts')).moduleAgent(definition, context);
    case 'command':
      return (await import('./command.ts')).commandAgent(definition, context);
    case 'claude-code':
      return (await import('./coding/claude-code/agent.ts')).claudeCodeAgent(definition, context);
    case 'opencode':
      return (await import('./coding/opencode/agent.ts')).opencodeAgent(definition, context);
  }
}
