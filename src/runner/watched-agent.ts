import { getAgentType } from '../agents/registry.ts';
import type { Agent, AgentContext, AgentDefinition, AttemptContext, Conversation, Workspace } from '../core/agent.ts';
import { AttemptError, UsageError } from '../core/errors.ts';
import type { Transcript } from '../core/transcript.ts';
import { answerOnly } from '../core/transcript.ts';
import { requireKey } from '../models/endpoint.ts';
import type { OpenLane } from '../models/gateway/gateway.ts';
import { startGateway } from '../models/gateway/gateway.ts';
import { createKeyedUpstream, createLiveUpstream, listLiveRoutes, scriptedRoutes } from '../models/gateway/live.ts';
import type { Upstream } from '../models/gateway/server.ts';
import { withTape } from '../models/gateway/tape.ts';
import { type CliLimits, watchCliTurns } from './cli-turns.ts';
import { addObserved, addSideCalls, blameTurn } from './observe.ts';

type Create = (definition: AgentDefinition, context: AgentContext) => Promise<Agent>;

/** Gives each attempt its script. The simulated user is started anew for each message, and its script must go on. */
async function openScript(definition: AgentDefinition, context: AgentContext, configFile: string) {
  const type = getAgentType(definition);
  if (!definition.script && (type.callsModel || type.runsAtCommit?.(definition) === false)) {
    throw new UsageError({
      file: configFile,
      message: `"${context.name}" has no \`script\`, and a scripted run never calls a live model.`,
      fix: `Give it ${type.callsModel ? '' : '`start` and '}a \`script\` file, or run without --scripted.`,
    });
  }
  const { loadScriptedModel } = await import('../models/scripted/model.ts');
  const play = await loadScriptedModel(context.root, definition.script);
  const playing = new WeakMap<Workspace, Upstream>();
  return (attempt: AttemptContext): Upstream => {
    const upstream = (attempt.simulating && playing.get(attempt.workspace)) ?? play(attempt);
    playing.set(attempt.workspace, upstream);
    return upstream;
  };
}

/** A CLI may know a model as `provider/model`, but its requests name only the model. */
const addBareNames = (prices: AgentContext['prices']) => ({
  ...Object.fromEntries(Object.entries(prices).map(([name, price]) => [name.replace(/^[^/]*\//, ''), price])),
  ...prices,
});

/** Starts an agent behind a gateway of its own, which leads to its script or to its live model. `configFile` is for messages. */
export async function startWatchedAgent(
  create: Create,
  definition: AgentDefinition,
  context: AgentContext,
  configFile: string,
): Promise<Agent> {
  const { callsModel, cli } = getAgentType(definition);
  const { root, env, scripted } = context;
  // A coding CLI gets only the lane's `endpoint`, which leads to the provider that it names.
  const routes = scripted ? scriptedRoutes : cli ? [] : await listLiveRoutes(root, env);
  const script = scripted ? await openScript(definition, context, configFile) : undefined;
  const gateway = await startGateway({
    ...context,
    routes,
    prices: cli ? addBareNames(context.prices) : context.prices,
  });
  const agent = await create(definition, context).catch(async (error) => {
    await gateway.close();
    throw error;
  });
  const close = () => agent.close().finally(gateway.close);
  const { access } = agent;
  const live = access ? createKeyedUpstream(access, context) : createLiveUpstream(routes, env);
  // passbar's own loop keeps its tape itself, and uses a lane's endpoint only to reach a script.
  const isOwnCounted = callsModel && !cli;
  function findUpstream(attempt: AttemptContext): Upstream {
    const upstream = script?.(attempt) ?? live;
    const taped = withTape(upstream, attempt.tape);
    return (request, signal) => (isOwnCounted && request.path.startsWith('/own/') ? upstream : taped)(request, signal);
  }
  try {
    if (access && !access.isKeyOptional && !context.replaying) requireKey(context, access.keyVariable);
  } catch (error) {
    await close();
    throw error;
  }

  async function watchTurn(
    lane: OpenLane,
    { signal }: AttemptContext,
    sending: Promise<Transcript>,
    cliTurns: ReturnType<typeof watchCliTurns> | undefined,
  ): Promise<Transcript> {
    const startedAt = performance.now();
    let thrown: unknown;
    const reported = await sending.catch((error) => {
      thrown = error;
      return (error instanceof AttemptError && error.transcript) || answerOnly('');
    });
    const calls = await lane.takeCalls(signal);
    const turn = { agent: context.name, calls, thrown, startedAt, isTimedOut: signal.aborted };
    if (cliTurns) return cliTurns.finish({ ...turn, keyVariable: access?.keyVariable, transcript: reported });
    // passbar's own loop already says what the agent did and whose error it was.
    if (callsModel && thrown !== undefined) throw thrown;
    const transcript = (callsModel ? addSideCalls : addObserved)(reported, calls);
    const error = blameTurn({ ...turn, transcript });
    if (error !== undefined) throw error;
    return transcript;
  }

  async function start(attempt: AttemptContext): Promise<Conversation> {
    const cliTurns = cli && watchCliTurns({ ...(definition as CliLimits), ...attempt.options });
    const counting = { meter: attempt.meter, findLimit: cliTurns?.findLimit, isOwnCounted };
    const lane = gateway.openLane(findUpstream(attempt), counting);
    const conversation = await agent.start({ ...attempt, lane }).catch((error) => {
      lane.close();
      throw error;
    });
    // What a process asks as it starts is no part of the attempt that happened to start it.
    if (lane.wasUsed()) {
      lane.restart(findUpstream(attempt));
      if (attempt.tape && 'restart' in attempt.tape) attempt.tape.restart();
    }
    let lastReply: Transcript | undefined;
    return {
      async send(turn) {
        lastReply = undefined;
        lastReply = await watchTurn(lane, attempt, conversation.send(turn), cliTurns);
        return lastReply;
      },
      async close() {
        await conversation.close().finally(lane.close);
        // A result that the script had no part in must not be reported as scripted, because a live model may have given it.
        if (!scripted || (attempt.tape && 'play' in attempt.tape) || !definition.script || !lastReply || lane.wasUsed())
          return;
        const message = `No request reached ${definition.script}, so the answer is not scripted. Take the model's address from ANTHROPIC_BASE_URL or OPENAI_BASE_URL.`;
        throw new AttemptError('agent', message, lastReply);
      },
    };
  }
  return { start, close, access, setup: agent.setup };
}
