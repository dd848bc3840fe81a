import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { AgentContext, UserTurn } from '../../../core/agent.ts';
import type { Endpoint } from '../../../core/environment.ts';
import { AttemptError } from '../../../core/errors.ts';
import { simulatedUserName } from '../../../core/suite.ts';
import { findLiveEndpoint } from '../../../models/endpoint.ts';
import { addRoleInstructions, askForJson } from '../../structured-output.ts';
import type { CliTurn, LaunchedCli, LaunchSetup } from '../cli.ts';
import { matchMocks, toNotLoadedError } from '../cli.ts';
import type { CodingDefinition } from '../definition.ts';
import { parseToolRules } from '../definition.ts';
import { streamEvents } from '../launcher.ts';
import type { OpencodeEvent } from './events.ts';
import { listNotLoaded, writePluginProbe } from './not-loaded.ts';
import { skipPackageInstall, snapshotOwnFiles } from './own-files.ts';
import { buildPermissions, listOpencodeTools, markHarnessDenials, readOnlyTools, toToolPrefix } from './permissions.ts';
import type { Pricing } from './reading.ts';
import { createSubagentReader, listParts, listSteps, readOpencodeEvents, sumStepCosts } from './reading.ts';
import type { HarnessSettings } from './settings.ts';
import { buildConfig, chooseModel, getProvider, listAgentNames, readSettings, toScriptedModel } from './settings.ts';
import { importMessages, prepareTurn } from './turns.ts';

/** OpenCode has no limit on turns or cost, so it is stopped after the step that reaches one. */
function findReachedLimit(
  events: OpencodeEvent[],
  { max_turns, max_usd }: CodingDefinition,
  pricing: Pricing,
): string | undefined {
  const steps = listSteps(listParts(events));
  const over = max_usd !== undefined && (sumStepCosts(steps, pricing).usd ?? 0) > max_usd;
  if (over) return 'max_usd';
  return max_turns !== undefined && steps[max_turns - 1]?.reason === 'tool-calls' ? 'max_turns' : undefined;
}

/** A provider other than Anthropic may need no key, or get it through the harness's settings or `env`. */
function findProviderAccess(
  provider: string,
  definition: CodingDefinition,
  settings: HarnessSettings,
  context: AgentContext,
) {
  const keyVariable = definition.api_key_env ?? `${provider.toUpperCase().replace(/\W/g, '_')}_API_KEY`;
  if (context.scripted) return { keyVariable };
  const { base_url, api_key_env, env } = definition;
  const selfServed = provider !== 'anthropic' && !api_key_env && (settings.provider?.[provider] || env?.length);
  if (selfServed && !context.env[keyVariable]) return { keyVariable };
  const live = findLiveEndpoint({ base_url, api_key_env: keyVariable }, context);
  return { keyVariable, live: provider === 'anthropic' ? live : { ...live, baseUrl: base_url } };
}

export async function launchOpencode({ definition, context, getLauncher }: LaunchSetup): Promise<LaunchedCli> {
  const { subagent } = definition;
  const launcher = await getLauncher();
  // The judge must not change with the harness that it grades.
  const { settings, error: rejected } = ['judge', simulatedUserName].includes(context.name)
    ? { settings: {} as HarnessSettings }
    : await readSettings(launcher, context);
  const named = chooseModel(definition, settings);
  const model = context.scripted ? toScriptedModel(named) : named;
  const mcpServers = Object.keys(settings.mcp ?? {});
  const pricing = { model: named, prices: context.prices };
  const { keyVariable, live } = findProviderAccess(getProvider(named), definition, settings, context);

  /** The key goes in a file, so that `env` in the agent's shell shows none. */
  async function moveKeyToFile(endpoint: Endpoint, home: string): Promise<Endpoint> {
    await writeFile(join(home, '.model-key'), endpoint.apiKey);
    return { ...endpoint, apiKey: '{file:~/.model-key}' };
  }

  const open: LaunchedCli['open'] = async (setup) => {
    const { attempt, definition: limits, environment, endpoint, harness, schema } = setup;
    const { role, signal } = attempt;
    if (rejected) throw toNotLoadedError([rejected]);
    // OpenCode would fall back to its default agent, and exit 0.
    if (subagent && !listAgentNames(settings).includes(subagent)) {
      throw new AttemptError(
        'agent',
        `The harness has no agent ${subagent}, only ${listAgentNames(settings).join(', ')}.`,
      );
    }
    const mocked = matchMocks(
      setup.mocks,
      mcpServers.map((name) => ({ name, aliases: [] })),
    );
    const mockedTools = [...mocked].flatMap(([name, { tools }]) =>
      tools.map((tool) => ({ tool: toToolPrefix(name) + tool })),
    );
    const rules = [...parseToolRules(limits, readOnlyTools, !!role), ...mockedTools];
    const config = buildConfig({
      settings,
      model,
      subagent,
      scripted: attempt.lane !== undefined,
      endpoint: endpoint && (await moveKeyToFile(endpoint, environment.home)),
      permission: buildPermissions(rules, mcpServers),
      mocked,
      plugin: harness ? await writePluginProbe(harness, environment) : [],
    });
    // A judge's workspace is no repository, so OpenCode would look for settings in every folder above it.
    const env = {
      OPENCODE_CONFIG_CONTENT: JSON.stringify(config),
      ...(role && { OPENCODE_DISABLE_PROJECT_CONFIG: '1' }),
    };
    // `--auto` says yes to a permission that the harness sets to `ask`, which would otherwise end the run.
    const args = ['run', '--format', 'json', '--auto', '--title', 'eval', '--dir', environment.inside.workspace];
    // Only the log says that an MCP server or a plugin did not load.
    args.push('-m', model, '--print-logs', '--log-level', 'WARN');
    // `--pure` turns plugins off, and an agent's plugins are the hooks of its harness.
    if (role) args.push('--pure');
    if (subagent) args.push('--agent', subagent);

    const undoOwnChanges = await snapshotOwnFiles(environment.workspace);
    await skipPackageInstall(environment);
    let session = await importMessages(attempt.messages ?? [], { environment, model, options: { env, signal } });
    const readSubagents = createSubagentReader(environment, { env, signal });
    let spent = 0;

    async function send(turn: UserTurn): Promise<CliTurn> {
      const { prompt } = turn;
      const { flags, text, slashCommand } = await prepareTurn(turn, setup, session);
      const input = schema ? `${text}\n\n${askForJson(schema)}` : addRoleInstructions(text, role);
      const left = { ...limits, max_usd: limits.max_usd && limits.max_usd - spent };
      let limit: string | undefined;
      const stream = await streamEvents<OpencodeEvent>(
        environment,
        [...args, ...flags],
        { env, input, signal },
        (events) => {
          if (events.at(-1)?.type === 'step_finish') limit = findReachedLimit(events, left, pricing);
          if (limit) throw new Error(limit);
        },
      );
      session ??= stream.events.find(({ sessionID }) => sessionID)?.sessionID;
      const subagents = signal.aborted ? new Map() : await readSubagents(listParts(stream.events));
      await undoOwnChanges();

      const reading = readOpencodeEvents(stream.events, { ...pricing, prompt, subagents, mcpServers });
      markHarnessDenials(reading.transcript.tool_calls, rules);
      reading.transcript.available_tools = listOpencodeTools(limits);
      spent += reading.transcript.usd ?? 0;
      if (spent > (limits.max_usd ?? Number.POSITIVE_INFINITY)) limit ??= 'max_usd';
      const notLoaded = harness ? listNotLoaded(stream.exit?.stderr ?? '', harness, environment) : [];
      const ending = limit ? { transcript: { ...reading.transcript, cut_short: limit }, finished: true } : reading;
      return { stream, notLoaded, evidence: { slashCommand }, ...ending };
    }
    return { send };
  };
  return { keyVariable, live, open };
}
