import { type CheckResult, type Grade, listsCallsCriterion } from '../core/attempt.ts';
import type { Case } from '../core/case.ts';
import type { Transcript } from '../core/transcript.ts';
import { splitTurns } from '../core/turns.ts';
import { normalizeText } from '../text/wording.ts';
import type { Assumption } from './checks/check.ts';
import { type CodeCheck, toCheckKey, toCheckResult, withAnswer } from './checks/registry.ts';
import { listAllChecks } from './conversation.ts';
import { findRejection } from './samples.ts';

const toResult = ({ criterion, failure }: Assumption, checkKey?: string): CheckResult => ({
  key: toCheckKey('assumes', criterion, checkKey),
  ...toCheckResult(criterion, failure),
});

/** A case expects silence if one of its checks accepts that, and neither a word nor a number. */
async function expectsSilence(testCase: Case, checks: CodeCheck[]): Promise<boolean> {
  for (const check of checks.filter(({ reads }) => reads === 'answer')) {
    const rejects = (answer: string) => findRejection(testCase, [check], answer);
    if (!(await rejects('')) && (await rejects('zq')) && (await rejects('7'))) return true;
  }
  return false;
}

async function assumeAnswer(testCase: Case, checks: CodeCheck[], transcript: Transcript): Promise<Assumption[]> {
  const replies = transcript.turns ? splitTurns(transcript).map(({ reply }) => reply) : [transcript];
  const isEmpty = replies.some((reply) => normalizeText(withAnswer(reply, false).answer) === '');
  if (isEmpty && (await expectsSilence(testCase, checks))) return [];
  return [{ criterion: 'the answer is not empty', failure: isEmpty ? 'the agent answered with nothing' : undefined }];
}

const assumeCalls = ({ may_lack_calls }: Transcript): Assumption => ({
  criterion: listsCallsCriterion,
  failure: may_lack_calls && 'it gave no list of its calls; report `tool_calls`, even when it is empty',
});

/**
 * Lists what the grade takes for granted. A check that failed assumes nothing, so the change that repairs it cannot
 * break an assumption that the base met.
 */
export async function listAssumptions(testCase: Case, transcript: Transcript, grade: Grade): Promise<CheckResult[]> {
  const checks = listAllChecks(testCase);
  const passed = checks.filter((_, index) => grade.checks[index]?.pass);
  const onCalls = checks.filter(({ needsAllCalls }) => needsAllCalls).map((check) => passed.includes(check));
  if (testCase.unacceptable.length > 0 && grade.judgement) onCalls.push(grade.judgement.pass);
  const ofCase = await assumeAnswer(testCase, checks, transcript);
  if (onCalls.length > 0 && onCalls.every(Boolean)) ofCase.push(assumeCalls(transcript));
  return [
    ...ofCase.map((one) => toResult(one)),
    ...passed.flatMap(({ key, assumes }) => assumes(transcript, testCase).map((one) => toResult(one, key))),
  ];
}
