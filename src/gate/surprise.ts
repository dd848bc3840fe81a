import type { Counts } from './tally.ts';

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

/** The chances of `least` misses, of one more, and so on. */
interface Spread {
  least: number;
  chances: number[];
}

/** Added to a baseline's passes and to its misses. Below 1, since most cases nearly always pass or nearly always miss. */
export const prior: Beta = { passes: 0.25, misses: 0.25 };

/** Far below any threshold. Dropping such tails keeps a sum over 10,000 cases quick. */
const negligible = 1e-18;

const nothing: Spread = { least: 0, chances: [1] };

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
  const total = samples.reduce((sofar, each) => add(sofar, dealt(each), weightOf(each)), nothing);
  return tail(total, sum(samples.map((each) => weightOf(each) * missesOf(each.now))));
}

/** The chance of at least `misses` in all, when each case gets `runs` attempts. */
export function missTail(cases: Beta[], runs: number, misses: number): number {
  const spreads = cases.map((each) => ({ least: 0, chances: missChances(each, runs) }));
  return tail(
    spreads.reduce((sofar, each) => add(sofar, each, 1), nothing),
    misses,
  );
}

/** How many of a case's misses fall now: a hypergeometric. */
function dealt({ before, now }: Sample): Spread {
  const misses = missesOf(before) + missesOf(now);
  return spread(
    Math.max(0, misses - before.runs),
    Math.min(misses, now.runs),
    (k) => ((misses - k) * (now.runs - k)) / ((k + 1) * (before.runs - misses + k + 1)),
  );
}

/** A distribution from the ratio of each chance to the one before it, in logarithms so that nothing overflows. */
function spread(least: number, most: number, ratio: (misses: number) => number): Spread {
  const logs = [0];
  let [log, peak] = [0, 0];
  for (let misses = least; misses < most; misses++) {
    log += Math.log(ratio(misses));
    peak = Math.max(peak, log);
    logs.push(log);
  }
  const weights = logs.map((each) => Math.exp(each - peak));
  const total = sum(weights);
  return { least, chances: weights.map((weight) => weight / total) };
}

/** The distribution of a + weight × b. */
function add(a: Spread, b: Spread, weight: number): Spread {
  const least = a.least + weight * b.least;
  if (b.chances.length === 1) return { least, chances: a.chances };
  const chances = new Array<number>(a.chances.length + weight * (b.chances.length - 1)).fill(0);
  b.chances.forEach((chance, step) => {
    const shift = weight * step;
    for (let k = 0; k < a.chances.length; k++) {
      chances[k + shift] = (chances[k + shift] ?? 0) + chance * (a.chances[k] ?? 0);
    }
  });
  const matters = (chance: number) => chance > negligible;
  const first = chances.findIndex(matters);
  return { least: least + first, chances: chances.slice(first, chances.findLastIndex(matters) + 1) };
}

const tail = ({ least, chances }: Spread, misses: number): number =>
  misses <= least ? 1 : sum(chances.slice(misses - least));

export const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
