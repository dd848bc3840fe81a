import type { Counts } from '../core/tally.ts';
import { sum } from './distribution.ts';
import { type Beta, countFailures, failureChances, prior } from './p-values.ts';

/** From 1/64 to 64. */
const shapes = Array.from({ length: 25 }, (_, step) => 2 ** (step / 2 - 6));

/** How far, in natural logarithms, a fit may stray from the gate's own prior before the cases must argue for it. */
const leash = 2;

/** The Beta distribution of pass rates that best explains a suite's counts (empirical Bayes), found on a grid. */
export function fitRates(cases: Counts[]): Beta {
  const missesByRuns = new Map<number, number[]>();
  for (const each of cases) {
    const seen = missesByRuns.get(each.runs) ?? new Array<number>(each.runs + 1).fill(0);
    seen[countFailures(each)] = (seen[countFailures(each)] ?? 0) + 1;
    missesByRuns.set(each.runs, seen);
  }
  const fit = (beta: Beta) => {
    const likelihoods = [...missesByRuns].flatMap(([runs, seen]) =>
      failureChances(beta, runs).map((chance, misses) => (seen[misses] ? seen[misses] * Math.log(chance) : 0)),
    );
    const strayed = Math.log(beta.passes / prior.passes) ** 2 + Math.log(beta.misses / prior.misses) ** 2;
    return { beta, score: sum(likelihoods) - strayed / (2 * leash ** 2) };
  };
  const fits = shapes.flatMap((passes) => shapes.map((misses) => fit({ passes, misses })));
  return fits.reduce((best, each) => (each.score > best.score ? each : best)).beta;
}
