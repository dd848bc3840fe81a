import type { BaselineCounts } from '../../core/baseline.ts';
import type { Rules } from '../../core/policy.ts';
import type { Reason } from '../../core/reason.ts';
import type { Attribution, Group } from '../../core/report.ts';
import { isPassing } from '../../core/tally.ts';
import { countFailures } from '../../stats/p-values.ts';
import type { CaseChange, Decision, GateInput } from '../decision.ts';
import { describeGroup, describeGroups } from '../groups.ts';
import { type GroupState, isBelowBar, sumTrials } from './group-trials.ts';
import * as reasons from './reasons.ts';
import { type CaseState, failedTwice, failsByErrors, isFlip, isOutage, isPassingInBaseline } from './state.ts';

/** What one case or group adds to the decision. */
export interface RuleResult {
  failure?: Reason;
  gap?: Reason;
  warning?: Reason;
}

export const blocks = (finding: CaseState['finding'], rules: Rules): boolean =>
  finding === 'pr' || finding === 'unknown' || (finding === 'drift' && rules.on_drift === 'fail');

/** Two failures under a 100% bar block whatever the base does, unless both sides only show an outage. */
const breaksFullBar = (state: CaseState): boolean => failedTwice(state) && !isOutage(state.head, state.base);

export const blocksChange = (state: CaseState, rules: Rules): boolean =>
  blocks(state.finding, rules) || (failedTwice(state) && !failsByErrors(state.head));

/** Turns the findings into a verdict, with its reasons. A shard passes no groups, because it has only a part of each. */
export function concludeRun(cases: CaseState[], groups: GroupState[], { rules, only, hasBase }: GateInput): Decision {
  const judgedGroups = groups.map((group) => judgeGroup(group, rules));
  const results = [...cases.map((state) => judgeCase(state, rules)), ...judgedGroups];
  const failures = results.flatMap(({ failure }) => failure ?? []);
  const gaps = [...results.flatMap(({ gap }) => gap ?? []), ...findUnmeasured(cases)];
  if (!only && failures.length + gaps.length === 0) gaps.push(...findCollapse(cases, groups));

  const crashing = cases.filter(
    (state) => (blocks(state.finding, rules) || breaksFullBar(state)) && failsByErrors(state.head),
  );
  if (crashing.length > 0) failures.push(reasons.agentErrors(crashing));

  const described = judgedGroups.map(({ group }) => group);
  const overall = described.pop();
  return {
    verdict: failures.length > 0 ? 'fail' : gaps.length > 0 ? 'inconclusive' : 'pass',
    reasons: [...failures, ...gaps],
    warnings: results.flatMap(({ warning }) => warning ?? []),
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
function judgeCase(state: CaseState, rules: Rules): RuleResult {
  const { finding, strict, head, base, baseline } = state;
  if (breaksFullBar(state)) return { failure: reasons.reproducedFailure(state) };
  if (finding === 'outage' || failedTwice(state)) return { gap: reasons.outage(state.id, head, base) };
  if (blocks(finding, rules)) return { failure: reasons.flip(state) };
  if (finding === 'drift') return { warning: reasons.drift(state) };
  if (head.short === 'errors' || (!baseline && head.runs > 0 && head.errors === head.runs)) {
    return { gap: reasons.caseError(state.id, head) };
  }
  if (head.short) return {};
  if (finding === 'unresolved')
    return { [rules.on_unresolved === 'fail' ? 'failure' : 'warning']: reasons.unresolved(state) };
  return strict && countFailures(head) > 0 && rules.confirm > 0 ? { warning: reasons.oneOffFailure(state) } : {};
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

function judgeGroup(state: GroupState, rules: Rules): RuleResult & { group: Group } {
  const { name, bar, cases, guarded, finding } = state;
  const group = describeGroup(name, cases, bar);
  const flips = cases.filter((each) => blocks(each.finding, rules));

  if (bar === 1 && name !== 'overall') {
    // A 100% category stands or falls with its cases, which give their own reasons.
    if (group.result !== 'fail' || flips.length > 0 || cases.some(breaksFullBar)) return { group };
    const failed = cases.some(({ strict, head }) => strict && countFailures(head) > 0 && !head.short);
    if (failed && rules.confirm === 0) return { group, failure: reasons.brokenBar(group) };
    return { group: { ...group, result: 'warn' } };
  }

  const { head, base } = sumTrials(guarded);
  if (finding === 'outage') return { group: { ...group, result: 'warn' }, gap: reasons.outage(name, head, base) };
  const sides = base.runs > 0 ? { head, base } : undefined;
  // Where the baseline is the bar, a flip's own reason says it all.
  const isTold = bar === undefined && flips.length > 0;
  if (finding && blocks(finding, rules)) {
    const failure = isTold ? undefined : reasons.brokenBar(group, finding, sides);
    return { group: { ...group, result: 'fail', cause: finding }, failure };
  }
  if (finding === 'drift') {
    return { group: { ...group, result: 'warn', cause: finding }, warning: reasons.groupDrift(group, sides) };
  }

  // A flip is beyond noise already.
  const counted = cases.filter(
    (each) => !each.head.short && (!each.finding || each.finding === 'unresolved' || flips.includes(each)),
  );
  if (flips.length > 0 && isBelowBar(counted, bar) && isBelowBar(counted, undefined)) {
    return { group: { ...group, result: 'fail' }, failure: isTold ? undefined : reasons.brokenBar(group) };
  }
  if (!isBelowBar(cases, bar)) return { group };
  const explained = counted.length < cases.length;
  return { group: { ...group, result: 'warn' }, warning: explained ? undefined : reasons.underBar(group) };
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
