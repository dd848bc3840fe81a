import { getAgentType } from '../agents/registry.ts';
import type { Agent, AgentContext, AgentDefinition, AttemptContext, Lane, Workspace } from '../core/agent.ts';
import type { Endpoint } from '../core/environment.ts';
import { AttemptError, UsageError } from '../core/errors.ts';
import type { Transcript } from '../core/transcript.ts';
import { toLane } from '../models/endpoint.ts';
import { type ScriptedModel, startScriptedModel } from '../models/scripted/model.ts';

type Create = (definition: AgentDefinition, context: AgentContext) => Promise<Agent>;

/** Starts an agent of a scripted run, together with its scripted model. `configFile` is for messages. */
export async function startScriptedAgent(
  create: Create,
  definition: AgentDefinition,
  context: AgentContext,
  configFile: string,
): Promise<Agent> {
  const { script } = definition;
  const type = getAgentType(definition);
  if (!script && (type.callsModel || type.runsAtCommit?.(definition) === false)) {
    throw new UsageError({
      file: configFile,
      message: `"${context.name}" has no \`script\`, and a scripted run never calls a live model.`,
      fix: `Give it ${type.callsModel ? '' : '`start` and '}a \`script\` file, or run without --scripted.`,
    });
  }
  const model = await startScriptedModel(context.root, script);
  try {
    const agent = await (script ? createWithScript : createWithNoModel)(create, definition, context, model);
    return { start: agent.start, close: () => agent.close().finally(model.close) };
  } catch (error) {
    await model.close();
    throw error;
  }
}

/** A program with no script may need no model. If it does call one through an SDK, it gets an error and spends nothing. */
function createWithNoModel(create: Create, definition: AgentDefinition, context: AgentContext, model: ScriptedModel) {
  const lane = toLane(model.endpoint({ caseId: context.name, attempt: 1 }), context.env);
  return create(
    { ...definition, env: [...(definition.env ?? []), ...Object.keys(lane.env)] },
    { ...context, env: { ...context.env, ...lane.env } },
  );
}

async function createWithScript(
  create: Create,
  definition: AgentDefinition,
  context: AgentContext,
  model: ScriptedModel,
) {
  // The simulated user is started anew for each message. Its workspace stays the same, and its script must go on.
  const endpoints = new WeakMap<Workspace, Endpoint>();
  const openLane = (attempt: AttemptContext): Lane => {
    const endpoint = (attempt.simulating && endpoints.get(attempt.workspace)) ?? model.endpoint(attempt);
    endpoints.set(attempt.workspace, endpoint);
    return toLane(endpoint, context.env);
  };
  const agent = await create(definition, { ...context, scripted: true });

  /** A result that the script had no part in must not be reported as scripted, because a live model may have given it. */
  const start: Agent['start'] = async (attempt) => {
    const conversation = await agent.start({ ...attempt, lane: openLane(attempt) });
    let lastReply: Transcript | undefined;
    return {
      async send(turn) {
        lastReply = undefined;
        lastReply = await conversation.send(turn);
        return lastReply;
      },
      async close() {
        await conversation.close();
        if (!lastReply || model.wasReached(endpoints.get(attempt.workspace))) return;
        const message = `No request reached ${definition.script}, so the answer is not scripted. Take the model's address from ANTHROPIC_BASE_URL or OPENAI_BASE_URL.`;
        throw new AttemptError('agent', message, lastReply);
      },
    };
  };
  return { start, close: agent.close };
}
