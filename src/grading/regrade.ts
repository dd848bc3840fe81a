import type { Attempt, CheckResult, Grade } from '../core/attempt.ts';
import { AttemptError } from '../core/errors.ts';
import type { Transcript } from '../core/transcript.ts';
import { toCheckResult } from './checks/registry.ts';
import { noStructuredOutput } from './checks/structured-output.ts';
import { finishesCriterion, gradeInLayers } from './grade.ts';
import { askJudge, type JudgeRequest } from './judge/ask.ts';
import { answerOnly } from './samples.ts';
import { type VerifyRequest, verify, verifyCriterion } from './verify.ts';

/** What is left of an attempt. */
export interface StoredAttempt {
  transcript: Transcript;
  /** False when the journal is gone, and the transcript holds only the report's answer and counts. */
  whole: boolean;
  /** The result that a check had then, if it is known. */
  resultOf(criterion: string): CheckResult | undefined;
}

/** Whether the agent finished, so that only the grading of its work is in question. */
export const isRegradable = ({ outcome, error, criterion, reason }: Attempt): boolean =>
  outcome === 'error'
    ? error === 'judge' || reason.startsWith('the judge') || reason.startsWith(noStructuredOutput)
    : criterion !== finishesCriterion;

export const fromJournal = (transcript: Transcript, grade: Grade | undefined): StoredAttempt => ({
  transcript,
  whole: true,
  resultOf: (criterion) => grade?.checks.find((check) => check.criterion === criterion),
});

/** A report names only the first miss. A pass vouches for every check, but only while the case is `unchanged`. */
export function fromReport(attempt: Attempt, unchanged: boolean): StoredAttempt {
  const tool_calls = Array.from({ length: attempt.tool_calls }, (_, index) => ({
    name: '',
    arguments: {},
    error: index < attempt.tool_errors ? ('failed' as const) : undefined,
  }));
  const usage = { input_tokens: attempt.tokens, output_tokens: 0 };
  return {
    transcript: { ...answerOnly(attempt.answer), tool_calls, usage },
    whole: false,
    resultOf(criterion) {
      if (criterion === attempt.criterion) return toCheckResult(criterion, attempt.reason);
      return unchanged && attempt.outcome === 'pass' ? toCheckResult(criterion, undefined) : undefined;
    },
  };
}

type Request = Omit<VerifyRequest & JudgeRequest, 'transcript'>;

/**
 * Grades a stored attempt with today's case. A check whose evidence is gone keeps its stored result, and `onKept` is
 * told. With no stored result either, the attempt is an error.
 */
export function regradeAttempt(
  asked: Request,
  stored: StoredAttempt,
  onKept: (criterion: string) => void,
): Promise<Grade> {
  const { transcript, whole } = stored;
  const request = { ...asked, transcript };
  const { testCase } = request;
  const gone = whole ? 'workspace' : 'journal';
  const lacking = (what: string) =>
    new AttemptError('judge', `${what} needs the attempt's ${gone}, which is gone; run the case again`);

  function kept(criterion: string, otherwise: unknown = lacking(`\`${criterion}\``)): CheckResult {
    const result = stored.resultOf(criterion);
    if (!result) throw otherwise;
    onKept(criterion);
    return result;
  }

  return gradeInLayers(testCase, transcript.cut_short, {
    async check(check) {
      const { reads, criterion } = check;
      if (reads === 'workspace' || (reads === 'diff' && !transcript.diff) || (reads === 'calls' && !whole)) {
        return kept(criterion);
      }
      return toCheckResult(criterion, await check.run(request));
    },
    async verify(file) {
      if (!whole || testCase.workspace || transcript.diff?.files.length) return kept(verifyCriterion(file));
      // With no sign of files it is called with no workspace. One that reads files after all will throw.
      return verify(file, request).catch((error) => {
        if (!(error instanceof AttemptError)) throw error;
        return kept(verifyCriterion(file), error);
      });
    },
    async judge() {
      const blind = !whole || (testCase.workspace && !transcript.diff);
      if (blind && testCase.judgeReads !== 'answer') throw lacking(`\`judge_reads: ${testCase.judgeReads}\``);
      return askJudge(request);
    },
  });
}
