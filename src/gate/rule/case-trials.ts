import type { Rules } from '../../core/policy.ts';
import { addTallies, isPassing, isUnder } from '../../core/tally.ts';
import { sum } from '../../stats/distribution.ts';
import { casePValue, countFailures, meanOf, pairedOdds, prior, updateBeta } from '../../stats/p-values.ts';
import type { GateCase } from '../decision.ts';
import type { Steps } from '../steps.ts';
import { caseSuspicion, clearLevel } from './screen.ts';
import { type CaseState, inPairs, isOutage, isPassingInBaseline, maxAttempts, onBase, runRound } from './state.ts';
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

/** Runs each suspect in rounds, beside the base where that is possible, until it is settled. */
export function* runCaseTrials(suspects: CaseState[], settings: TrialSettings): Steps {
  const room = ({ head }: CaseState) => maxAttempts(settings.rules) - head.runs;
  const outOfAttempts: CaseState[] = [];
  for (let open = suspects; open.length > 0; ) {
    outOfAttempts.push(...open.filter((state) => room(state) <= 0));
    open = open.filter((state) => room(state) > 0);
    const planned = open.map((state) => inPairs(state, Math.min(room(state), thresholds.case.pairsPerRound)));
    yield* runRound(planned, 'trial');
    confirmCases(open, settings);
    // One confirmed case lowers the odds that the others need.
    if (settings.isBlocked()) confirmCases(open, settings);
    open = open.filter((state) => !state.finding && !state.head.short && !isCleared(state, settings.rules));
  }
  yield* settleByBaseline(outOfAttempts, settings);
}

function confirmCases(open: CaseState[], settings: TrialSettings): void {
  settings.confirmGroups();
  const odds = settings.isBlocked() ? thresholds.oddsOnceBlocked : settings.neededOdds;
  for (const state of open) state.finding ??= confirm(state, odds, settings.pValue * thresholds.case.earlyShare);
}

const oddsAgainstChange = ({ trial }: CaseState) => pairedOdds(trial.wins, thresholds.case.leads);

function confirm(state: CaseState, neededOdds: number, pValue: number): CaseState['finding'] {
  if (!state.hasBase) return fallPValue(state) <= pValue ? 'unknown' : undefined;
  const odds = oddsAgainstChange(state);
  if (odds >= neededOdds && !isStillGood(state)) return 'pr';
  return odds < 2 && sharedFallPValue(state) <= pValue ? sharedFinding(state) : undefined;
}

/** A case may be a little worse than the base, if its bar allows that. The baseline alone can only show a case that fails. */
function isStillGood({ head, bar, hasBase }: CaseState): boolean {
  if (!hasBase) return isPassing(head);
  return bar !== undefined && !isUnder(head.passes / head.runs, Math.max(bar, thresholds.case.stillGood.rate));
}

const sharedFinding = ({ head, base }: CaseState) => (isOutage(head, base) ? 'outage' : 'drift');

function isCleared(state: CaseState, rules: Rules): boolean {
  if (isStillGood(state) && state.head.passes - countFailures(state.head) >= thresholds.case.stillGood.lead)
    return true;
  const unsuspicious = caseSuspicion(state) <= clearLevel(state, rules);
  if (!state.hasBase) return unsuspicious || !isPassingInBaseline(state);
  // A small baseline explains many failed attempts, but a case that has never passed is not cleared for that.
  if (isPassingInBaseline(state) && state.head.passes === 0) return false;
  if (sharedFallPValue(state) <= thresholds.sharedFallPValue) return false;
  const giveUpOdds = state.blockedBefore ? thresholds.giveUpOddsAfterBlock : thresholds.giveUpOdds;
  return unsuspicious || oddsAgainstChange(state) <= giveUpOdds;
}

/** How well chance explains the head's failures, going by the baseline alone. A case that still passes has not flipped. */
function fallPValue({ baseline, head }: CaseState): number {
  return baseline && isPassing(baseline) && !isPassing(head) ? casePValue({ before: baseline, now: head }) : 1;
}

/** How well a bad day explains the failures of both sides together. */
function sharedFallPValue({ baseline, head, base }: CaseState): number {
  if (!baseline || !isPassing(baseline) || isPassing(head) || isPassing(base)) return 1;
  return casePValue({ before: baseline, now: addTallies(head, base) }, thresholds.badDay);
}

/** When `confirm` allows too few pairs to decide, the baseline decides. The base then only names the cause. */
function* settleByBaseline(cases: CaseState[], { rules, pValue }: TrialSettings): Steps {
  const hasFallen = (state: CaseState) => rules.confirm === 0 || state.head.passes === 0 || fallPValue(state) <= pValue;
  const fallen = cases.filter(hasFallen);
  for (const state of cases) state.finding = 'unresolved';
  yield* completeBaseAttempts(fallen);
  for (const state of fallen) {
    const { base, head, hasBase } = state;
    const isCertain = rules.confirm === 0 || head.passes === 0;
    if (hasBase && countFailures(base) <= base.runs / 5) state.finding = 'pr';
    else if (!isPassingInBaseline(state)) state.finding = undefined;
    else if (!hasBase) state.finding = 'unknown';
    else if (sharedFallPValue(state) <= pValue || (isCertain && base.passes <= base.runs / 5))
      state.finding = sharedFinding(state);
    else if (isCertain || base.runs <= thresholds.baseAttempts) state.finding = 'unknown';
  }
}

/** Gives each case enough attempts on the base to say whether it fails there too. */
export const completeBaseAttempts = (cases: CaseState[]): Steps<boolean> =>
  runRound(
    cases.map((state) => onBase(state, state.hasBase ? thresholds.baseAttempts - state.base.runs : 0)),
    'screen',
  );
