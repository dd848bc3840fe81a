import type { Reason } from '../core/reason.ts';
import { type CaseStatus, getStatus, noAttempts, type Tally } from '../core/tally.ts';
import type { Decision, GateInput } from './decision.ts';
import { describeGroups } from './groups.ts';
import { notRun } from './reasons.ts';

const findings: Partial<Record<CaseStatus, (id: string, tally: Tally) => Omit<Reason, 'subject'>>> = {
  fail: (id, { passes, runs }) => ({ code: 'case_failed', message: `${id} failed: it passed ${passes} of ${runs}.` }),
  error: (id, { errors }) => ({
    code: 'case_error',
    message: `${id} could not be measured: ${errors} attempts erred.`,
  }),
};

/** The verdict of a measurement that is compared with nothing. With `casesMayFail`, it asks only that all ran. */
export function decideWithoutBaseline(input: GateInput, { casesMayFail = false } = {}): Decision {
  const found = input.cases.flatMap(({ id }) => {
    const tally = input.tallies.get(id) ?? noAttempts;
    const finding = findings[getStatus(tally)]?.(id, tally);
    return finding ? [{ code: finding.code, subject: id, message: finding.message }] : [];
  });
  const unrun = input.cases.filter(({ id }) => getStatus(input.tallies.get(id) ?? noAttempts) === 'not_run');
  const cutShort = unrun.length > 0;
  const errors = found.filter(({ code }) => code === 'case_error');
  const gaps = cutShort ? [...errors, notRun(unrun, input.cases.length)] : errors;
  const failures = casesMayFail ? [] : found.filter(({ code }) => code === 'case_failed');
  const failed = failures.length > 0 && !cutShort;
  return {
    verdict: failed ? 'fail' : gaps.length > 0 ? 'inconclusive' : 'pass',
    reasons: failed ? [...failures, ...gaps] : [...gaps, ...failures],
    warnings: [],
    changes: new Map(),
    attributions: new Map(),
    ...describeGroups(input),
  };
}
