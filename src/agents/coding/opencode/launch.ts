import type { UserTurn } from '../../../core/agent.ts';
import { AttemptError } from '../../../core/errors.ts';
import { simulatedUserName } from '../../../core/suite.ts';
import { addRoleInstructions, askForJson } from '../../structured-output.ts';
import type { CliTurn, LaunchedCli, LaunchSetup } from '../cli.ts';
import { matchMocks, toNotLoadedError } from '../cli.ts';
import { parseToolRules } from '../definition.ts';
import { streamEvents } from '../launcher.ts';
import type { OpencodeEvent } from './events.ts';
import { listNotLoaded, writePluginProbe } from './not-loaded.ts';
import { skipPackageInstall, snapshotOwnFiles } from './own-files.ts';
import { buildPermissions, listOpencodeTools, markHarnessDenials, readOnlyTools, toToolPrefix } from './permissions.ts';
import { findProvider } from './provider.ts';
import { createSubagentReader, listParts, readOpencodeEvents } from './reading.ts';
import type { HarnessSettings } from './settings.ts';
import { buildConfig, chooseModel, listAgentNames, readSettings, toScriptedModel } from './settings.ts';
import { importMessages, prepareTurn } from './turns.ts';

export async function launchOpencode(launch: LaunchSetup): Promise<LaunchedCli> {
  const { definition, context, launcher } = launch;
  const { subagent } = definition;
  // The judge must not change with the harness that it grades.
  const { settings, error: rejected } = ['judge', simulatedUserName].includes(context.name)
    ? { settings: {} as HarnessSettings }
    : await readSettings(launcher, context);
  const named = chooseModel(definition, settings);
  const model = context.scripted ? toScriptedModel(named) : named;
  const mcpServers = Object.keys(settings.mcp ?? {});
  const pricing = { model: named, prices: context.prices };
  const { access, getEndpoint } = findProvider(named, settings, launch);

  const open: LaunchedCli['open'] = async (setup) => {
    const { attempt, definition: limits, environment, harness, schema } = setup;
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
      scripted: !!context.scripted,
      endpoint: await getEndpoint(setup),
      permit: (ofAgent) => buildPermissions(rules, mcpServers, [settings.permission, ofAgent]),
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

    async function send(turn: UserTurn): Promise<CliTurn> {
      const { prompt } = turn;
      const { flags, text, slashCommand } = await prepareTurn(turn, setup, session);
      const input = schema ? `${text}\n\n${askForJson(schema)}` : addRoleInstructions(text, role);
      const stream = await streamEvents<OpencodeEvent>(environment, [...args, ...flags], { env, input, signal });
      session ??= stream.events.find(({ sessionID }) => sessionID)?.sessionID;
      const subagents = signal.aborted ? new Map() : await readSubagents(listParts(stream.events));
      await undoOwnChanges();

      const reading = readOpencodeEvents(stream.events, { ...pricing, prompt, subagents, mcpServers });
      markHarnessDenials(reading.transcript.tool_calls, rules);
      reading.transcript.available_tools = listOpencodeTools(limits);
      const notLoaded = harness ? listNotLoaded(stream.exit?.stderr ?? '', harness, environment) : [];
      return { stream, notLoaded, evidence: { slashCommand }, ...reading };
    }
    return { send };
  };
  return { access, open };
}
