import Type, { type Static } from 'typebox';
import type { Agent, AgentContext } from '../core/agent.ts';
import type { ModuleRequest } from '../core/user-code.ts';
import { closed } from '../documents/schema/builders.ts';
import { openHost } from '../system/host/host.ts';
import { withFunction } from '../system/host/runtime.ts';
import type { AgentType } from './agent-type.ts';
import { sendWithHistory } from './chat-history.ts';
import { commonKeys } from './keys.ts';
import { readReportedTranscript } from './reported-transcript.ts';

const schema = closed({
  type: Type.Literal('module'),
  module: Type.String({
    minLength: 1,
    description:
      'A JavaScript or TypeScript module whose default export answers, or a Python file whose function `agent` does. `app/chat.py:answer` names another function.',
  }),
  ...commonKeys,
});

export const moduleType: AgentType<Static<typeof schema>> = {
  schema,
  defaultHarness: ['**'],
  fileKeys: ['module'],
  callsModel: false,
  can: () => ({ messages: true, attachments: true, state: true }),
  create: async (definition, context) => createModuleAgent(withFunction(definition.module, 'agent'), context),
};

function createModuleAgent(file: string, context: AgentContext): Agent {
  const host = openHost(context);

  return {
    async start(attempt) {
      const { caseId, role, simulating, lane } = attempt;
      const workspace = await attempt.workspace.path();
      // All turns run in one process, so the module can keep its tools' state in memory.
      const session = await host.openSession({ ...attempt, file });
      const part = simulating ? { goal: simulating.goal } : { judging: role };
      const send = sendWithHistory(attempt, async (turn) => {
        const argument: Omit<ModuleRequest, 'signal'> = {
          ...turn,
          ...part,
          caseId,
          attempt: attempt.attempt,
          workspace,
          endpoint: context.scripted ? lane?.endpoint : undefined,
        };
        const reported = await session.ask({ do: 'call', file, argument });
        return readReportedTranscript(reported, turn.prompt, context.prices, turn.turn);
      });
      return { send, close: () => session.close() };
    },
    close: host.close,
  };
}
