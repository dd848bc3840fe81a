import { getAgentType } from '../agents/registry.ts';
import type { Meter, Workspace } from '../core/agent.ts';
import type { JournalEntry } from '../core/attempt.ts';
import { type Case, getWrittenId } from '../core/case.ts';
import type { Environment } from '../core/environment.ts';
import { AttemptError, AttemptLost, errorMessage, RunStopped } from '../core/errors.ts';
import type { Sender, Tape } from '../core/recording.ts';
import type { Suite } from '../core/suite.ts';
import type { Transcript } from '../core/transcript.ts';
import { answerOnly } from '../core/transcript.ts';
import { needsDiff, needsTimeLimit } from '../grading/checks/registry.ts';
import { findCertainFailure } from '../grading/conversation.ts';
import { buildGrade, grade } from '../grading/grade.ts';
import { listAttemptWarnings } from '../grading/warnings.ts';
import { buildPrompt } from '../suite/cases/prompt.ts';
import { childEnvironment } from '../system/environment.ts';
import { describeExit, runProcess } from '../system/process.ts';
import { getCommitVariables, listCommits } from '../system/workspace/git.ts';
import { isTooDeep, refuseDeepValue } from '../text/values.ts';
import type { AgentInstance } from './agent-instance.ts';
import { Dialogue } from './conversation/dialogue.ts';
import { SimulatedUser } from './conversation/simulated-user.ts';
import type { GradingTools, Helpers } from './helpers.ts';
import { gradeInTime } from './helpers.ts';
import type { Stop } from './stop.ts';
import { Aborted } from './stop.ts';
import type { AttemptEnding } from './summarize.ts';
import { summarizeAttempt } from './summarize.ts';

/** The user's own git settings, such as signing or hooks, would make the workspace differ between machines. */
const plainGit = { GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' };

/**
 * Runs a case's `setup`. It runs again for each attempt, because what it makes may contain the workspace's path, as a
 * git remote does. A failure is not the agent's error, because the agent has not started.
 */
async function runSetup(setup: string | string[], workspace: Workspace, env: Environment, signal: AbortSignal) {
  const request = {
    command: typeof setup === 'string' ? ['sh', '-ec', setup] : setup,
    cwd: await workspace.path(),
    env: { ...childEnvironment(env), ...plainGit, ...getCommitVariables() },
    signal,
  };
  const failure = await runProcess(request).then(
    (result) => result.code !== 0 && describeExit('it', result),
    errorMessage,
  );
  if (failure) throw new AttemptError('judge', `The case's \`setup\` failed: ${failure}`);
  await workspace.markStart();
}

interface Shared {
  suite: Suite;
  env: Environment;
  helpers: Helpers;
  gradesAll?(testCase: Case, number: number): boolean;
  stop: Stop;
}

export type AttemptResult = Pick<JournalEntry, 'prompt' | 'attempt' | 'transcript' | 'grade'>;

/** The tapes of one attempt: its agent's, its judge's and its simulated user's. */
export interface AttemptTapes {
  of(sender: Sender): Tape;
  /** The attempt starts again. */
  rewind(): void;
  /** Takes the ids of the workspace's commits, which differ from day to day. */
  commits?: string[];
}

interface Watchers {
  meter?: Meter | undefined;
  tapes?: AttemptTapes | undefined;
}

/** Most cases have only checks that end at once, and a time limit for each would slow a large run. */
const noTools = { signal: new AbortController().signal } as GradingTools;

/** Runs and grades one attempt. Rejects only for what ends the whole run. */
export async function makeAttempt(
  shared: Shared,
  agent: AgentInstance,
  testCase: Case,
  number: number,
  watchers: Watchers,
): Promise<AttemptResult> {
  try {
    return await runAndGrade(shared, agent, testCase, number, watchers);
  } catch (error) {
    if (error instanceof AttemptLost) {
      watchers.tapes?.rewind();
      return makeAttempt(shared, agent, testCase, number, watchers);
    }
    throw testCase.holdout ? withoutDetails(error) : error;
  }
}

/** The details of an error could quote the hold-out. */
function withoutDetails(error: unknown): Error {
  if (error instanceof Aborted) return error;
  if (error instanceof RunStopped) return error.withoutQuote();
  return new Error('a hold-out could not be run, and the details are withheld');
}

/** The attempt has a workspace of its own. Each turn, and the grading, has its own time limit. */
async function runAndGrade(
  shared: Shared,
  instance: AgentInstance,
  testCase: Case,
  number: number,
  { meter, tapes }: Watchers,
): Promise<AttemptResult> {
  const { suite, env, stop } = shared;
  const helpers: Helpers = {
    ...shared.helpers,
    ask: (role, request) => shared.helpers.ask(role, { ...request, tape: tapes?.of(role === 'user' ? role : 'judge') }),
  };
  const { config } = suite;
  const { definition } = instance;
  const agent = await instance.start();
  const secret = testCase.holdout !== undefined;
  const caseId = getWrittenId(testCase);
  const prompt = buildPrompt(definition, testCase);
  const tracked = getAgentType(definition).cli || needsDiff(testCase);
  const workspace = instance.openWorkspace(testCase.workspace);
  const user = testCase.user && new SimulatedUser(helpers, testCase.user.goal, { caseId, attempt: number, secret });
  const dialogue = new Dialogue(testCase, user);
  let transcript: Transcript | undefined;

  const end = (ending: AttemptEnding): AttemptResult => ({
    prompt,
    attempt: Object.assign(summarizeAttempt(number, transcript, ending, dialogue.agentMs), {
      user: user?.spend,
      warnings: listAttemptWarnings(testCase, transcript, getAgentType(definition).cli?.tools),
    }),
    transcript,
    grade: 'grade' in ending ? ending.grade : undefined,
  });

  try {
    const { setup, options } = testCase;
    if (setup) await stop.within(config.timeout, 'judge', (signal) => runSetup(setup, workspace, env, signal));
    const answered = await stop.within(instance.timeout, 'agent', (signal, untimed) =>
      dialogue.run(
        agent,
        { caseId, attempt: number, workspace, signal, secret, options, meter, untimed, tape: tapes?.of('agent') },
        prompt,
        untimed,
      ),
    );
    refuseDeepValue(answered);
    transcript = answered;
    if (tracked) answered.diff = await workspace.diff();
    if (tapes?.commits && (setup || getAgentType(definition).cli))
      tapes.commits.push(...(await listCommits(await workspace.path())));
    const gradeAnswer = (tools: GradingTools) =>
      grade({
        ...tools,
        gradesAll: shared.gradesAll?.(testCase, number),
        testCase,
        prompt,
        transcript: answered,
        durationMs: dialogue.agentMs,
        workspace,
        attempt: number,
        env,
        project: { root: suite.root, suiteDir: suite.dir },
      });
    return end({
      grade: await (needsTimeLimit(testCase)
        ? gradeInTime({ ...shared, helpers }, secret, gradeAnswer)
        : gradeAnswer(noTools)),
    });
  } catch (error) {
    if (!(error instanceof AttemptError || error instanceof AttemptLost)) throw error;
    const { source, transcript: partial } = error as Partial<AttemptError>;
    const judgeTranscript = transcript && partial;
    const isInterrupted = !transcript && source !== 'agent';
    transcript ??= dialogue.transcript ?? partial;
    if (isTooDeep(transcript))
      transcript = transcript && { ...answerOnly(''), usage: transcript.usage, usd: transcript.usd };
    // An interrupted attempt is made again. That must not wash out a check that the agent had already failed.
    const evidence = isInterrupted && transcript && { testCase, prompt, transcript, durationMs: dialogue.agentMs };
    const failed = evidence && (await findCertainFailure(evidence, dialogue.finishedTurns));
    if (failed) return end({ grade: buildGrade([failed], 0, failed), interruptedBy: source ?? 'agent' });
    if (error instanceof AttemptLost) throw error;
    return end({ error: error.source, stage: error.stage, message: error.message, judgeTranscript });
  } finally {
    await workspace.remove();
    await user?.close();
  }
}
