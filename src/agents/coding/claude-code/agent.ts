import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Agent, AgentContext, AttemptContext } from '../../../core/agent.ts';
import type { Endpoint } from '../../../core/user-code.ts';
import { findLiveEndpoint } from '../../../models/endpoint.ts';
import type { CodingCliInfo } from '../../agent-type.ts';
import { askForJson } from '../../structured-output.ts';
import { type CodingCli, createCodingAgent } from '../agent.ts';
import { streamEvents } from '../events.ts';
import { openLauncher } from '../launcher.ts';
import type { CodingDefinition } from '../types.ts';
import { buildArguments } from './arguments.ts';
import type { ClaudeCodeEvent } from './events.ts';
import { readClaudeCodeEvents } from './reading.ts';

const variables = {
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  // A subagent in the background would give a second result.
  CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1',
  // On an error that it cannot retry, the CLI would measure an older model in environment of the one asked for.
  CLAUDE_CODE_NO_MODEL_FALLBACK: '1',
  // By default even a 401 is retried for three minutes.
  CLAUDE_CODE_MAX_RETRIES: '3',
};

/** The CLI tells the kinds of credential apart by the name of the variable. */
const credentials = ['ANTHROPIC_API_KEY', 'CLAUDE_CODE_OAUTH_TOKEN', 'ANTHROPIC_AUTH_TOKEN'];
const clouds = ['CLAUDE_CODE_USE_BEDROCK', 'CLAUDE_CODE_USE_VERTEX', 'CLAUDE_CODE_USE_FOUNDRY'];

const endpointVariables = ({ apiKey, baseUrl }: Endpoint, name: string) => ({
  [credentials.includes(name) ? name : 'ANTHROPIC_API_KEY']: apiKey,
  ...(baseUrl && { ANTHROPIC_BASE_URL: baseUrl }),
});

/** Nothing that the harness or `env` sets may send a scripted run to a live model. */
const scriptedVariables = (endpoint: Endpoint) => ({
  ...Object.fromEntries([...credentials, ...clouds].map((name) => [name, ''])),
  ...endpointVariables(endpoint, 'ANTHROPIC_API_KEY'),
});

export async function createClaudeCodeAgent(
  cli: CodingCliInfo,
  definition: CodingDefinition,
  context: AgentContext,
): Promise<Agent> {
  const isSet = (name: string) => context.env[name]?.trim();
  const keyVariable = definition.api_key_env ?? credentials.find(isSet) ?? 'ANTHROPIC_API_KEY';
  const keyless = context.scripted || clouds.some((name) => definition.env?.includes(name) && isSet(name));
  const live = keyless
    ? {}
    : endpointVariables(findLiveEndpoint({ ...definition, api_key_env: keyVariable }, context), keyVariable);
  const launcher = await openLauncher(cli, variables, definition, context);
  const reported = new Set<string>();

  /** The attempt goes on without the server, and its failure would otherwise be hard to explain. */
  function reportFailedServers(events: ClaudeCodeEvent[], { secret }: AttemptContext) {
    for (const { name, status } of events.flatMap((event) => (event.type === 'system' && event.mcp_servers) || [])) {
      if (status !== 'failed' || secret || reported.has(name)) continue;
      reported.add(name);
      context.print(`The MCP server ${name} of ${context.name} did not start. Are its files under \`harness\`?`);
    }
  }

  const run: CodingCli['run'] = async ({ attempt, environment, prompt, schema }) => {
    const { judging, signal } = attempt;
    const pinned = context.scripted ? scriptedVariables(context.scripted(attempt)) : {};
    // The CLI runs this file before each shell command, so that `env` there shows no key.
    const shellSetUp = join(environment.home, '.shell-env');
    await writeFile(shellSetUp, `unset ${credentials.join(' ')}\n`);
    const env = { ...live, ...pinned, CLAUDE_CODE_TMPDIR: environment.home, CLAUDE_ENV_FILE: shellSetUp };
    const args = buildArguments(definition, { workspace: environment.workspace, judging, schema, pinned });
    const input = judging ? `${askForJson(judging.schema)}\n\n${prompt}` : prompt;
    const stream = await streamEvents<ClaudeCodeEvent>(environment, args, { env, input, signal });
    reportFailedServers(stream.events, attempt);
    return { stream, ...readClaudeCodeEvents(stream.events, prompt, context.prices) };
  };
  return createCodingAgent({ launcher, keyVariable, run }, definition, context);
}
