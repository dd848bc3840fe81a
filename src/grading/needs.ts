import type { Case } from '../suite/suite.ts';

export const needsJudge = ({ rubric, mustMention, unacceptable }: Case): boolean =>
  rubric !== undefined || mustMention.length > 0 || unacceptable.length > 0;

/** Whether anything that grades the case reads the workspace's diff. */
export const needsDiff = (testCase: Case): boolean =>
  testCase.checks.some(({ diff }) => diff) ||
  (testCase.verify !== undefined && testCase.workspace !== undefined) ||
  (needsJudge(testCase) && testCase.judgeReads !== 'answer');

export const graderName = (testCase: Case): string =>
  [
    testCase.expected !== undefined && 'expected',
    testCase.checks.length > 0 && 'checks',
    testCase.verify && 'verify',
    needsJudge(testCase) && 'judge',
  ]
    .filter(Boolean)
    .join('+');

/** Whether the case's checks require a tool error, or allow for one. */
export const expectsToolErrors = ({ checks }: Case): boolean =>
  checks.some(({ tool_errors: count = 0 }) => (typeof count === 'number' ? count : (count.max ?? count.min ?? 0)) > 0);
