import type { Counts } from '../core/tally.ts';
import { type Spread, spread, sum, tail, times, total } from './distribution.ts';

/** One case's counts in the baseline, and now. */
export interface Sample {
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

export const missesOf = ({ passes, runs }: Counts): number => runs - passes;

export const expectedRate = ({ passes, runs }: Counts): number =>
  (passes + prior.passes) / (runs + prior.passes + prior.misses);

/** The chances of 0 to `runs` misses at a pass rate drawn from a Beta distribution: a beta-binomial. */
export const missChances = ({ passes, misses }: Beta, runs: number): number[] =>
  spread(0, runs, (k) => ((runs - k) * (misses + k)) / ((k + 1) * (passes + runs - k - 1))).chances;

export const updated = ({ passes, misses }: Beta, counts: Counts): Beta => ({
  passes: passes + counts.passes,
  misses: misses + missesOf(counts),
});

/** The chance that a case which has not changed misses at least this often. */
export const caseSurprise = ({ before, now }: Sample): number =>
  tail({ least: 0, chances: missChances(updated(prior, before), now.runs) }, missesOf(now));

/**
 * The chance of at least this many misses now, were each case's attempts dealt at random between the baseline and now:
 * the exact test of Birch (1964), Fisher's summed over cases. It needs no prior, whose error would add up over cases.
 */
export function groupSurprise(samples: Sample[], weightOf: (sample: Sample) => number = () => 1): number {
  const mixed = samples.filter(
    ({ before, now }) => before.passes + now.passes > 0 && missesOf(before) + missesOf(now) > 0,
  );
  const spreads = mixed.map((each) => times(dealt(each), weightOf(each)));
  return tail(total(spreads), sum(mixed.map((each) => weightOf(each) * missesOf(each.now))));
}

/** The chance of at least `misses` in all, when each case gets `runs` attempts. */
export const missTail = (cases: Beta[], runs: number, misses: number): number =>
  tail(total(cases.map((each) => ({ least: 0, chances: missChances(each, runs) }))), misses);

/** How many of a case's misses fall now: a hypergeometric. */
function dealt({ before, now }: Sample): Spread {
  const misses = missesOf(before) + missesOf(now);
  return spread(
    Math.max(0, misses - before.runs),
    Math.min(misses, now.runs),
    (k) => ((misses - k) * (now.runs - k)) / ((k + 1) * (before.runs - misses + k + 1)),
  );
}
