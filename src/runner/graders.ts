import type { Agent } from '../core/agent.ts';
import type { Session } from '../core/session.ts';
import { getSimulatedUser, type Suite, simulatedUserName } from '../core/suite.ts';
import { openHost } from '../system/host/host.ts';
import { type AgentInstance, createAgentInstance, createPrinter } from './agent-instance.ts';

/** The judge, the simulated user, and the host that runs verifiers. Each starts when it is first needed. */
export interface Graders {
  judge: (() => Promise<Agent>) | undefined;
  user: AgentInstance | undefined;
  /** Keeps the judge within its own `concurrency`. */
  limit<T>(work: () => Promise<T>): Promise<T>;
  callModule(file: string, argument: unknown, signal: AbortSignal, secret?: boolean): Promise<unknown>;
  close(): Promise<void>;
}

export function openGraders(session: Session, suite: Suite): Graders {
  const { root, project, config } = suite;
  const host = openHost({ root, env: session.env, print: createPrinter(session, suite) });
  const judge =
    config.judge && createAgentInstance(session, suite, { name: 'judge', definition: config.judge, project });
  const definition = getSimulatedUser(config);
  const user = definition && createAgentInstance(session, suite, { name: simulatedUserName, definition, project });
  return {
    user,
    judge: judge?.start,
    limit: judge?.limit ?? ((work) => work()),
    callModule: (file, argument, signal, secret = false) => host.call({ file, argument, signal, secret }),
    close: async () => void (await Promise.all([judge?.close(), user?.close(), host.close()])),
  };
}
