import type { Attempt, CheckResult, Grade } from '../core/attempt.ts';
import { isConversation } from '../core/case.ts';
import { AttemptError } from '../core/errors.ts';
import { answerOnly, type Transcript } from '../core/transcript.ts';
import { toCheckResult } from './checks/registry.ts';
import { gradeCheck } from './conversation.ts';
import { finishesCriterion, gradeInLayers } from './grade.ts';
import { askJudge, type JudgeRequest } from './judge/ask.ts';
import { type VerifyRequest, verify, verifyCriterion } from './verify.ts';

/** What is left of an attempt. */
export interface StoredAttempt {
  transcript: Transcript;
  /** False when the journal is gone, and the transcript has only the report's answer and counts. */
  complete: boolean;
  /** The result that a check had then, if it is known. */
  findResult(criterion: string): CheckResult | undefined;
}

/** Whether the agent finished, so that only the grading of its work is in question. */
export function isRegradable({ outcome, error, stage, criterion }: Attempt): boolean {
  if (outcome !== 'error') return criterion !== finishesCriterion && !error;
  if (stage === 'output') return false;
  return stage !== undefined || error === 'judge';
}

export const fromJournal = (transcript: Transcript, grade: Grade | undefined): StoredAttempt => ({
  transcript,
  complete: true,
  findResult: (criterion) => grade?.checks.find((check) => check.criterion === criterion),
});

/** A report names only the first failed check. A pass proves that every check passed, but only while the case is `unchanged`. */
export function fromReport(attempt: Attempt, unchanged: boolean): StoredAttempt {
  const tool_calls = Array.from({ length: attempt.tool_calls }, (_, index) => ({
    name: '',
    arguments: {},
    error: index < attempt.tool_errors ? ('failed' as const) : undefined,
  }));
  const usage = { input_tokens: attempt.tokens, output_tokens: 0 };
  return {
    transcript: { ...answerOnly(attempt.answer), tool_calls, usage },
    complete: false,
    findResult(criterion) {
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
  const { transcript, complete } = stored;
  const request = { ...asked, transcript };
  const { testCase } = request;
  // A report has only the last reply of a conversation.
  const lacksReplies = !complete && isConversation(testCase);
  const gone = complete ? 'workspace' : 'journal';
  const missingEvidence = (what: string) =>
    new AttemptError('judge', `${what} needs the attempt's ${gone}, which is gone; run the case again`);

  function keepResult(criterion: string, otherwise: unknown = missingEvidence(`\`${criterion}\``)): CheckResult {
    const result = stored.findResult(criterion);
    if (!result) throw otherwise;
    onKept(criterion);
    return result;
  }

  return gradeInLayers(testCase, transcript, {
    async check(check) {
      const { reads, criterion } = check;
      if (
        lacksReplies ||
        reads === 'workspace' ||
        (reads === 'diff' && !transcript.diff) ||
        (reads === 'calls' && !complete)
      ) {
        return keepResult(criterion);
      }
      return gradeCheck(check, request);
    },
    async verify(file) {
      if (!complete || testCase.workspace || transcript.diff?.files.length) return keepResult(verifyCriterion(file));
      // With no sign of files it is called with no workspace. One that reads files after all will throw.
      return verify(file, request).catch((error) => {
        if (!(error instanceof AttemptError)) throw error;
        return keepResult(verifyCriterion(file), error);
      });
    },
    async judge() {
      if (lacksReplies) throw missingEvidence('judging a conversation');
      const lacksEvidence = !complete || (testCase.workspace && !transcript.diff);
      if (lacksEvidence && testCase.judgeReads !== 'answer')
        throw missingEvidence(`\`judge_reads: ${testCase.judgeReads}\``);
      if (!complete && testCase.unacceptable.length > 0) throw missingEvidence('`unacceptable`');
      return askJudge(request);
    },
  });
}
