import { getBar, type Rules } from '../../core/policy.ts';
import type { Cause } from '../../core/report.ts';
import { addTallies, isUnder, noAttempts } from '../../core/tally.ts';
import { sum } from '../../stats/distribution.ts';
import { confidenceInterval } from '../../stats/estimates.ts';
import { type CountPair, groupPValue, pairedOdds } from '../../stats/p-values.ts';
import type { GateInput } from '../decision.ts';
import { computeRates, describeGroup, groupByCategory } from '../groups.ts';
import type { Steps } from '../steps.ts';
import type { TrialSettings } from './case-trials.ts';
import { inPairs, onHead, type Planned, runRound } from './rounds.ts';
import { groupSuspicion } from './screen.ts';
import { type CaseState, countRoom, isOutage, isPassingInBaseline, maxAttempts, type TrialCounts } from './state.ts';
import { thresholds } from './thresholds.ts';

/** A category, or the whole run. */
export interface GroupState {
  name: string;
  bar: number | undefined;
  /** Every case that counts toward the group's rate. */
  cases: CaseState[];
  /** The cases that a trial runs: those that pass in the baseline, the low ones, or both. */
  guarded: CaseState[];
  /** The screen found a fall, and no trial has cleared it. */
  suspect: boolean;
  /** A nightly run has reported its fall. */
  isReported(): boolean;
  /** The group is under its bar, and that is beyond noise. */
  finding?: Cause | 'outage';
}

export function createGroupStates(cases: CaseState[], { rules, blockedBefore, reported }: GateInput): GroupState[] {
  const create = (name: string, members: CaseState[], bar: number | undefined, level: number): GroupState => {
    // A case with a 100% bar gets no further attempts, because each one would be another chance to fail twice.
    const tested = members.filter((state) => state.baseline?.passes && !state.strict && !state.isUnchanged);
    const [high, low] = [tested.filter(isPassingInBaseline), tested.filter((state) => !isPassingInBaseline(state))];
    // The pairs of low cases are mostly noise, and would hide a small fall of the others. So each part is screened by itself.
    const fallen = [
      ...(groupSuspicion(high) >= level ? high : []),
      ...(groupSuspicion(low) >= Math.max(level, thresholds.group.suspicion.low) ? low : []),
    ];
    const guarded = fallen.length > 0 ? fallen : high.length > 0 ? high : low;
    const suspect =
      rules.confirm > 0 &&
      guarded.length > 0 &&
      (bar !== 1 || name === 'overall') &&
      (blockedBefore?.has(name) || fallen.length > 0 || isWipedOut({ name, guarded }));
    return { name, bar, cases: members, guarded, suspect, isReported: () => reported?.has(name) ?? false };
  };
  const { suspicion } = thresholds.group;
  return [
    ...groupByCategory(cases).map(([name, members]) =>
      create(name, members, getBar(rules.bars, name), suspicion.category),
    ),
    create('overall', cases, rules.bars.overall, suspicion.overall),
  ];
}

/** A smaller category too often has no pass by chance. */
const leastWipedOut = 4;

/** Cases that seldom pass raise little suspicion. But a group in which none of them passes has measured nothing yet. */
const isWipedOut = ({ name, guarded }: Pick<GroupState, 'name' | 'guarded'>): boolean =>
  (name === 'overall' || guarded.length >= leastWipedOut) &&
  guarded.every(({ head }) => head.passes === 0) &&
  !guarded.every(({ earlierPasses }) => earlierPasses);

/** A flip that the base shares is decided by itself, and is left out here. */
const isOwnResult = ({ finding, head }: CaseState): boolean =>
  finding !== 'drift' && finding !== 'outage' && !head.short;

export function sumTrials(cases: CaseState[]): TrialCounts {
  const total = (side: 'head' | 'base') => cases.map(({ trial }) => trial[side]).reduce(addTallies, noAttempts);
  const wins = (side: 'head' | 'base') => sum(cases.map(({ trial }) => trial.wins[side]));
  return { head: total('head'), base: total('base'), wins: { head: wins('head'), base: wins('base') } };
}

/** Whether the cases are under the bar or, with no bar, under their own baseline. */
export function isBelowBar(cases: CaseState[], bar: number | undefined): boolean {
  const { rate, baseline } = computeRates(bar === undefined ? cases.filter((each) => each.baseline) : cases);
  return rate !== null && isUnder(rate, bar ?? baseline ?? 0);
}

/** Whether the pairs so far show that the change has taken the group under its bar. */
export function isWorseThanBase(group: GroupState, neededOdds: number): boolean {
  const paired = group.guarded.filter(({ hasBase }) => hasBase);
  const odds = pairedOdds(sumTrials(paired).wins, thresholds.group.leads);
  return odds >= neededOdds && isBelowBar(group.cases.filter(isOwnResult), group.bar);
}

/** Runs one suspect group at a time, the most suspicious first, until the check is red or none is left. */
export function* runGroupTrials(groups: GroupState[], settings: TrialSettings): Steps {
  const suspects = groups.filter(({ suspect }) => suspect);
  for (const group of suspects.sort((a, b) => groupSuspicion(b.guarded) - groupSuspicion(a.guarded))) {
    for (let round = 0; ; round++) {
      // The trials of its cases count too, and may already settle it.
      const members = group.guarded.filter(isOwnResult);
      group.finding ??= confirm(group, members, settings.neededOdds);
      settings.confirmGroups();
      if (group.finding || settings.isBlocked() || round === thresholds.group.rounds) break;
      group.suspect = !isCleared(group, members, round);
      if (!group.suspect) break;
      if (!(yield* runRound(planRound(members, settings.rules), 'trial'))) break;
    }
    // The pairs may run out before they show whose fall it is. It is a fall all the same.
    if (group.suspect && !settings.isBlocked() && hasFallen(group, group.guarded.filter(isOwnResult)))
      group.finding ??= 'unknown';
  }
}

/** Shares a round's pairs evenly, starting with the cases that have had the fewest. */
function planRound(members: CaseState[], rules: Rules): Planned[] {
  const { pairsPerRound } = thresholds.group;
  const room = (state: CaseState) => countRoom(state, rules);
  const next = members.filter((state) => room(state) > 0).sort((a, b) => a.trial.head.runs - b.trial.head.runs);
  const each = Math.min(thresholds.case.pairsPerRound, Math.ceil(pairsPerRound / 2 / next.length));
  return next.slice(0, pairsPerRound).map((state) => inPairs(state, Math.min(each, room(state))));
}

function hasFallen(group: GroupState, members: CaseState[]): boolean {
  const counted = group.cases.filter(isOwnResult);
  const isDown = isBelowBar(counted, group.bar) && isBelowBar(counted, undefined);
  return isDown && fallPValue(group, members) <= thresholds.group.pValue;
}

function confirm(group: GroupState, members: CaseState[], neededOdds: number): GroupState['finding'] {
  if (isWorseThanBase(group, neededOdds)) return 'pr';
  if (!hasFallen(group, members)) return undefined;
  if (!members.every(({ hasBase }) => hasBase)) return 'unknown';
  const { head, base, wins } = sumTrials(members);
  if (pairedOdds(wins, thresholds.group.leads) >= 2) return undefined;
  return isOutage(head, base) ? 'outage' : 'drift';
}

function isCleared(group: GroupState, members: CaseState[], round: number): boolean {
  if (members.length === 0 || isClearlyAboveBar(group)) return true;
  if (round === 0 || isWipedOut(group)) return false;
  if (fallPValue(group, members) <= thresholds.sharedFallPValue) return false;
  const paired = members.every(({ hasBase }) => hasBase);
  if (paired && pairedOdds(sumTrials(members).wins, thresholds.group.leads) <= thresholds.giveUpOdds) return true;
  return groupSuspicion(members) <= 1;
}

/** The screen stops on a run of passes, which flatters the mean of the cases' rates. So their attempts are pooled here. */
function isClearlyAboveBar({ cases, bar }: GroupState): boolean {
  const pooled = cases
    .filter(isOwnResult)
    .map(({ head }) => head)
    .reduce(addTallies, noAttempts);
  return bar !== undefined && confidenceInterval(pooled)[0] >= bar && !isBelowBar(cases.filter(isOwnResult), bar);
}

/** How well chance explains the failures in the trial, going by the baseline. Beside the base, a bad day is allowed for. */
function fallPValue(group: GroupState, members: CaseState[]): number {
  const paired = members.every(({ hasBase }) => hasBase);
  const pairs = members.flatMap(({ baseline, trial, isChanged }) =>
    baseline ? { before: baseline, now: paired && !isChanged ? addTallies(trial.head, trial.base) : trial.head } : [],
  );
  // The trial leaves out some cases for their low baseline. If there are any, the others may only have been luckier.
  const passedBefore = group.cases.some((state) => state.baseline && !isPassingInBaseline(state));
  return groupPValue(pairs, { weigh, oddsRatio: paired ? thresholds.badDay : 1, passedBefore });
}

/** A failure says more in a case that seldom fails. The test stays exact, because the weight ignores when a case failed. */
function weigh({ before, now }: CountPair): number {
  const { rate, weight } = thresholds.group.steady;
  return (before.passes + now.passes) / (before.runs + now.runs) >= rate ? weight : 1;
}

/** A group with no baseline has only its bar. Its attempts double until it is clearly under the bar, or meets it. */
export function* measureAgainstBars(groups: GroupState[], rules: Rules): Steps {
  const cap = Math.min(maxAttempts(rules), Math.max(thresholds.barAttempts, rules.runs + 1));
  const canGrow = ({ strict, isUnchanged }: CaseState) => !strict && !isUnchanged;
  let open = groups.filter(
    ({ name, bar, cases }) =>
      (bar !== 1 || name === 'overall') &&
      cases.some(({ isUnchanged }) => !isUnchanged) &&
      (rules.confirm === 0 || !cases.some((each) => each.baseline)),
  );
  for (let level = rules.runs; open.length > 0; level = Math.min(cap, 2 * level)) {
    const growing = new Set(open.flatMap(({ cases }) => cases.filter((state) => canGrow(state) && !state.head.short)));
    yield* runRound(
      [...growing].map((state) => onHead(state, level - state.head.runs)),
      'screen',
    );
    open = open.filter(
      ({ bar, cases }) => !cases.some(({ head }) => head.short) && isBelowBar(cases.filter(isOwnResult), bar),
    );
    for (const group of open) {
      const [, highest = 1] = describeGroup(group.name, group.cases, group.bar).interval ?? [];
      const clearlyUnder = level > rules.runs && isUnder(highest, group.bar ?? 0);
      const canBeMeasured = rules.confirm === 0 || group.cases.some(canGrow);
      if (clearlyUnder || (level === cap && canBeMeasured)) group.finding = 'unknown';
    }
    open = level === cap ? [] : open.filter(({ finding }) => !finding);
  }
}
