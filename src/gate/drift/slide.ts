import { percent } from '../../report/figures.ts';
import { groupSurprise } from '../surprise.ts';
import type { Finding } from './finding.ts';
import { fellBelow, type Pool, rateBefore, rateNow, spanOf } from './pool.ts';

/** For each pool. Pools overlap, so together they take far less than six times this from the night's allowance. */
const beyondNoise = 0.0003;

/**
 * A fall in the tuned rate, whatever the bars say: tonight's alone, or a slide over several nights.
 * The `explained` cases have findings of their own, and are left out so that one fault is not told twice.
 */
export function findSlide(pools: Pool[], explained: ReadonlySet<string>): Finding[] {
  const tested = pools.map((pool) => {
    const samples = pool.samples.filter(({ id, holdout }) => !holdout && !explained.has(id));
    return { pool, samples, surprise: groupSurprise(samples) };
  });
  const [worst] = tested.sort((a, b) => a.surprise - b.surprise);
  if (!worst || worst.surprise > beyondNoise) return [];
  const { pool, samples } = worst;
  const which = explained.size > 0 ? 'The other tuned cases' : 'The tuned cases';
  const message =
    `${which} pass ${percent(rateNow(samples))} ${spanOf(pool)}, against ${percent(rateBefore(samples))} ` +
    'in the baseline: more of a drop than noise explains.';
  const cases = samples.filter(fellBelow).map(({ id }) => id);
  return [{ code: 'overall_drop', subject: 'overall', message, since: pool.since, cases }];
}
