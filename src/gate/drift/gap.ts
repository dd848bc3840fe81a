import { percent } from '../../report/figures.ts';
import { sum } from '../spread.ts';
import type { Sample } from '../surprise.ts';
import type { Finding } from './finding.ts';
import { fellBelow, type Pool, rateBefore, rateNow, spanOf } from './pool.ts';

/** In standard errors. */
const beyondNoise = 3.3;
const withinNoise = 1;

/** A smaller gap may be real in a large suite, but is not worth new hold-outs. */
const leastGap = 0.05;

/** The variance of a case's change in rate, if nothing changed. No rate is taken to be exactly 0 or 1. */
function variance({ before, now }: Sample): number {
  const rate = (before.passes + now.passes + 0.25) / (before.runs + now.runs + 0.5);
  return rate * (1 - rate) * (1 / before.runs + 1 / now.runs);
}

const meanVariance = (samples: Sample[]) => sum(samples.map(variance)) / samples.length ** 2;

/** How much further the tuned rate stands above the hold-outs' than it did before: a difference in differences. */
function widening(pool: Pool) {
  const tuned = pool.samples.filter(({ holdout }) => !holdout);
  const holdouts = pool.samples.filter(({ holdout }) => holdout);
  if (tuned.length === 0 || holdouts.length === 0) return { pool, tuned, holdouts, by: 0, errors: 0 };
  const by = rateNow(tuned) - rateBefore(tuned) - (rateNow(holdouts) - rateBefore(holdouts));
  return { pool, tuned, holdouts, by, errors: by / Math.sqrt(meanVariance(tuned) + meanVariance(holdouts)) };
}

export const gapIsBack = (tonight: Pool): boolean => widening(tonight).errors < withinNoise;

export function findGap(pools: Pool[]): Finding[] {
  const [widest] = pools.map(widening).sort((a, b) => b.errors - a.errors);
  if (!widest || widest.errors < beyondNoise) return [];
  const { pool, tuned, holdouts, by } = widest;
  // Tuned cases that only catch up with the hold-outs are no sign of overfitting.
  if (Math.min(by, rateNow(tuned) - rateNow(holdouts)) < leastGap) return [];
  const message =
    `The harness may be overfitted to the tuned cases: ${spanOf(pool)} they pass ${percent(rateNow(tuned))} ` +
    `(before, ${percent(rateBefore(tuned))}) and the hold-outs ${percent(rateNow(holdouts))} ` +
    `(before, ${percent(rateBefore(holdouts))}). Promote some hold-outs with \`passbar holdout promote\` and fix ` +
    'what they show, seal new ones with `passbar holdout seal`, then re-baseline.';
  const cases = holdouts.filter(fellBelow).map(({ id }) => id);
  return [{ code: 'overfitting', subject: 'hold-outs', message, since: pool.since, cases }];
}
