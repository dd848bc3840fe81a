import type { Rules } from '../../core/policy.ts';
import { addTallies, isPassing, isUnder } from '../../core/tally.ts';
import { sum } from '../../stats/distribution.ts';
import { casePValue, countFailures, groupPValue, meanOf, pairedOdds, prior, updateBeta } from '../../stats/p-values.ts';
import type { GateCase } from '../decision.ts';
import type { Steps } from '../steps.ts';
import { inPairs, onBase, type Planned, runRound } from './rounds.ts';
import { caseSuspicion, clearLevel } from './screen.ts';
import type { Guard } from './state.ts';
import {
  type CaseState,
  countRoom,
  failedTwice,
  findBlockingGuard,
  isAboutErrors,
  isFlip,
  isOutage,
  isPassingInBaseline,
  maxAttempts,
} from './state.ts';
import { thresholds } from './thresholds.ts';

/** What the trials of one run have in common. */
export interface TrialSettings {
  rules: Rules;
  /** The odds against the change that the first block needs. */
  neededOdds: number;
  /** The p-value against the baseline that confirms the fall of one case. */
  pValue: number;
  /** The pairs of the suspect cases may confirm their group before they confirm any one case. */
  confirmGroups(): void;
  /** Whether the check is already red. */
  isBlocked(): boolean;
}

/** A flaky case can score too high in the baseline by chance, and later look like a flip. So more flaky cases make the test stricter. */
export function flipPValue(cases: GateCase[]): number {
  const rates = cases.flatMap(({ baseline }) => (baseline ? meanOf(updateBeta(prior, baseline)) : []));
  return thresholds.case.pValue / (1 + sum(rates.map((rate) => (4 * rate * (1 - rate)) ** 2)));
}

export const planPairs = (suspects: Guard[], rules: Rules): Planned[] =>
  suspects.map((guard) => inPairs(guard, Math.min(countRoom(guard, rules), thresholds.case.pairsPerRound)));

/** Runs each suspect in rounds, beside the base where that is possible, until it is settled. */
export function* runCaseTrials(suspects: Guard[], settings: TrialSettings): Steps {
  const { rules } = settings;
  const outOfAttempts: Guard[] = [];
  for (let open = suspects; open.length > 0; ) {
    outOfAttempts.push(...open.filter((guard) => countRoom(guard, rules) <= 0));
    open = open.filter((guard) => countRoom(guard, rules) > 0);
    yield* runRound(planPairs(open, rules), 'trial');
    confirmGuards(open, settings);
    // One confirmed case lowers the odds that the others need.
    if (settings.isBlocked()) confirmGuards(open, settings);
    open = open.filter(
      (guard) => !guard.finding && !guard.head.short && !findBlockingGuard(guard.of, rules) && !isCleared(guard, rules),
    );
  }
  yield* settleByBaseline(outOfAttempts, settings);
}

function confirmGuards(open: Guard[], settings: TrialSettings): void {
  settings.confirmGroups();
  const odds = settings.isBlocked() ? thresholds.oddsOnceBlocked : settings.neededOdds;
  for (const guard of open) guard.finding ??= confirm(guard, odds, settings.pValue * thresholds.case.earlyShare);
}

const oddsAgainstChange = ({ trial }: Guard) => pairedOdds(trial.wins, thresholds.case.leads);

function confirm(guard: Guard, neededOdds: number, pValue: number): Guard['finding'] {
  if (!guard.hasBase) return fallPValue(guard) <= pValue ? findingAlone(guard) : undefined;
  const odds = oddsAgainstChange(guard);
  if (odds >= neededOdds && !isStillGood(guard)) return 'pr';
  const failsOnBoth = !isPassing(guard.head) && !isPassing(guard.base);
  return odds < 2 && failsOnBoth && sharedFallPValue(guard) <= pValue ? sharedFinding(guard) : undefined;
}

/** A case may be a little worse than before, if its bar allows that. */
const isStillGood = ({ head, of: { bar } }: Guard): boolean =>
  bar !== undefined && !isUnder(head.passes / head.runs, Math.max(bar, thresholds.case.stillGood.rate));

/** Only the base could show that the change is to blame for errors of the API or the judge. */
const findingAlone = (guard: Guard) => (isAboutErrors(guard) && guard.failsAlone ? 'outage' : 'unknown');

const sharedFinding = ({ head, base }: Guard) => (isOutage(head, base) ? 'outage' : 'drift');

function isCleared(guard: Guard, rules: Rules): boolean {
  const { head, base, hasBase, earlierPasses, of } = guard;
  if (of.head.short && !hasBase) return true;
  if (isStillGood(guard) && head.passes - countFailures(head) >= thresholds.case.stillGood.lead) return true;
  const unsuspicious = caseSuspicion(guard) <= (earlierPasses ? clearLevel(guard, rules) : thresholds.case.low.cleared);
  if (!hasBase) return isPassingInBaseline(guard) ? unsuspicious : head.passes > 0 || !couldFall(guard, rules);
  // A small baseline explains many failed attempts, but a case that has never passed is not cleared for that.
  if (isPassingInBaseline(guard) && head.passes === 0) return false;
  if (sharedFallPValue(guard) <= thresholds.sharedFallPValue) return false;
  if (!earlierPasses && head.passes === 0) return base.passes === 0 && base.runs >= 2 * thresholds.baseAttempts;
  const giveUpOdds = of.blockedBefore ? thresholds.giveUpOddsAfterBlock : thresholds.giveUpOdds;
  return unsuspicious || oddsAgainstChange(guard) <= giveUpOdds;
}

/** Whether failing every attempt that is left would be beyond chance, going by the baseline alone. */
const couldFall = ({ baseline }: Guard, rules: Rules): boolean =>
  !!baseline &&
  casePValue({ before: baseline, now: { passes: 0, runs: maxAttempts(rules) } }) <= thresholds.case.pValue;

/** How well chance explains the head's failures, going by the baseline alone. */
function fallPValue(guard: Guard): number {
  const { baseline, head } = guard;
  return baseline?.passes && !isStillGood(guard) ? casePValue({ before: baseline, now: head }) : 1;
}

/** How well a bad day explains the failures of both sides together. */
function sharedFallPValue({ baseline, head, base }: Guard): number {
  const now = addTallies(head, base);
  return baseline?.passes && !isPassing(now) ? casePValue({ before: baseline, now }, thresholds.badDay) : 1;
}

/** When `confirm` allows too few pairs to decide, the baseline decides. The base then only names the cause. */
function* settleByBaseline(guards: Guard[], { rules, pValue }: TrialSettings): Steps {
  const isCertain = ({ head, earlierPasses, of }: Guard) =>
    (rules.confirm === 0 || head.passes === 0) && (earlierPasses !== undefined || of.strict);
  // Beside a base, a case that still passes most of its attempts is left to the pairs.
  const hasFallen = (guard: Guard) =>
    isCertain(guard) || (!(guard.hasBase && isPassing(guard.head)) && fallPValue(guard) <= pValue);
  const open = guards.filter(({ of }) => !findBlockingGuard(of, rules));
  const fallen = open.filter(hasFallen);
  for (const guard of open) guard.finding = 'unresolved';
  yield* completeBaseAttempts(fallen, thresholds.baseAttempts);
  for (const guard of fallen) {
    const { base, hasBase } = guard;
    if (hasBase && countFailures(base) <= base.runs / 5) guard.finding = 'pr';
    else if (!guard.baseline?.passes) guard.finding = undefined;
    else if (!hasBase) guard.finding = findingAlone(guard);
    else if (neverPassesBesideBase(guard)) guard.finding = 'pr';
    else if (isPassing(base)) guard.finding = 'unknown';
    else if (sharedFallPValue(guard) <= pValue || (isCertain(guard) && base.passes <= base.runs / 5))
      guard.finding = sharedFinding(guard);
    else guard.finding = 'unknown';
  }
  for (const guard of open) if (guard.finding === 'unresolved' && neverPassesBesideBase(guard)) guard.finding = 'pr';
}

/** A low guard may run out of pairs although the head never passes. All the attempts of both sides then decide. */
const neverPassesBesideBase = ({ head, base, hasBase }: Guard): boolean =>
  hasBase && head.passes === 0 && groupPValue([{ before: base, now: head }]) <= thresholds.falseBlocks;

const completeBaseAttempts = (guards: Guard[], total: number): Steps<boolean> =>
  runRound(
    guards.map((guard) => onBase(guard, guard.hasBase ? total - guard.of.asked.base : 0)),
    'screen',
  );

/** Two failed attempts break a 100% bar only if the base has none. So the base goes on, until it fails or has had a whole trial. */
export function* tryCleanBases(cases: CaseState[], { rules, isBlocked }: TrialSettings): Steps {
  const isOpen = (state: CaseState) => failedTwice(state) && !isFlip(state) && countFailures(state.base) === 0;
  const most = Math.max(thresholds.baseAttempts, isBlocked() || rules.confirm === 0 ? 0 : maxAttempts(rules));
  for (let total = 0; total < most; ) {
    total = Math.min(most, total + 2 * thresholds.case.pairsPerRound);
    yield* completeBaseAttempts(cases.filter(isOpen), total);
  }
}
