import { meanRate } from '../tally.ts';
import type { Night, Rate } from './history.ts';
import type { WatchedCase } from './pool.ts';

const rounded = (rate: number) => Number(rate.toFixed(4));

/** A rate over only some of the cases would not be comparable with other nights'. */
function rateOf(cases: WatchedCase[], runs: number): Rate | null {
  const rate = meanRate(cases.map(({ first }) => first));
  if (rate === null || cases.some(({ first }) => first.runs < runs)) return null;
  const baseline = meanRate(cases.flatMap((each) => each.baseline ?? []));
  return { cases: cases.length, rate: rounded(rate), baseline: baseline && rounded(baseline) };
}

/** What the history keeps of a night's first round. */
export function figuresOf(cases: WatchedCase[], runs: number): Pick<Night, 'tuned' | 'holdouts' | 'counts'> {
  const tuned = cases.filter(({ holdout }) => !holdout);
  const holdouts = cases.filter(({ holdout }) => holdout);
  const counts = cases.flatMap(({ stamp, first }) => (first.runs < runs ? [] : [[stamp, [first.passes, first.runs]]]));
  return {
    tuned: rateOf(tuned, runs),
    holdouts: rateOf(holdouts, runs),
    counts: counts.length > 0 ? Object.fromEntries(counts) : undefined,
  };
}
