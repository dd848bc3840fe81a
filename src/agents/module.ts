import Type, { type Static } from 'typebox';
import type { Agent, AgentContext } from '../core/agent.ts';
import type { Endpoint, ModuleRequest } from '../core/user-code.ts';
import { closed } from '../documents/schema/builders.ts';
import { toScriptedVariables } from '../models/endpoint.ts';
import { openHost } from '../system/host/host.ts';
import { type AgentType, commonKeys } from './agent-type.ts';
import { sendWithHistory } from './chat-history.ts';
import { readReportedTranscript } from './reported-transcript.ts';

const schema = closed({
  type: Type.Literal('module'),
  module: Type.String({ minLength: 1, description: 'A JavaScript or TypeScript module whose default export answers.' }),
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

  /** A scripted attempt gets its own process. An SDK that reads the usual variables then finds the script, and no live key. */
  function openScriptedHost(endpoint: Endpoint) {
    const env = { ...context.env, ...toScriptedVariables(endpoint), ANTHROPIC_AUTH_TOKEN: undefined };
    return openHost({ ...context, env });
  }

  return {
    async start(attempt) {
      const { caseId, role, simulating, signal, secret } = attempt;
      const workspace = await attempt.workspace.path();
      const endpoint = attempt.lane?.endpoint;
      const own = endpoint && openScriptedHost(endpoint);
      // All turns run in one process, so the module can keep its tools' state in memory.
      const session = (own ?? host).openSession({ file, signal, secret });
      const close = () => session.close().finally(own?.close);
      await session.ask({ do: 'load', file }).catch(async (error) => {
        await close();
        throw error;
      });
      const part = simulating ? { goal: simulating.goal } : { judging: role };
      const send = sendWithHistory(attempt, async (turn) => {
        const argument: Omit<ModuleRequest, 'signal'> = {
          ...turn,
          ...part,
          caseId,
          attempt: attempt.attempt,
          workspace,
          endpoint,
        };
        const reported = await session.ask({ do: 'call', file, argument });
        return readReportedTranscript(reported, turn.prompt, context.prices, turn.turn);
      });
      return { send, close };
    },
    close: host.close,
  };
}
