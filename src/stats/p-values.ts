import type { Counts } from '../core/tally.ts';
import { isPassing } from '../core/tally.ts';
import type { Distribution } from './distribution.ts';
import { addDistributions, buildDistribution, scaleDistribution, sum, upperTail } from './distribution.ts';

/** One case's counts in the baseline, and now. */
export interface CountPair {
  before: Counts;
  now: Counts;
}

/** A belief about a pass rate, as the passes and misses that it is worth. */
export interface Beta {
  passes: number;
  misses: number;
}

/** Added to a baseline's passes and to its misses. Below 1, since most cases nearly always pass or nearly always miss. */
export const prior: Beta = { passes: 0.25, misses: 0.25 };

export const countFailures = ({ passes, runs }: Counts): number => runs - passes;

export const meanOf = ({ passes, misses }: Beta): number => passes / (passes + misses);

/** The chances of 0 to `runs` misses at a pass rate drawn from a Beta distribution: a beta-binomial. */
export const failureChances = ({ passes, misses }: Beta, runs: number): number[] =>
  buildDistribution(0, runs, (k) => ((runs - k) * (misses + k)) / ((k + 1) * (passes + runs - k - 1))).chances;

export const updateBeta = ({ passes, misses }: Beta, counts: Counts): Beta => ({
  passes: passes + counts.passes,
  misses: misses + countFailures(counts),
});

/** The chance of at least this many failures, if the case's odds of failing are `oddsRatio` times what they were. */
export function casePValue({ before, now }: CountPair, oddsRatio = 1): number {
  const { passes, misses } = updateBeta(prior, before);
  const belief = { passes: passes / oddsRatio, misses };
  return upperTail({ least: 0, chances: failureChances(belief, now.runs) }, countFailures(now));
}

interface GroupTest {
  /** How many times a failure of this case counts. */
  weigh?(pair: CountPair): number;
  /** How many times as high the odds of failing may be now, with nothing wrong. */
  oddsRatio?: number;
  /** The cases were picked because they pass in the baseline, or passed at all. That favours lucky baselines, and the test allows for it. */
  passedBefore?: boolean;
}

/**
 * The chance of at least this many failures now, if each case's failures fell at random on the baseline and on now. This is
 * the exact test of Birch (1964): Fisher's test, summed over cases. It needs no prior, whose error would add up over cases.
 */
export function groupPValue(pairs: CountPair[], { weigh = () => 1, ...test }: GroupTest = {}): number {
  const mixed = pairs.filter(
    ({ before, now }) => before.passes + now.passes > 0 && countFailures(before) + countFailures(now) > 0,
  );
  const distributions = mixed.map((each) => scaleDistribution(distributeFailures(each, test), weigh(each)));
  return upperTail(addDistributions(distributions), sum(mixed.map((each) => weigh(each) * countFailures(each.now))));
}

/** The chance of at least `misses` in all, when each case gets `runs` attempts. */
export const failureTail = (cases: Beta[], runs: number, misses: number): number =>
  upperTail(addDistributions(cases.map((each) => ({ least: 0, chances: failureChances(each, runs) }))), misses);

/** How many of a case's failures fall on now: Fisher's noncentral hypergeometric distribution. */
function distributeFailures({ before, now }: CountPair, { oddsRatio = 1, passedBefore }: GroupTest): Distribution {
  const misses = countFailures(before) + countFailures(now);
  const mostBefore = !passedBefore ? before.runs : isPassing(before) ? Math.ceil(before.runs / 2) - 1 : before.runs - 1;
  return buildDistribution(
    Math.max(0, misses - mostBefore),
    Math.min(misses, now.runs),
    (k) => (oddsRatio * (misses - k) * (now.runs - k)) / ((k + 1) * (before.runs - misses + k + 1)),
  );
}

export const logLikelihood = (counts: Counts, rate: number): number =>
  counts.passes * Math.log(rate) + countFailures(counts) * Math.log(1 - rate);

/**
 * The odds that the base wins more than half of the pairs that only one side passes. They are the winnings of betting on
 * the base, averaged over bets of several sizes. If the two sides are equal, the bet is fair, so the odds reach x in at
 * most 1 of x runs, however often they are looked at (Ville's inequality).
 */
export const pairedOdds = (wins: { head: number; base: number }, leads: number[]): number =>
  sum(leads.map((lead) => Math.exp(wins.base * Math.log1p(lead) + wins.head * Math.log1p(-lead)))) / leads.length;
