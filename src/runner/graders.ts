import type { Agent } from '../core/agent.ts';
import type { Session } from '../core/session.ts';
import type { Suite } from '../core/suite.ts';
import { openHost } from '../system/host/host.ts';
import { closeAgent, limitOf, openAgent, printer } from './agents.ts';

/** The judge and the home of verifiers. Each starts when first asked for. */
export interface Graders {
  judge: (() => Promise<Agent>) | undefined;
  /** Holds the judge to its own concurrency. */
  limit<T>(work: () => Promise<T>): Promise<T>;
  callModule(file: string, argument: unknown, signal: AbortSignal, secret?: boolean): Promise<unknown>;
  close(): Promise<void>;
}

export function openGraders(session: Session, suite: Suite): Graders {
  const { root, config } = suite;
  const definition = config.judge;
  const host = openHost({ root, env: session.env, print: printer(session, suite) });
  let judge: Promise<Agent> | undefined;
  return {
    judge:
      definition &&
      (() => {
        judge ??= openAgent(session, suite, { name: 'judge', definition, root });
        return judge;
      }),
    limit: definition ? limitOf(definition) : (work) => work(),
    callModule: (file, argument, signal, secret = false) => host.call({ file, argument, signal, secret }),
    async close() {
      await Promise.all([closeAgent(judge), host.close()]);
    },
  };
}
