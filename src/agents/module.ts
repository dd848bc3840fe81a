import Type, { type Static } from 'typebox';
import type { Agent, AgentContext, AttemptContext } from '../core/agent.ts';
import type { ModuleRequest } from '../core/user-code.ts';
import { closed } from '../documents/schema/builders.ts';
import { openHost } from '../system/host/host.ts';
import { type AgentType, commonKeys } from './agent-type.ts';
import { readReportedTranscript } from './reported-transcript.ts';
import { addJudgeInstructions } from './structured-output.ts';

const schema = closed({
  type: Type.Literal('module'),
  module: Type.String({ minLength: 1, description: 'A .ts or .js module whose default export answers.' }),
  ...commonKeys,
});

export const moduleType: AgentType<Static<typeof schema>> = {
  schema,
  defaultHarness: ['**'],
  fileKeys: ['module'],
  callsModel: false,
  can: () => ({ turns: true, messages: true, attachments: true, state: true }),
  create: async (definition, context) => createModuleAgent(definition.module, context),
};

function createModuleAgent(file: string, context: AgentContext): Agent {
  const host = openHost(context);

  async function call(attempt: AttemptContext, argument: Omit<ModuleRequest, 'signal'>) {
    const { signal, secret } = attempt;
    const endpoint = context.scripted?.(attempt);
    if (!endpoint) return host.call({ file, argument, signal, secret });
    // A scripted attempt gets its own process. An SDK that reads the usual variables then finds the script, and no live key.
    const { baseUrl: ANTHROPIC_BASE_URL, apiKey: ANTHROPIC_API_KEY } = endpoint;
    const env = { ...context.env, ANTHROPIC_BASE_URL, ANTHROPIC_API_KEY, ANTHROPIC_AUTH_TOKEN: undefined };
    const own = openHost({ ...context, env });
    return own.call({ file, argument: { ...argument, endpoint }, signal, secret }).finally(own.close);
  }

  return {
    start: async (attempt) => ({
      async send(turn) {
        const { caseId, judging } = attempt;
        const prompt = addJudgeInstructions(turn.prompt, judging);
        const workspace = await attempt.workspace.path();
        const reported = await call(attempt, { prompt, caseId, attempt: attempt.attempt, workspace, judging });
        return readReportedTranscript(reported, prompt, context.prices);
      },
      async close() {},
    }),
    close: host.close,
  };
}
