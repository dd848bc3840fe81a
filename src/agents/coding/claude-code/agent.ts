import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Agent, AgentContext } from '../../../core/agent.ts';
import type { Endpoint } from '../../../core/user-code.ts';
import { findLiveEndpoint } from '../../../models/endpoint.ts';
import type { CodingCliInfo } from '../../agent-type.ts';
import { askForJson } from '../../structured-output.ts';
import { type CodingCli, createCodingAgent } from '../agent.ts';
import { listClaudeCodeComponents } from '../components/claude-code.ts';
import { openLauncher } from '../launcher.ts';
import type { CodingDefinition } from '../types.ts';
import { buildArguments } from './arguments.ts';
import { findSlashCommand } from './conversation.ts';
import type { ClaudeCodeEvent, ResultEvent } from './events.ts';
import { listHookOutputs } from './hooks.ts';
import { installHarness } from './install.ts';
import { listMissingSubagent, listNotLoaded } from './not-loaded.ts';
import { readClaudeCodeEvents } from './reading.ts';
import { startSession } from './session.ts';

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

  const open: CodingCli['open'] = async (setup) => {
    const { attempt, environment, harness } = setup;
    const { role } = attempt;
    const { home } = environment.inside;
    const pinned = attempt.lane ? scriptedVariables(attempt.lane.endpoint) : {};
    // The CLI runs this file before each shell command, so that `env` there shows no key.
    await writeFile(join(environment.home, '.shell-env'), `unset ${credentials.join(' ')}\n`);
    const env = { ...live, ...pinned, CLAUDE_CODE_TMPDIR: home, CLAUDE_ENV_FILE: join(home, '.shell-env') };
    const installed = await installHarness(setup);
    const args = buildArguments(setup, { installed, pinned, hasFixedPaths: launcher.sandbox !== 'none' });
    const findNotLoaded = (event: ClaudeCodeEvent) => [
      ...(harness ? listNotLoaded(event, harness, environment) : []),
      ...listMissingSubagent(event, definition.subagent),
    ];
    const session = startSession(setup, { args, env, findNotLoaded });
    let previous: ResultEvent | undefined;

    return {
      async send({ prompt, attachments }) {
        const text = role ? `${askForJson(role.schema)}\n\n${prompt}` : prompt;
        const stream = await session.send({ role: 'user', text, attachments });
        const { events } = stream;
        const reading = readClaudeCodeEvents(events, { prompt, prices: context.prices, previous });
        previous = events.findLast((event) => event.type === 'result');
        const evidence = { slashCommand: findSlashCommand(events, prompt), hookOutputs: listHookOutputs(events) };
        return { stream, ...reading, evidence, notLoaded: [...new Set(events.flatMap(findNotLoaded))] };
      },
      close: session.close,
    };
  };
  const listComponents = (root: string) => listClaudeCodeComponents(root, definition.plugins);
  return createCodingAgent({ launcher, keyVariable, listComponents, open }, definition, context);
}
