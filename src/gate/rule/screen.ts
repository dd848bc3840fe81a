import { type Rules, usesDefault } from '../../core/policy.ts';
import { type Counts, isPassing, noAttempts } from '../../core/tally.ts';
import { sum } from '../../stats/distribution.ts';
import { countFailures, logLikelihood, meanOf, prior, updateBeta } from '../../stats/p-values.ts';
import type { GateInput } from '../decision.ts';
import type { Steps } from '../steps.ts';
import { onBase, onHead, type Planned, runRound } from './rounds.ts';
import type { Guard } from './state.ts';
import { type CaseState, countRoom, failedTwice, isAboutErrors, isPassingInBaseline, listGuards } from './state.ts';
import { thresholds } from './thresholds.ts';

/**
 * A guard is cleared at the suspicion that `runs` straight passes of a steady case would give. A flaky one is cleared
 * sooner, because it would take many attempts and has less to lose.
 */
export function clearLevel({ baseline, earlierPasses }: Guard, rules: Rules): number {
  const { rate, leniency } = thresholds.case.flaky;
  const isFlaky = baseline && earlierPasses === baseline && baseline.passes < rate * baseline.runs;
  return 2 ** -rules.runs * (isFlaky ? leniency : 1);
}

/** The pass rate to expect if the change is harmless. */
const expectRate = ({ earlierPasses, baseline, base, hasBase }: Guard): number =>
  meanOf(updateBeta(updateBeta(prior, earlierPasses ?? baseline ?? noAttempts), hasBase ? base : noAttempts));

/**
 * How many times more likely the head's attempts are if the guard has fallen than if it has not. It starts at 1, or at the
 * level of a trial for a case that blocked an earlier run.
 */
export function caseSuspicion(guard: Guard, head: Counts = guard.head): number {
  const rate = expectRate(guard);
  const fallen = Math.max(rate - thresholds.case.fall, rate * thresholds.case.low.kept);
  const start = guard.of.blockedBefore ? thresholds.case.suspicion : 1;
  return start * Math.exp(logLikelihood(head, fallen) - logLikelihood(head, rate));
}

/** The same for a group of cases that have all lost a little. One case has a trial of its own, so it counts only so much. */
export function groupSuspicion(members: CaseState[]): number {
  const logRatios = members.map((state) => {
    const rate = expectRate(state);
    const fall = isPassingInBaseline(state) ? thresholds.group.fall : thresholds.group.lowFall;
    const logRatio = logLikelihood(state.head, rate * fall) - logLikelihood(state.head, rate);
    return Math.min(logRatio, Math.log(thresholds.group.mostFromOneCase));
  });
  return Math.exp(sum(logRatios));
}

/** Runs a case until every guard is cleared or is a suspect. Its attempts depend on no other case, so shards can share them out. */
export function* screenCase(state: CaseState, input: GateInput): Steps {
  while (yield* runRound(planCase(state, input), 'screen'));
}

function planCase(state: CaseState, input: GateInput): Planned[] {
  const { rules } = input;
  const { head, strict, blockedBefore } = state;
  if (state.isUnchanged) return [onHead(state, (state.firstRound ?? rules.runs) - state.asked.head)];
  // If the base cannot be measured either, this is an outage, and nothing more is tried.
  if (head.short === 'errors' && state.hasBase && rules.confirm > 0) return [onBase(state, 1 - state.asked.base)];
  if (head.short) return [];
  const firstRound = Math.max(countFirstRound(state, input), state.firstRound ?? 0);
  if (head.runs < firstRound) return [onHead(state, firstRound - head.runs)];

  const failures = countFailures(head);
  // Each pass halves the suspicion of a steady case.
  const afterBlock = blockedBefore ? Math.ceil(Math.log2(thresholds.case.suspicion)) : 0;
  const recheck = strict && failures < 2 && (failures > 0 || blockedBefore) ? thresholds.strictRecheck : 0;
  const more = Math.max(
    firstRound + Math.max(recheck, failures === 0 ? afterBlock : 0) - head.runs,
    countToProve(state),
  );
  const guards = listGuards(state).filter((guard) => countFailures(guard.head) > 0 && (guard.check || !recheck));
  return [onHead(state, more), ...guards.flatMap((guard) => planGuard(guard, rules))].map((plan) =>
    plan.versions[0] === 'head' ? { ...plan, count: Math.min(plan.count, countRoom(state, rules)) } : plan,
  );
}

/**
 * Unless `runs` is set, a case that is flaky or failing in the baseline starts with fewer attempts, unless a check
 * in it is steady. A failing case that passes, to our surprise, then gets the rest.
 */
function countFirstRound(state: CaseState, { rules, fullFirstRound }: GateInput): number {
  const { baseline, head, strict, blockedBefore } = state;
  if (!baseline || strict || blockedBefore || fullFirstRound || rules.confirm === 0 || !usesDefault(rules, 'runs'))
    return rules.runs;
  if (state.hasSteadyCheck) return rules.runs;
  if (isPassing(baseline))
    return baseline.passes < thresholds.case.flaky.rate * baseline.runs ? rules.runs - 1 : rules.runs;
  const isSurprise =
    head.runs > 0 && head.passes === head.runs && baseline.passes <= baseline.runs * thresholds.surprisingPass;
  return isSurprise ? rules.runs : 1;
}

/** A case that the change adds must pass. After a bad start, it goes on until its passes or its failures clearly lead. */
function countToProve({ isChanged, baseline, head, rounds, strict }: CaseState): number {
  const { passesLead, failuresLead, mostAttempts } = thresholds.newCase;
  const lead = head.passes - countFailures(head);
  if (!isChanged || baseline || strict || (lead > 0 && rounds.filter(({ head }) => head.attempts.length).length === 1))
    return 0;
  return Math.min(passesLead - lead, failuresLead + lead, mostAttempts - head.runs);
}

function planGuard(guard: Guard, rules: Rules): Planned[] {
  if (!guard.earlierPasses || (guard.of.isChanged && guard.earlierPasses === guard.baseline && !isAboutErrors(guard))) {
    const count = lookForImprovement(guard);
    if (!guard.earlierPasses) return [onBase(guard, count), onHead(guard, planLowGuard(guard, rules))];
    if (count > 0) return [onBase(guard, count)];
  }
  const isStrict = !guard.check && guard.of.strict;
  return isStrict || !isUndecided(guard, rules) ? [] : [onHead(guard, countPassesToClear(guard, rules))];
}

function isUndecided(guard: Guard, rules: Rules): boolean {
  const suspicion = caseSuspicion(guard);
  return suspicion > clearLevel(guard, rules) && suspicion < thresholds.case.suspicion;
}

/** Asking for these at once wastes no attempt on a case that passes them all. */
function countPassesToClear(guard: Guard, rules: Rules): number {
  const { passes, runs } = guard.head;
  let more = 1;
  while (caseSuspicion(guard, { passes: passes + more, runs: runs + more }) > clearLevel(guard, rules)) more += 1;
  return more;
}

/**
 * For a guard that passes half the time or less, and has not passed here: the run of failures that is unlikely. Undefined
 * if it passes so seldom that no trial could tell it from never.
 */
function countUnlikelyRun(guard: Guard, rules: Rules): number | undefined {
  const { unlikely, longestRun } = thresholds.case.low;
  const { head, base, baseline, hasBase } = guard;
  if (head.passes > 0 || rules.confirm === 0 || !(baseline?.passes || (hasBase && base.passes))) return undefined;
  const run = Math.ceil(Math.log(unlikely) / Math.log(1 - expectRate(guard)));
  return run <= longestRun * rules.runs ? run : undefined;
}

/** Such a guard runs until it passes once. The lower its rate, the larger its rounds. */
function planLowGuard(guard: Guard, rules: Rules): number {
  const { runs } = guard.head;
  const left = (countUnlikelyRun(guard, rules) ?? 0) - runs;
  return Math.min(left, Math.ceil(thresholds.case.low.passesPerRound / expectRate(guard)));
}

/**
 * The base may pass what its own baseline has as failing, or does not know. If so, the guard gets `earlierPasses`.
 * Returns the further attempts on the base that are needed to tell.
 */
function lookForImprovement(guard: Guard): number {
  const { base, hasBase, of } = guard;
  if (!hasBase) return 0;
  // One failed attempt is forgiven after some passes. After an error, a second attempt shows whether the base runs at all.
  const forgiven = base.passes >= 3 || base.errors > 0 ? 1 : 0;
  const notPassed = of.asked.base - base.passes;
  if (base.passes < thresholds.baseAttempts && notPassed > (of.blockedBefore ? thresholds.baseAttempts - 1 : forgiven))
    return 0;
  if (base.passes < thresholds.baseAttempts)
    return Math.min(base.passes < 3 ? 1 : 2, thresholds.baseAttempts - base.passes);
  if (isPassing(base)) guard.earlierPasses = noAttempts;
  return 0;
}

export function isSuspect(guard: Guard, rules: Rules): boolean {
  const { head, earlierPasses, of } = guard;
  if (of.isUnchanged || head.short || countFailures(head) === 0) return false;
  // With no base to compare with, too many errors are a gap already.
  if (of.head.short && !(isAboutErrors(guard) && guard.hasBase && rules.confirm > 0)) return false;
  if (rules.confirm === 0) return earlierPasses !== undefined && !isPassing(head);
  if (of.strict && !guard.check) return failedTwice(of) && (earlierPasses !== undefined || guard.hasBase);
  if (earlierPasses) return caseSuspicion(guard) > clearLevel(guard, rules);
  return head.runs >= (countUnlikelyRun(guard, rules) ?? Number.POSITIVE_INFINITY);
}
