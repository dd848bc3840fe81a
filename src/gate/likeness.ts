import { missesOf, type Sample } from './surprise.ts';
import { type Counts, isPassing } from './tally.ts';
import { thresholds } from './thresholds.ts';

/**
 * Whether a flipped case's attempts on another harness are like its baseline's or like its failing ones now,
 * by Wald's likelihood ratio between those two rates. Undefined while they could be either.
 */
export function likeness(other: Counts, { before, now }: Sample): keyof Sample | undefined {
  const fit = ({ passes, runs }: Counts) => {
    const rate = (passes + 0.5) / (runs + 1);
    return other.passes * Math.log(rate) + missesOf(other) * Math.log(1 - rate);
  };
  const passing = isPassing(other);
  const lead = passing ? fit(before) - fit(now) : fit(now) - fit(before);
  if (lead < Math.log(thresholds.causeOdds)) return undefined;
  return passing ? 'before' : 'now';
}
