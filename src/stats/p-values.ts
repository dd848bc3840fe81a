import type { Counts } from '../core/tally.ts';
import {
  addDistributions,
  buildDistribution,
  type Distribution,
  scaleDistribution,
  sum,
  upperTail,
} from './distribution.ts';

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

export const expectedRate = ({ passes, runs }: Counts): number =>
  (passes + prior.passes) / (runs + prior.passes + prior.misses);

/** The chances of 0 to `runs` misses at a pass rate drawn from a Beta distribution: a beta-binomial. */
export const failureChances = ({ passes, misses }: Beta, runs: number): number[] =>
  buildDistribution(0, runs, (k) => ((runs - k) * (misses + k)) / ((k + 1) * (passes + runs - k - 1))).chances;

export const updateBeta = ({ passes, misses }: Beta, counts: Counts): Beta => ({
  passes: passes + counts.passes,
  misses: misses + countFailures(counts),
});

/** The chance that a case which has not changed misses at least this often. */
export const casePValue = ({ before, now }: CountPair): number =>
  upperTail({ least: 0, chances: failureChances(updateBeta(prior, before), now.runs) }, countFailures(now));

/**
 * The chance of at least this many misses now, were each case's attempts dealt at random between the baseline and now:
 * the exact test of Birch (1964), Fisher's summed over cases. It needs no prior, whose error would add up over cases.
 */
export function groupPValue(samples: CountPair[], weightOf: (sample: CountPair) => number = () => 1): number {
  const mixed = samples.filter(
    ({ before, now }) => before.passes + now.passes > 0 && countFailures(before) + countFailures(now) > 0,
  );
  const spreads = mixed.map((each) => scaleDistribution(dealt(each), weightOf(each)));
  return upperTail(addDistributions(spreads), sum(mixed.map((each) => weightOf(each) * countFailures(each.now))));
}

/** The chance of at least `misses` in all, when each case gets `runs` attempts. */
export const failureTail = (cases: Beta[], runs: number, misses: number): number =>
  upperTail(addDistributions(cases.map((each) => ({ least: 0, chances: failureChances(each, runs) }))), misses);

/** How many of a case's misses fall now: a hypergeometric. */
function dealt({ before, now }: CountPair): Distribution {
  const misses = countFailures(before) + countFailures(now);
  return buildDistribution(
    Math.max(0, misses - before.runs),
    Math.min(misses, now.runs),
    (k) => ((misses - k) * (now.runs - k)) / ((k + 1) * (before.runs - misses + k + 1)),
  );
}
