import Type, { type Static } from 'typebox';
import type { Agent, AgentContext } from '../core/agent.ts';
import type { ModuleRequest } from '../core/user-code.ts';
import { closed } from '../documents/schema/builders.ts';
import { withLane } from '../system/environment.ts';
import { openHost } from '../system/host/host.ts';
import type { AgentType } from './agent-type.ts';
import { sendWithHistory } from './chat-history.ts';
import { commonKeys } from './keys.ts';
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

  return {
    async start(attempt) {
      const { caseId, role, simulating, signal, secret, lane } = attempt;
      const workspace = await attempt.workspace.path();
      // An SDK reads its address from the environment, so an attempt with a lane needs a process of its own.
      const own = lane && openHost({ ...context, env: withLane(context.env, lane) });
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
          endpoint: lane?.endpoint,
        };
        const reported = await session.ask({ do: 'call', file, argument });
        return readReportedTranscript(reported, turn.prompt, context.prices, turn.turn);
      });
      return { send, close };
    },
    close: host.close,
  };
}
