import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Endpoint } from '../../../core/environment.ts';
import { findLiveEndpoint } from '../../../models/endpoint.ts';
import { askForJson } from '../../structured-output.ts';
import type { LaunchedCli, LaunchSetup } from '../cli.ts';
import { buildArguments } from './arguments.ts';
import type { ClaudeCodeEvent, ResultEvent } from './events.ts';
import { listHookOutputs } from './hooks.ts';
import { installHarness } from './install.ts';
import { listMissingSubagent, listNotLoaded } from './not-loaded.ts';
import { findSlashCommand, readClaudeCodeEvents } from './reading.ts';
import { startSession } from './session.ts';

/** The CLI tells the kinds of credential apart by the name of the variable. */
const credentials = ['ANTHROPIC_API_KEY', 'CLAUDE_CODE_OAUTH_TOKEN', 'ANTHROPIC_AUTH_TOKEN'];
const clouds = ['CLAUDE_CODE_USE_BEDROCK', 'CLAUDE_CODE_USE_VERTEX', 'CLAUDE_CODE_USE_FOUNDRY'];

const endpointVariables = ({ apiKey, baseUrl }: Endpoint, name: string) => ({
  [credentials.includes(name) ? name : 'ANTHROPIC_API_KEY']: apiKey,
  ...(baseUrl && { ANTHROPIC_BASE_URL: baseUrl }),
});

/** Nothing that the harness or `env` sets may lead the CLI out of an attempt's lane. */
const otherWays = Object.fromEntries([...credentials, ...clouds].map((name) => [name, '']));

export async function launchClaudeCode({ definition, context, getLauncher }: LaunchSetup): Promise<LaunchedCli> {
  const isSet = (name: string) => context.env[name]?.trim();
  const keyVariable = definition.api_key_env ?? credentials.find(isSet) ?? 'ANTHROPIC_API_KEY';
  const keyless = context.scripted || clouds.some((name) => definition.env?.includes(name) && isSet(name));
  const live = keyless ? undefined : findLiveEndpoint({ ...definition, api_key_env: keyVariable }, context);
  const launcher = await getLauncher();

  const open: LaunchedCli['open'] = async (setup) => {
    const { attempt, environment, endpoint, harness } = setup;
    const { role } = attempt;
    const { home } = environment.inside;
    const access = endpoint && endpointVariables(endpoint, attempt.lane ? 'ANTHROPIC_API_KEY' : keyVariable);
    const pinned = attempt.lane ? { ...otherWays, ...access } : {};
    // The CLI runs this file before each shell command, so that `env` there shows no key.
    await writeFile(join(environment.home, '.shell-env'), `unset ${credentials.join(' ')}\n`);
    const env = { ...access, ...pinned, CLAUDE_CODE_TMPDIR: home, CLAUDE_ENV_FILE: join(home, '.shell-env') };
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
  return { keyVariable, live, open };
}
