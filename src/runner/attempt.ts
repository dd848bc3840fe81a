import type { JournalEntry } from '../core/attempt.ts';
import { type Case, needsDiff, needsJudge } from '../core/case.ts';
import { AttemptError } from '../core/errors.ts';
import type { Environment } from '../core/session.ts';
import type { Suite } from '../core/suite.ts';
import type { Transcript } from '../core/transcript.ts';
import { grade } from '../grading/grade.ts';
import { promptFor } from '../suite/cases/prompt.ts';
import { openWorkspace } from '../system/workspace/workspace.ts';
import type { Graders } from './graders.ts';
import type { Stop } from './stop.ts';
import type { Subject } from './subject.ts';
import { type Ending, summarize } from './summarize.ts';

interface Shared {
  suite: Suite;
  env: Environment;
  graders: Graders;
  stop: Stop;
}

export type Result = Pick<JournalEntry, 'prompt' | 'attempt' | 'transcript' | 'grade'>;

/** Runs and grades one attempt in a workspace of its own. The agent and the grading each have their own time. */
export async function makeAttempt(shared: Shared, subject: Subject, testCase: Case, number: number): Promise<Result> {
  const { suite, env, graders, stop } = shared;
  const { config } = suite;
  const { definition } = subject;
  const agent = await subject.agent();
  const harness = await subject.harness();
  const secret = testCase.holdout !== undefined;
  const caseId = testCase.holdout?.id ?? testCase.id;
  const prompt = promptFor(definition, testCase);
  const tracked = harness !== undefined || needsDiff(testCase);
  const workspace = openWorkspace(() => subject.template(testCase.workspace));
  const started = performance.now();
  let transcript: Transcript | undefined;
  let duration: number | undefined;

  const end = (ending: Ending): Result => ({
    prompt,
    attempt: summarize(number, transcript, ending, duration ?? performance.now() - started),
    transcript,
    grade: 'grade' in ending ? ending.grade : undefined,
  });

  try {
    const answered = await stop.within(definition.timeout ?? config.timeout, 'agent', (signal) =>
      agent.attempt({ prompt, caseId, attempt: number, workspace, signal, secret }),
    );
    transcript = answered;
    duration = performance.now() - started;
    if (tracked) answered.diff = await workspace.diff();
    const gradeInTime = () =>
      stop.within(config.judge?.timeout ?? config.timeout, 'judge', (signal) =>
        grade({
          testCase,
          prompt,
          transcript: answered,
          workspace,
          attempt: number,
          signal,
          env,
          project: { root: suite.root, suiteDir: suite.dir },
          judge: graders.judge,
          callModule: (file, argument) => graders.callModule(file, argument, signal, secret),
        }),
      );
    return end({ grade: await (needsJudge(testCase) ? graders.limit(gradeInTime) : gradeInTime()) });
  } catch (error) {
    if (!(error instanceof AttemptError)) throw error;
    const judgeTranscript = transcript && error.transcript;
    transcript ??= error.transcript;
    return end({ error: error.source, message: error.message, judgeTranscript });
  } finally {
    await workspace.remove();
  }
}
