import { listsCallsCriterion } from '../../core/attempt.ts';
import type { BaselineCounts } from '../../core/baseline.ts';
import type { Rules } from '../../core/policy.ts';
import type { Finding, Reason } from '../../core/reason.ts';
import { asFailure, asGap, asWarning, wouldPass } from '../../core/reason.ts';
import type { Attribution, Cause, Group } from '../../core/report.ts';
import { isPassing } from '../../core/tally.ts';
import { countFailures } from '../../stats/p-values.ts';
import type { CaseChange, Decision, GateInput } from '../decision.ts';
import { describeGroup, describeGroups } from '../groups.ts';
import { type GroupState, isBelowBar, sumTrials } from './group-trials.ts';
import * as reasons from './reasons.ts';
import type { Guard } from './state.ts';
import {
  blocks,
  type CaseState,
  failedTwice,
  failsByErrors,
  findBlockingGuard,
  isFlip,
  isOutage,
  isPassingInBaseline,
  listGuards,
} from './state.ts';

/** Two failures under a 100% bar block, unless the base fails too. Then only a confirmed difference does. */
function breaksFullBar(state: CaseState, rules: Rules): boolean {
  const { head, base, hasBase, finding } = state;
  if (!failedTwice(state) || isOutage(head, base)) return false;
  return rules.confirm === 0 || !hasBase || countFailures(base) === 0 || finding === 'pr';
}

export const blocksChange = (state: CaseState, rules: Rules): boolean =>
  findBlockingGuard(state, rules) !== undefined || (failedTwice(state) && !state.hasBase && !failsByErrors(state.head));

/** Finds the guard that a case's flip is about: one that blocks, or else any that has fallen. */
const findFlip = (state: CaseState, rules: Rules): Guard | undefined =>
  findBlockingGuard(state, rules) ?? listGuards(state).find(isFlip);

/** Says what the trials found. A shard passes no groups, because it has only a part of each. */
export function describeTrials(cases: CaseState[], groups: GroupState[], input: GateInput): Decision {
  const { rules, only, hasBase } = input;
  const assessed = groups.map((group) => assessGroup(group, rules));
  const findings = [
    ...cases.flatMap((state) => assessCase(state, input) ?? []),
    ...assessed.flatMap(({ finding }) => finding ?? []),
    ...findUnmeasured(cases).map(asGap),
  ];
  if (!only && wouldPass(findings))
    findings.push(
      ...findCollapse(
        cases.filter(({ isUnchanged }) => !isUnchanged),
        groups,
      ).map(asGap),
    );

  const crashing = cases.filter(
    (state) => (findBlockingGuard(state, rules) || breaksFullBar(state, rules)) && failsByErrors(state.head),
  );
  if (crashing.length > 0) findings.push(asFailure(reasons.agentErrors(crashing)));

  const described = assessed.map(({ group }) => group);
  const overall = described.pop();
  return {
    findings,
    changes: mapCases(cases, (state) => findChange(state, rules)),
    attributions: mapCases(cases, (state) => attribute(state, input)),
    withoutBase: new Set(cases.filter((state) => hasBase && !state.hasBase && !state.accepted).map(({ id }) => id)),
    ...(overall ? { categories: described, overall } : describeGroups(cases, rules)),
  };
}

function mapCases<T>(cases: CaseState[], describe: (state: CaseState) => T | undefined): Map<string, T> {
  const described = new Map<string, T>();
  for (const state of cases) {
    const value = describe(state);
    if (value !== undefined) described.set(state.id, value);
  }
  return described;
}

/** Such a failure is in no pass rate, so nothing else would show it. Missing calls have a warning of their own. */
const isUnguarded = ({ check, failsAlone, baseline, hasBase, head }: Guard) =>
  failsAlone && !baseline && !hasBase && head.passes === 0 && check?.criterion !== listsCallsCriterion;

/** A case gets one reason, the most serious. */
function assessCase(state: CaseState, { rules, reported }: GateInput): Finding | undefined {
  const { id, strict, head, base, baseline } = state;
  if (state.isUnchanged && !head.short) return undefined;
  const having = (wanted: Guard['finding']) => listGuards(state).find(({ finding }) => finding === wanted);
  const [blocking, down, shared, unresolved] = [
    findBlockingGuard(state, rules),
    having('outage'),
    having('drift'),
    having('unresolved'),
  ];
  if (breaksFullBar(state, rules)) return asFailure(reasons.reproducedFailure(state));
  if (blocking) return asFailure(reasons.flip(blocking));
  if (down)
    return asGap(down.base.runs > 0 ? reasons.outage(id, down.head, down.base) : reasons.caseError(id, down.head));
  if (failedTwice(state) && isOutage(head, base)) return asGap(reasons.outage(id, head, base));
  if (head.short === 'errors' || (!baseline && head.runs > 0 && head.errors === head.runs))
    return asGap(reasons.caseError(id, head));
  if (shared) return asWarning(reasons.sharedFall(shared, reported?.get(id)));
  if (head.short) return undefined;
  if (unresolved) return (rules.on_unresolved === 'fail' ? asFailure : asWarning)(reasons.unresolved(unresolved));
  if (failedTwice(state)) return asWarning(reasons.flakyCase(state));
  const unguarded = listGuards(state).find(isUnguarded);
  if (unguarded) return asWarning(reasons.neverPassed(unguarded));
  return strict && countFailures(head) > 0 && rules.confirm > 0 ? asWarning(reasons.oneOffFailure(state)) : undefined;
}

function findChange(state: CaseState, rules: Rules): CaseChange | undefined {
  const { baseline, head } = state;
  const findings = listGuards(state).map(({ finding }) => finding);
  if (findFlip(state, rules)) return 'flip';
  if (head.short || findings.includes('outage')) return undefined;
  if (findings.includes('unresolved')) return 'unresolved';
  const isFixed = !state.isUnchanged && isPassing(head) && head.runs >= rules.runs;
  return baseline && (isFixed && !isPassing(baseline) ? 'fixed' : 'held');
}

function attribute(state: CaseState, { rules, reported }: GateInput): Attribution | undefined {
  const flip = findFlip(state, rules);
  const guard = breaksFullBar(state, rules) ? state : flip;
  if (!guard) return undefined;
  const { check, head, base, hasBase } = guard;
  // A case can break a 100% bar without flipping. The same two-failure rule then says whether the base fails too.
  const failures = countFailures(base);
  const underFullBar = !hasBase || failures === 1 ? 'unknown' : failures === 0 ? 'pr' : 'drift';
  const cause = isFlip(guard) ? (guard.finding as Cause) : underFullBar;
  return {
    cause,
    ...(check && { check: { ...check, head: { passes: head.passes, runs: head.runs } } }),
    ...(base.runs > 0 && { base: { passes: base.passes, runs: base.runs } }),
    ...(cause === 'drift' && { base_fails: true, issue: reported?.get(state.id) }),
    ...(cause === 'unknown' && { note: reasons.explainIgnoredBase(guard) }),
  };
}

function assessGroup(state: GroupState, rules: Rules): { group: Group; finding?: Finding } {
  const { name, bar, cases, guarded, finding, isReported, suspect } = state;
  const group = describeGroup(name, cases, bar);
  const flips = cases.filter((each) => blocks(each.finding, each.isReported(), rules));

  if (bar === 1 && name !== 'overall') {
    // A 100% category stands or falls with its cases, which give their own reasons.
    if (group.result !== 'fail' || flips.length > 0 || cases.some((each) => breaksFullBar(each, rules)))
      return { group };
    const failed = cases.some(({ strict, head }) => strict && countFailures(head) > 0 && !head.short);
    if (failed && rules.confirm === 0) return { group, finding: asFailure(reasons.brokenBar(group)) };
    return { group: { ...group, result: 'warn' } };
  }

  const { head, base } = sumTrials(guarded);
  if (finding === 'outage')
    return { group: { ...group, result: 'warn' }, finding: asGap(reasons.outage(name, head, base)) };
  const sides = base.runs > 0 ? { head, base } : undefined;
  // Where the baseline is the bar, a flip's own reason says it all.
  const isTold = bar === undefined && flips.length > 0;
  if (finding && blocks(finding, isReported(), rules)) {
    const failure = isTold ? undefined : asFailure(reasons.brokenBar(group, finding, sides));
    return { group: { ...group, result: 'fail', cause: finding }, finding: failure };
  }
  if (finding === 'drift') {
    return {
      group: { ...group, result: 'warn', cause: finding },
      finding: asWarning(reasons.groupDrift(group, sides)),
    };
  }

  // A flip is beyond noise already.
  const counted = cases.filter(
    (each) => !each.head.short && (!each.finding || each.finding === 'unresolved' || flips.includes(each)),
  );
  if (flips.length > 0 && isBelowBar(counted, bar) && isBelowBar(counted, undefined)) {
    return { group: { ...group, result: 'fail' }, finding: isTold ? undefined : asFailure(reasons.brokenBar(group)) };
  }
  if (!isBelowBar(cases, bar)) return { group };
  const explained = counted.length < cases.length;
  return {
    group: { ...group, result: 'warn' },
    finding: explained ? undefined : asWarning(reasons.underBar(group, !suspect)),
  };
}

function findUnmeasured(cases: CaseState[]): Reason[] {
  const stopped = cases.filter(({ head }) => head.short === 'stopped');
  return stopped.length > 0 || cases.length === 0 ? [reasons.notRun(stopped, cases.length)] : [];
}

/** When most of the suite is down on both sides, the run says nothing about the change. */
function findCollapse(cases: CaseState[], groups: GroupState[]): Reason[] {
  const guarded = cases.filter(isPassingInBaseline);
  const down = guarded.filter(
    ({ head, base, isReported }) => !isReported() && !isPassing(head) && base.runs > 0 && !isPassing(base),
  );
  if (2 * down.length > guarded.length && [...down, ...groups].some(({ finding }) => finding))
    return [reasons.collapse(down, guarded.length)];

  const hasMostlyErrors = ({ errors, runs }: BaselineCounts) => 2 * errors > runs;
  const newlyErring = cases.filter(({ head, baseline }) => hasMostlyErrors(head) && !baseline?.errors);
  return 2 * newlyErring.length > cases.length ? [reasons.collapse(newlyErring, cases.length)] : [];
}
