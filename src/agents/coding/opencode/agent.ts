import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Agent, AgentContext } from '../../../core/agent.ts';
import { AttemptError } from '../../../core/errors.ts';
import type { Endpoint } from '../../../core/user-code.ts';
import { findLiveEndpoint } from '../../../models/endpoint.ts';
import type { CodingCliInfo } from '../../agent-type.ts';
import { addJudgeInstructions, askForJson } from '../../structured-output.ts';
import { type CodingCli, createCodingAgent } from '../agent.ts';
import { streamEvents } from '../events.ts';
import { openLauncher, parseToolRules } from '../launcher.ts';
import type { CodingDefinition } from '../types.ts';
import type { OpencodeEvent } from './events.ts';
import { snapshotOwnFiles } from './own-files.ts';
import { buildPermissions, readOnlyTools } from './permissions.ts';
import { listParts, listSteps, type Pricing, readOpencodeEvents, sumStepCosts } from './reading.ts';
import {
  buildConfig,
  chooseModel,
  getProvider,
  type HarnessSettings,
  listAgentNames,
  readSettings,
  toScriptedModel,
} from './settings.ts';
import { exportSubagents } from './tool-calls.ts';

const variables = {
  OPENCODE_DISABLE_AUTOUPDATE: '1',
  OPENCODE_DISABLE_MODELS_FETCH: '1',
  OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
  OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
};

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

export async function createOpencodeAgent(
  cli: CodingCliInfo,
  definition: CodingDefinition,
  context: AgentContext,
): Promise<Agent> {
  const { subagent } = definition;
  const launcher = await openLauncher(cli, variables, definition, context);
  // The judge must not change with the harness that it grades.
  const settings = context.name === 'judge' ? {} : await readSettings(launcher, context);
  const named = chooseModel(definition, settings ?? {});
  const model = context.scripted ? toScriptedModel(named) : named;
  const mcpServers = Object.keys(settings?.mcp ?? {});
  const pricing = { model: named, prices: context.prices };
  const { keyVariable, live } = findProviderAccess(getProvider(named), definition, settings ?? {}, context);

  /** The key goes in a file, so that `env` in the agent's shell shows none. */
  async function moveKeyToFile(endpoint: Endpoint, home: string): Promise<Endpoint> {
    await writeFile(join(home, '.model-key'), endpoint.apiKey);
    return { ...endpoint, apiKey: '{file:~/.model-key}' };
  }

  const run: CodingCli['run'] = async ({ attempt, environment, prompt, schema }) => {
    const { judging, signal } = attempt;
    // OpenCode would fall back to its default agent, and exit 0.
    if (subagent && settings && !listAgentNames(settings).includes(subagent)) {
      throw new AttemptError(
        'agent',
        `The harness has no agent ${subagent}, only ${listAgentNames(settings).join(', ')}.`,
      );
    }
    const endpoint = context.scripted?.(attempt) ?? live;
    const config = buildConfig({
      settings: settings ?? {},
      model,
      subagent,
      scripted: context.scripted !== undefined,
      endpoint: endpoint && (await moveKeyToFile(endpoint, environment.home)),
      permission: buildPermissions(parseToolRules(definition, readOnlyTools, !!judging), mcpServers),
    });
    // A judge's workspace is no repository, so OpenCode would look for settings in every folder above it.
    const env = {
      OPENCODE_CONFIG_CONTENT: JSON.stringify(config),
      ...(judging && { OPENCODE_DISABLE_PROJECT_CONFIG: '1' }),
    };
    // `--auto` says yes to a permission that the harness sets to `ask`, which would otherwise end the run.
    const args = ['run', '--format', 'json', '--auto', '--title', 'eval', '--dir', environment.workspace, '-m', model];
    // `--pure` turns plugins off, and an agent's plugins are the hooks of its harness.
    if (judging) args.push('--pure');
    if (subagent) args.push('--agent', subagent);
    const input = schema ? `${prompt}\n\n${askForJson(schema)}` : addJudgeInstructions(prompt, judging);

    const undoOwnChanges = await snapshotOwnFiles(environment.workspace);
    let limit: string | undefined;
    const stream = await streamEvents<OpencodeEvent>(environment, args, { env, input, signal }, (events) => {
      if (events.at(-1)?.type === 'step_finish') limit = findReachedLimit(events, definition, pricing);
      if (limit) throw new Error(limit);
    });
    const subagents = signal.aborted
      ? new Map()
      : await exportSubagents(listParts(stream.events), environment, { env, signal });
    await undoOwnChanges();

    const reading = readOpencodeEvents(stream.events, { ...pricing, prompt, subagents, mcpServers });
    if ((reading.transcript.usd ?? 0) > (definition.max_usd ?? Number.POSITIVE_INFINITY)) limit ??= 'max_usd';
    if (!limit) return { stream, ...reading };
    return { stream, transcript: { ...reading.transcript, cut_short: limit }, finished: true };
  };
  return createCodingAgent({ launcher, keyVariable, run }, definition, context);
}
