import { join } from 'node:path';
import { readVariable } from '../../../models/endpoint.ts';
import { findAccess } from '../../../models/gateway/live.ts';
import { readText } from '../../../system/files/read.ts';
import { parseOrUndefined } from '../../../text/embedded-json.ts';
import { toMapping } from '../../../text/values.ts';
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

/** Nothing that the harness or `env` sets may lead the CLI out of an attempt's lane. */
const otherWays = Object.fromEntries([...credentials, ...clouds].map((name) => [name, '']));

export async function launchClaudeCode({ definition, context, launcher }: LaunchSetup): Promise<LaunchedCli> {
  const isSet = (name: string) => readVariable(context, name);
  const keyVariable = definition.api_key_env ?? credentials.find(isSet) ?? 'ANTHROPIC_API_KEY';
  const credential = credentials.includes(keyVariable) && !context.scripted ? keyVariable : 'ANTHROPIC_API_KEY';
  const settings = toMapping(
    parseOrUndefined((await readText(join(context.root, '.claude/settings.json')).catch(() => '')) ?? ''),
  );
  const own = toMapping(settings.env);
  const isOnCloud =
    !context.scripted && clouds.some((name) => own[name] || (definition.env?.includes(name) && isSet(name)));
  const given = { ...definition, api_key_env: keyVariable };
  const access = isOnCloud
    ? undefined
    : findAccess('anthropic', given, context, own.ANTHROPIC_BASE_URL as string | undefined);

  const open: LaunchedCli['open'] = async (setup) => {
    const { attempt, environment, endpoint, harness } = setup;
    const { role } = attempt;
    const pinned = access
      ? { ...otherWays, [credential]: endpoint.apiKey, ANTHROPIC_BASE_URL: endpoint.baseUrl as string }
      : {};
    const env = { ...pinned, CLAUDE_CODE_TMPDIR: environment.inside.home };
    const installed = await installHarness(setup);
    const args = buildArguments(setup, { installed, pinned, isOnCloud, hasFixedPaths: launcher.sandbox !== 'none' });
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
  return { access, open };
}
