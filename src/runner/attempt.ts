import { getAgentType } from '../agents/registry.ts';
import type { AttemptContext } from '../core/agent.ts';
import type { JournalEntry } from '../core/attempt.ts';
import { type Case, needsJudge } from '../core/case.ts';
import { AttemptError, AttemptLost, RunStopped } from '../core/errors.ts';
import type { Environment } from '../core/session.ts';
import type { Suite } from '../core/suite.ts';
import type { Transcript } from '../core/transcript.ts';
import { answerOnly } from '../core/transcript.ts';
import { needsDiff, needsTimeLimit } from '../grading/checks/registry.ts';
import { findCertainFailure } from '../grading/conversation.ts';
import { buildGrade, grade } from '../grading/grade.ts';
import { listAttemptWarnings } from '../grading/warnings.ts';
import { buildPrompt } from '../suite/cases/prompt.ts';
import { isTooDeep, refuseDeepValue } from '../text/values.ts';
import type { AgentInstance } from './agent-instance.ts';
import { Dialogue } from './conversation/dialogue.ts';
import { SimulatedUser } from './conversation/simulated-user.ts';
import type { Graders } from './graders.ts';
import { runSetup } from './setup.ts';
import { Aborted, type Stop } from './stop.ts';
import { type AttemptEnding, summarizeAttempt } from './summarize.ts';

interface Shared {
  suite: Suite;
  env: Environment;
  graders: Graders;
  stop: Stop;
}

type AttemptIdentity = Pick<AttemptContext, 'caseId' | 'attempt' | 'secret'>;

type AttemptResult = Pick<JournalEntry, 'prompt' | 'attempt' | 'transcript' | 'grade'>;

const neverAborted = new AbortController().signal;

/** Runs and grades one attempt. Rejects only for what ends the whole run. */
export async function makeAttempt(
  shared: Shared,
  agent: AgentInstance,
  testCase: Case,
  number: number,
): Promise<AttemptResult> {
  try {
    return await runAndGrade(shared, agent, testCase, number);
  } catch (error) {
    if (error instanceof AttemptLost) return makeAttempt(shared, agent, testCase, number);
    throw testCase.holdout ? withoutDetails(error) : error;
  }
}

/** The details of an error could quote the hold-out. */
function withoutDetails(error: unknown): Error {
  if (error instanceof Aborted) return error;
  if (error instanceof RunStopped) return error.withoutQuote();
  return new Error('a hold-out could not be run, and the details are withheld');
}

function createUser({ suite, graders, stop }: Shared, goal: string, attempt: AttemptIdentity): SimulatedUser {
  // The loader refuses a case with a `user` when the config has no agent to play it.
  const instance = graders.user as AgentInstance;
  const timeout = instance.definition.timeout ?? suite.config.timeout;
  return new SimulatedUser({ ...attempt, instance, goal, stop, timeout });
}

/** The attempt has a workspace of its own. Each turn, and the grading, has its own time limit. */
async function runAndGrade(
  shared: Shared,
  instance: AgentInstance,
  testCase: Case,
  number: number,
): Promise<AttemptResult> {
  const { suite, env, graders, stop } = shared;
  const { config } = suite;
  const { definition } = instance;
  const agent = await instance.start();
  const secret = testCase.holdout !== undefined;
  const caseId = testCase.holdout?.id ?? testCase.id;
  const prompt = buildPrompt(definition, testCase);
  const tracked = getAgentType(definition).cli || needsDiff(testCase);
  const workspace = instance.openWorkspace(testCase.workspace);
  const user = testCase.user && createUser(shared, testCase.user.goal, { caseId, attempt: number, secret });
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
    const answered = await stop.within(definition.timeout ?? config.timeout, 'agent', (signal, pauseTimer) =>
      dialogue.run(agent, { caseId, attempt: number, workspace, signal, secret, options }, prompt, pauseTimer),
    );
    refuseDeepValue(answered);
    transcript = answered;
    if (tracked) answered.diff = await workspace.diff();
    const gradeAnswer = (signal: AbortSignal) =>
      grade({
        testCase,
        prompt,
        transcript: answered,
        durationMs: dialogue.agentMs,
        workspace,
        attempt: number,
        signal,
        env,
        project: { root: suite.root, suiteDir: suite.dir },
        judge: graders.judge,
        callModule: (file, argument) => graders.callModule(file, argument, signal, secret),
      });
    if (!needsTimeLimit(testCase)) return end({ grade: await gradeAnswer(neverAborted) });
    const gradeInTime = () => stop.within(config.judge?.timeout ?? config.timeout, 'judge', gradeAnswer);
    return end({ grade: await (needsJudge(testCase) ? graders.limit(gradeInTime) : gradeInTime()) });
  } catch (error) {
    if (!(error instanceof AttemptError || error instanceof AttemptLost)) throw error;
    const { source = 'agent', transcript: partial } = error as Partial<AttemptError>;
    const judgeTranscript = transcript && partial;
    const isInterrupted = !transcript && (source !== 'agent' || error instanceof AttemptLost);
    transcript ??= dialogue.transcript ?? partial;
    if (isTooDeep(transcript))
      transcript = transcript && { ...answerOnly(''), usage: transcript.usage, usd: transcript.usd };
    // An interrupted attempt is made again. That must not wash out a check that the agent had already failed.
    const evidence = isInterrupted && transcript && { testCase, prompt, transcript, durationMs: dialogue.agentMs };
    const failed = evidence && (await findCertainFailure(evidence, dialogue.finishedTurns));
    if (failed) return end({ grade: buildGrade([failed], 0, failed), interruptedBy: source });
    if (error instanceof AttemptLost) throw error;
    return end({ error: error.source, stage: error.stage, message: error.message, judgeTranscript });
  } finally {
    await workspace.remove();
    await user?.close();
  }
}
