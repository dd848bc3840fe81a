import { type Rules, usesDefault } from '../../core/policy.ts';
import { type Counts, isPassing, noAttempts } from '../../core/tally.ts';
import { sum } from '../../stats/distribution.ts';
import { type Beta, countFailures, logLikelihood, meanOf, prior, updateBeta } from '../../stats/p-values.ts';
import type { GateInput } from '../decision.ts';
import type { Steps } from '../steps.ts';
import { type CaseState, failedTwice, maxAttempts, onBase, onHead, type Planned, runRound } from './state.ts';
import { thresholds } from './thresholds.ts';

/**
 * A case is cleared at the suspicion that `runs` straight passes of a steady case would give. A flaky case is cleared
 * sooner, because it would take many attempts and has less to lose.
 */
export function clearLevel({ baseline, earlierPasses }: CaseState, rules: Rules): number {
  const { rate, leniency } = thresholds.case.flaky;
  const isFlaky = baseline && earlierPasses === baseline && baseline.passes < rate * baseline.runs;
  return 2 ** -rules.runs * (isFlaky ? leniency : 1);
}

const beliefAbout = ({ earlierPasses, base, hasBase }: CaseState): Beta =>
  updateBeta(updateBeta(prior, earlierPasses ?? noAttempts), hasBase ? base : noAttempts);

/**
 * How many times more likely the head's attempts are if the case has fallen than if it has not. It starts at 1, or at the
 * level of a trial for a case that blocked an earlier run.
 */
export function caseSuspicion(state: CaseState, head: Counts = state.head): number {
  const belief = beliefAbout(state);
  const fallen = meanOf(belief) - thresholds.case.fall;
  if (fallen <= 0) return 0;
  const start = state.blockedBefore ? thresholds.case.suspicion : 1;
  return start * Math.exp(logLikelihood(head, fallen) - logLikelihood(head, meanOf(belief)));
}

/** The same for a group of cases that have all lost a little. */
export function groupSuspicion(members: CaseState[]): number {
  const logRatios = members.map((state) => {
    const rate = meanOf(beliefAbout(state));
    return logLikelihood(state.head, rate * thresholds.group.fall) - logLikelihood(state.head, rate);
  });
  return Math.exp(sum(logRatios));
}

/** Runs each case until it is cleared or is a suspect. A case's attempts depend on no other case, so shards can share them out. */
export function* screenCases(cases: CaseState[], input: GateInput): Steps {
  for (let open = cases; open.length > 0; ) {
    const planned = open.map((state) => planScreening(state, input)).filter(({ count }) => count > 0);
    yield* runRound(planned, 'screen');
    open = planned.map(({ state }) => state);
  }
}

function planScreening(state: CaseState, input: GateInput): Planned {
  const { rules } = input;
  const { head, strict } = state;
  if (head.short) return onHead(state, 0);
  const firstRound = countFirstRound(state, input);
  if (head.runs < firstRound) return onHead(state, firstRound - head.runs);

  const failures = countFailures(head);
  const upTo = (total: number) => onHead(state, Math.min(total, maxAttempts(rules)) - head.runs);
  if (strict && failures < 2)
    return upTo(firstRound + (failures > 0 || state.blockedBefore ? thresholds.strictRecheck : 0));
  // Each pass halves the suspicion of a steady case.
  if (failures === 0)
    return upTo(firstRound + (state.blockedBefore ? Math.ceil(Math.log2(thresholds.case.suspicion)) : 0));

  if (!state.earlierPasses || (state.isChanged && state.earlierPasses === state.baseline)) {
    const base = lookForImprovement(state);
    if (base > 0 || !state.earlierPasses) return onBase(state, base);
  }
  if (strict || !isUndecided(state, rules)) return onHead(state, 0);
  return upTo(head.runs + countPassesToClear(state, rules));
}

/**
 * Unless `runs` is set, a case that is flaky or failing in the baseline starts with fewer attempts. A failing case that
 * passes, to our surprise, then gets the rest.
 */
function countFirstRound(state: CaseState, { rules, fullFirstRound }: GateInput): number {
  const { baseline, head, strict, blockedBefore } = state;
  if (!baseline || strict || blockedBefore || fullFirstRound || rules.confirm === 0 || !usesDefault(rules, 'runs'))
    return rules.runs;
  if (isPassing(baseline))
    return baseline.passes < thresholds.case.flaky.rate * baseline.runs ? rules.runs - 1 : rules.runs;
  const isSurprise =
    head.runs > 0 && head.passes === head.runs && baseline.passes <= baseline.runs * thresholds.surprisingPass;
  return isSurprise ? rules.runs : 1;
}

function isUndecided(state: CaseState, rules: Rules): boolean {
  const suspicion = caseSuspicion(state);
  return suspicion > clearLevel(state, rules) && suspicion < thresholds.case.suspicion;
}

/** Asking for these at once wastes no attempt on a case that passes them all. */
function countPassesToClear(state: CaseState, rules: Rules): number {
  const { passes, runs } = state.head;
  let more = 1;
  while (caseSuspicion(state, { passes: passes + more, runs: runs + more }) > clearLevel(state, rules)) more += 1;
  return more;
}

/**
 * The base may pass a case that its own baseline has as failing, or does not know. If so, the case gets `earlierPasses` and
 * is guarded like any other. Returns the further attempts on the base that are needed to tell.
 */
function lookForImprovement(state: CaseState): number {
  const { base, nightly, hasBase, blockedBefore } = state;
  if (!hasBase) return 0;
  if (nightly && nightly.runs >= thresholds.baseAttempts) {
    if (isPassing(nightly)) state.earlierPasses = nightly;
    return 0;
  }
  // One failed attempt is forgiven after some passes. After an error, a second attempt shows whether the base runs at all.
  const forgiven = base.passes >= 3 || base.errors > 0 ? 1 : 0;
  if (countFailures(base) > (blockedBefore ? thresholds.baseAttempts - 1 : forgiven)) return 0;
  if (base.passes < thresholds.baseAttempts)
    return Math.min(base.passes < 3 ? 1 : 2, thresholds.baseAttempts - base.passes);
  state.earlierPasses = noAttempts;
  return 0;
}

export function isSuspect(state: CaseState, rules: Rules): boolean {
  const { head, earlierPasses, strict } = state;
  if (head.short || countFailures(head) === 0) return false;
  if (rules.confirm === 0) return earlierPasses !== undefined && !isPassing(head);
  if (strict) return failedTwice(state) && (earlierPasses !== undefined || state.hasBase);
  return earlierPasses !== undefined && caseSuspicion(state) > clearLevel(state, rules);
}
