import quantile from '@stdlib/stats-base-dists-beta-quantile';
import type { Random } from '../src/gate/simulate.ts';

/** How many of `runs` attempts pass. */
export function binomial(random: Random, runs: number, rate: number): number {
  let passes = 0;
  for (let run = 0; run < runs; run++) if (random() < rate) passes++;
  return passes;
}

export const beta = (random: Random, a: number, b: number): number => quantile(random(), a, b);

export const normal = (random: Random): number =>
  Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
