import type { DriftFinding, History, Night } from '../../../core/history.ts';
import { unpackCounts } from '../../../core/history.ts';
import type { Rules } from '../../../core/policy.ts';
import type { Counts, Tally } from '../../../core/tally.ts';
import { isPassing } from '../../../core/tally.ts';
import type { Pool, WatchedCase } from '../../../gate/drift/pool.ts';
import {
  describePoolSpan,
  fellBelow,
  listNightsUnder,
  listPoolSizes,
  rateBefore,
  rateNow,
  selectPoolableNights,
} from '../../../gate/drift/pool.ts';
import { maxAttempts } from '../../../gate/rule/state.ts';
import type { CountPair } from '../../../stats/p-values.ts';
import { casePValue, countFailures, groupPValue } from '../../../stats/p-values.ts';
import { outOf } from '../../../text/figures.ts';
import { addCounts } from './upkeep.ts';

// These rules compare a case with its own earlier nightly runs. docs/gate.md explains them.

/** Every case is tested every night, over several spans, so a finding needs a p-value this low. */
const beyondNoise = 0.00002;

/** A baseline alone is too small for that. But its luck is drawn only once, so it needs less. */
const beyondBaselineLuck = 0.0007;

/** A span with this p-value or less gets more attempts, until it has `enoughAttempts`. */
const suspicious = 0.05;
const enoughAttempts = 36;

/** Runs that beat the baseline with this p-value or less stand in for it. */
const improved = 0.01;

/** A smaller fall of one case is left to its group. */
const leastFall = 0.2;

const leastReference = 12;

type Tallies = ReadonlyMap<string, Tally>;

interface Fall extends CountPair, Omit<Pool, 'samples'> {
  watched: WatchedCase;
  pValue: number;
  isConfirmed: boolean;
}

/** Finds what a case has shown that it can do. `older` has its nightly runs before the span, newest first. */
function findReference({ baseline }: WatchedCase, older: Counts[]): Counts {
  if (!baseline) return addCounts(older);
  const [best] = (countFailures(baseline) > 0 ? older : [])
    .map((_, index) => addCounts(older.slice(0, index + 1)))
    .filter((streak) => fellBelow({ before: streak, now: baseline }))
    .map((streak) => ({ streak, pValue: groupPValue([{ before: streak, now: baseline }]) }))
    .sort((a, b) => a.pValue - b.pValue);
  return best && best.pValue <= improved ? best.streak : addCounts([baseline, ...older]);
}

/** A run gives more attempts to a case that fails one. That depends only on attempts already made, so all of them count. */
const readAttempts = ({ counts, further }: Night, stamp: string): Counts =>
  addCounts([unpackCounts(counts?.[stamp]), unpackCounts(further?.[stamp])]);

/** Finds the span of the latest runs in which each case has fallen most clearly. Only `poolable` earlier runs may be in it. */
function listFalls(cases: WatchedCase[], tallies: Tallies, { at, nights, poolable }: Past): Fall[] {
  const past = nights.toReversed();
  return cases.flatMap((watched) => {
    const tonight = tallies.get(watched.id);
    if (!tonight || tonight.short || countFailures(tonight) === 0) return [];
    const earlier = past.map((night) => readAttempts(night, watched.stamp));
    const falls = listPoolSizes(poolable).flatMap((size) => {
      const now = addCounts([tonight, ...earlier.slice(0, size - 1)]);
      const before = findReference(watched, earlier.slice(size - 1));
      if (!(rateBefore([{ before, now }]) - rateNow([{ before, now }]) >= leastFall)) return [];
      // A short run of passes may have been luck. So it shows only that the case should pass at all.
      if (before.runs < leastReference && now.passes > 0 && size <= past.length) return [];
      const pValue = casePValue({ before, now });
      const isConfirmed = pValue <= (size > past.length ? beyondBaselineLuck : beyondNoise);
      return { watched, before, now, nights: size, since: past[size - 2]?.at ?? at, pValue, isConfirmed };
    });
    return falls.sort((a, b) => Number(b.isConfirmed) - Number(a.isConfirmed) || a.pValue - b.pValue)[0] ?? [];
  });
}

interface Past {
  at: string;
  nights: Night[];
  poolable: number;
}

/** `recovered` says that something has ended in this run, so that no earlier run describes the agent as it is. */
export const readPast = ({ nights }: History, at: string, baseline: string | null, recovered = false): Past => ({
  at,
  nights: listNightsUnder(nights, baseline),
  poolable: recovered ? 0 : selectPoolableNights(nights, baseline).length,
});

/** Plans the attempts that would confirm a fall. The gate gives none to a case that its baseline does not have as passing. */
export function planFallAttempts(
  cases: WatchedCase[],
  tallies: Tallies,
  past: Past,
  rules: Rules,
): Map<string, number> {
  const wanted = listFalls(cases, tallies, past)
    .filter(({ pValue, isConfirmed, watched }) => !isConfirmed && !watched.holdout && pValue <= suspicious)
    .map(({ watched: { id }, now }) => {
      const room = maxAttempts(rules) - (tallies.get(id)?.runs ?? 0);
      return [id, Math.min(room, enoughAttempts - now.runs)] as const;
    });
  return new Map(wanted.filter(([, count]) => count > 0));
}

/** These findings name hold-outs too, and those must not be shown. */
export function findFalls(cases: WatchedCase[], tallies: Tallies, past: Past): DriftFinding[] {
  return listFalls(cases, tallies, past)
    .filter(({ isConfirmed }) => isConfirmed)
    .map((fall) => {
      const { watched, before, now, since } = fall;
      const { id, stamp } = watched;
      const message =
        `${id} ${isPassing(now) ? 'fails more often' : 'now fails'}: it passed ${outOf(now)} ${describePoolSpan(fall)}, ` +
        `and ${outOf(before)} before that.`;
      return { code: 'flip', subject: id, message, since, cases: [id], stamp, earned: [before.passes, before.runs] };
    });
}
