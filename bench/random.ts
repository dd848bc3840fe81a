import quantile from '@stdlib/stats-base-dists-beta-quantile';

/** Uniform on [0, 1). */
export type Random = () => number;

/** The same numbers for the same seed: a Weyl sequence through MurmurHash3's finalizer. */
export function seeded(seed: number): Random {
  let state = seed;
  return () => {
    state = (state + 0x9e3779b9) | 0;
    let bits = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  };
}

/** How many of `runs` attempts pass. */
export function binomial(random: Random, runs: number, rate: number): number {
  let passes = 0;
  for (let run = 0; run < runs; run++) if (random() < rate) passes++;
  return passes;
}

export const beta = (random: Random, a: number, b: number): number => quantile(random(), a, b);
