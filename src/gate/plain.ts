import type { Rules } from '../core/policy.ts';
import type { Reason } from '../core/reason.ts';
import { asFailure, asGap, asWarning } from '../core/reason.ts';
import { type CaseStatus, getStatus, noAttempts, type Tally } from '../core/tally.ts';
import { outOf } from '../text/figures.ts';
import type { Decision, GateCase } from './decision.ts';
import { describeGroups } from './groups.ts';
import * as reasons from './rule/reasons.ts';

interface Measurements {
  cases: GateCase[];
  rules: Rules;
  tallies: ReadonlyMap<string, Tally>;
}

/** Assesses attempts that are compared with nothing. With `casesMayFail`, it only asks that all cases ran. */
export function decideWithoutBaseline(
  { rules, tallies, ...input }: Measurements,
  { casesMayFail = false, accepted = [] as string[] } = {},
): Decision {
  const cases = input.cases.map((each) => ({ head: tallies.get(each.id) ?? noAttempts, ...each }));
  const withStatus = (status: CaseStatus) => cases.filter(({ head }) => getStatus(head) === status);

  // A few cases that end in errors can be recorded as they are. When most do, the agent was not really measured,
  // unless their drops are accepted by name.
  const erring = withStatus('error');
  const unmeasured =
    casesMayFail && 2 * erring.filter(({ id }) => !accepted.includes(id)).length <= cases.length
      ? erring.filter(({ head }) => head.short)
      : erring;
  const notRun = withStatus('not_run');
  const gaps = unmeasured.map(({ id, head }) => reasons.caseError(id, head));
  if (notRun.length > 0) gaps.push(reasons.notRun(notRun, cases.length));

  const failures = (casesMayFail ? [] : withStatus('fail')).map(
    ({ id, head }): Reason => ({
      code: 'case_failed',
      subject: id,
      message: `${id} failed: it passed ${outOf(head)}.`,
    }),
  );
  const warnings = erring
    .filter((each) => !unmeasured.includes(each))
    .map(
      ({ id, head }): Reason => ({
        code: 'agent_errors',
        subject: id,
        message: `${id} ended in an error in ${head.errors} of ${head.runs} attempts, so it counts as failing.`,
      }),
    );
  return {
    // A run that was stopped is inconclusive, whatever failed before that.
    findings: [...gaps.map(asGap), ...failures.map(notRun.length > 0 ? asGap : asFailure), ...warnings.map(asWarning)],
    changes: new Map(),
    attributions: new Map(),
    ...describeGroups(cases, rules),
  };
}
