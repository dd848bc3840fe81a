import type { AgentDefinition, HelperRequest } from '../core/agent.ts';
import type { Grade } from '../core/attempt.ts';
import { AttemptError } from '../core/errors.ts';
import type { Session } from '../core/session.ts';
import { getSimulatedUser, getTimeout, type Suite, simulatedUserName } from '../core/suite.ts';
import type { Transcript } from '../core/transcript.ts';
import { openHost } from '../system/host/host.ts';
import { openWorkspace } from '../system/workspace/workspace.ts';
import { createAgentInstance, createPrinter } from './agent-instance.ts';
import type { Stop } from './stop.ts';

export type HelperRole = 'judge' | 'user' | 'writer';

/** How errors name each role, and whose error they are. */
const roles = {
  judge: { title: 'the judge: ', source: 'judge' },
  user: { title: 'the simulated user: ', source: 'user' },
  writer: { title: '', source: 'judge' },
} as const;

/** The models that help a run, and the host that runs verifiers. Each starts when it is first needed. */
export interface Helpers {
  /** Starts a model early, so that a missing key shows before anything is paid for. */
  start(role: HelperRole): Promise<unknown>;
  /** Asks within the model's own `concurrency` and `timeout`. An `AttemptError` carries what was paid for. */
  ask(role: HelperRole, request: HelperRequest): Promise<Transcript>;
  callModule(file: string, argument: unknown, signal: AbortSignal, secret?: boolean): Promise<unknown>;
  close(): Promise<void>;
}

export function openHelpers(session: Session, suite: Suite, stop: Stop, writer?: AgentDefinition): Helpers {
  const { root, project, config } = suite;
  const host = openHost({ root, env: session.env, print: createPrinter(session, suite) });
  const create = (name: string, definition: AgentDefinition | undefined) =>
    definition && createAgentInstance(session, suite, { name, definition, project });
  const instances = {
    judge: create('judge', config.judge),
    user: create(simulatedUserName, getSimulatedUser(config)),
    writer: create(config.judge ? 'judge' : 'writer', writer),
  };

  async function ask(role: HelperRole, { prompt, ...request }: HelperRequest): Promise<Transcript> {
    const [instance, { title, source }] = [instances[role], roles[role]];
    if (!instance) throw new AttemptError(source, `the case needs a ${role}, and the config names none`);
    // The workspace of a coding agent would contain the harness under test.
    const workspace = request.workspace ?? openWorkspace();
    try {
      const agent = await instance.start();
      return await instance.limit(() =>
        stop.within(instance.timeout, source, async (signal, untimed) => {
          const conversation = await agent.start({ ...request, workspace, signal, untimed });
          return conversation.send({ prompt }).finally(conversation.close);
        }),
      );
    } catch (error) {
      if (!(error instanceof AttemptError)) throw error;
      // An agent calls its own crash an error of the agent. This is not the agent under test, which must not be blamed.
      throw new AttemptError(error.source === 'api' ? 'api' : source, title + error.message, error.transcript);
    } finally {
      if (!request.workspace) await workspace.remove();
    }
  }

  return {
    start: async (role) => instances[role]?.start(),
    ask,
    callModule: (file, argument, signal, secret = false) => host.call({ file, argument, signal, secret }),
    close: async () => void (await Promise.all([host, ...Object.values(instances)].map((each) => each?.close()))),
  };
}

/** What a grading may call. Its time limit stands still while the judge, who has its own, is asked. */
export interface GradingTools {
  signal: AbortSignal;
  judge(request: HelperRequest): Promise<Transcript>;
  callModule(file: string, argument: unknown): Promise<unknown>;
}

export type Grading = (tools: GradingTools) => Promise<Grade>;

export function gradeInTime(
  { helpers, stop, suite: { config } }: { helpers: Helpers; stop: Stop; suite: Suite },
  secret: boolean,
  grading: Grading,
): Promise<Grade> {
  return stop.within(getTimeout(config, config.judge), 'judge', (signal, pauseTimer) =>
    grading({
      signal,
      judge: (request) => pauseTimer(() => helpers.ask('judge', request)),
      callModule: (file, argument) => helpers.callModule(file, argument, signal, secret),
    }),
  );
}
