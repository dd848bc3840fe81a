import type { BaselineCounts } from '../../core/baseline.ts';
import type { Rules } from '../../core/policy.ts';
import type { Finding, Reason } from '../../core/reason.ts';
import { asFailure, asGap, asWarning, wouldPass } from '../../core/reason.ts';
import type { Attribution, Group } from '../../core/report.ts';
import { isPassing } from '../../core/tally.ts';
import { countFailures } from '../../stats/p-values.ts';
import type { CaseChange, Decision, GateInput } from '../decision.ts';
import { describeGroup, describeGroups } from '../groups.ts';
import { type GroupState, isBelowBar, sumTrials } from './group-trials.ts';
import * as reasons from './reasons.ts';
import { type CaseState, failedTwice, failsByErrors, isFlip, isOutage, isPassingInBaseline } from './state.ts';

export const blocks = (finding: CaseState['finding'], rules: Rules): boolean =>
  finding === 'pr' || finding === 'unknown' || (finding === 'drift' && rules.on_drift === 'fail');

/** Two failures under a 100% bar block whatever the base does, unless both sides only show an outage. */
const breaksFullBar = (state: CaseState): boolean => failedTwice(state) && !isOutage(state.head, state.base);

export const blocksChange = (state: CaseState, rules: Rules): boolean =>
  blocks(state.finding, rules) || (failedTwice(state) && !failsByErrors(state.head));

/** Says what the trials found. A shard passes no groups, because it has only a part of each. */
export function describeTrials(
  cases: CaseState[],
  groups: GroupState[],
  { rules, only, hasBase }: GateInput,
): Decision {
  const assessed = groups.map((group) => assessGroup(group, rules));
  const findings = [
    ...cases.flatMap((state) => assessCase(state, rules) ?? []),
    ...assessed.flatMap(({ finding }) => finding ?? []),
    ...findUnmeasured(cases).map(asGap),
  ];
  if (!only && wouldPass(findings)) findings.push(...findCollapse(cases, groups).map(asGap));

  const crashing = cases.filter(
    (state) => (blocks(state.finding, rules) || breaksFullBar(state)) && failsByErrors(state.head),
  );
  if (crashing.length > 0) findings.push(asFailure(reasons.agentErrors(crashing)));

  const described = assessed.map(({ group }) => group);
  const overall = described.pop();
  return {
    findings,
    changes: mapCases(cases, (state) => findChange(state, rules)),
    attributions: mapCases(cases, (state) => (isFlip(state) || breaksFullBar(state) ? attribute(state) : undefined)),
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

/** A case gets one reason, the most serious. */
function assessCase(state: CaseState, rules: Rules): Finding | undefined {
  const { finding, strict, head, base, baseline } = state;
  if (breaksFullBar(state)) return asFailure(reasons.reproducedFailure(state));
  if (finding === 'outage' || failedTwice(state)) return asGap(reasons.outage(state.id, head, base));
  if (blocks(finding, rules)) return asFailure(reasons.flip(state));
  if (finding === 'drift') return asWarning(reasons.drift(state));
  if (head.short === 'errors' || (!baseline && head.runs > 0 && head.errors === head.runs))
    return asGap(reasons.caseError(state.id, head));
  if (head.short) return undefined;
  if (finding === 'unresolved')
    return (rules.on_unresolved === 'fail' ? asFailure : asWarning)(reasons.unresolved(state));
  return strict && countFailures(head) > 0 && rules.confirm > 0 ? asWarning(reasons.oneOffFailure(state)) : undefined;
}

function findChange(state: CaseState, rules: Rules): CaseChange | undefined {
  const { baseline, finding, head } = state;
  if (isFlip(state)) return 'flip';
  if (head.short || finding === 'outage') return undefined;
  if (finding === 'unresolved') return 'unresolved';
  return baseline && (isPassing(head) && !isPassing(baseline) && head.runs >= rules.runs ? 'fixed' : 'held');
}

function attribute(state: CaseState): Attribution {
  const { finding, base, hasBase } = state;
  const counts = base.runs > 0 && { base: { passes: base.passes, runs: base.runs } };
  // A case can break a 100% bar without flipping. The same two-failure rule then says whether the base fails too.
  const failures = countFailures(base);
  const underFullBar = !hasBase || failures === 1 ? 'unknown' : failures === 0 ? 'pr' : 'drift';
  const cause = finding === 'pr' || finding === 'drift' || finding === 'unknown' ? finding : underFullBar;
  return { cause, ...counts, ...(cause === 'unknown' && { note: reasons.explainIgnoredBase(state) }) };
}

function assessGroup(state: GroupState, rules: Rules): { group: Group; finding?: Finding } {
  const { name, bar, cases, guarded, finding } = state;
  const group = describeGroup(name, cases, bar);
  const flips = cases.filter((each) => blocks(each.finding, rules));

  if (bar === 1 && name !== 'overall') {
    // A 100% category stands or falls with its cases, which give their own reasons.
    if (group.result !== 'fail' || flips.length > 0 || cases.some(breaksFullBar)) return { group };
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
  if (finding && blocks(finding, rules)) {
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
  return { group: { ...group, result: 'warn' }, finding: explained ? undefined : asWarning(reasons.underBar(group)) };
}

function findUnmeasured(cases: CaseState[]): Reason[] {
  const stopped = cases.filter(({ head }) => head.short === 'stopped');
  return stopped.length > 0 || cases.length === 0 ? [reasons.notRun(stopped, cases.length)] : [];
}

/** When most of the suite is down on both sides, the run says nothing about the change. */
function findCollapse(cases: CaseState[], groups: GroupState[]): Reason[] {
  const guarded = cases.filter(isPassingInBaseline);
  const down = guarded.filter(({ head, base }) => !isPassing(head) && base.runs > 0 && !isPassing(base));
  if (2 * down.length > guarded.length && [...down, ...groups].some(({ finding }) => finding))
    return [reasons.collapse(down, guarded.length)];

  const hasMostlyErrors = ({ errors, runs }: BaselineCounts) => 2 * errors > runs;
  const newlyErring = cases.filter(({ head, baseline }) => hasMostlyErrors(head) && !baseline?.errors);
  return 2 * newlyErring.length > cases.length ? [reasons.collapse(newlyErring, cases.length)] : [];
}
