import quantile from '@stdlib/stats-base-dists-beta-quantile';
import type { Counts } from './tally.ts';

/** The exact 95% interval for a pass rate, of Clopper and Pearson (1934). The counts need not be whole. */
export function interval({ passes, runs }: Counts): [number, number] {
  const misses = runs - passes;
  return [passes > 0 ? quantile(0.025, passes, misses + 1) : 0, misses > 0 ? quantile(0.975, passes + 1, misses) : 1];
}
