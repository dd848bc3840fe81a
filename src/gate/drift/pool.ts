import type { DriftFinding, Night } from '../../core/history.ts';
import { type Counts, meanRate } from '../../core/tally.ts';
import { type CountPair, groupPValue } from '../../stats/p-values.ts';
import { percent } from '../../text/figures.ts';
import type { GateCase } from '../decision.ts';

/** The most nights that are pooled, tonight included. */
export const longestPool = 14;

/** For each pool. Pools overlap, so together they take far less than six times this from the night's allowance. */
const beyondNoise = 0.0003;

/**
 * A fall in the tuned rate, whatever the bars say: tonight's alone, or a slide over several nights.
 * The `explained` cases have findings of their own, and are left out so that one fault is not told twice.
 */
export function findSlide(pools: Pool[], explained: ReadonlySet<string>): DriftFinding[] {
  const tested = pools.map((pool) => {
    const samples = pool.samples.filter(({ id, holdout }) => !holdout && !explained.has(id));
    return { pool, samples, surprise: groupPValue(samples) };
  });
  const [worst] = tested.sort((a, b) => a.surprise - b.surprise);
  if (!worst || worst.surprise > beyondNoise) return [];
  const { pool, samples } = worst;
  const which = explained.size > 0 ? 'The other tuned cases' : 'The tuned cases';
  const message =
    `${which} pass ${percent(rateNow(samples))} ${describePoolSpan(pool)}, against ${percent(rateBefore(samples))} ` +
    'in the baseline: more of a drop than noise explains.';
  const cases = samples.filter(fellBelow).map(({ id }) => id);
  return [{ code: 'overall_drop', subject: 'overall', message, since: pool.since, cases }];
}

export interface WatchedCase extends GateCase {
  holdout: boolean;
  /** Changes when the case is edited. */
  identity: string;
  /** Changes with its baseline counts as well, so that only like is pooled with like. */
  stamp: string;
  /**
   * Tonight's first round. Later rounds go to the cases that missed and end when they pass,
   * so a rate that counted them would be biased.
   */
  first: Counts;
}

/** A case's attempts over some nights, beside its baseline. */
export interface CaseSample extends CountPair {
  id: string;
  holdout: boolean;
}

/** The first rounds of tonight and of the nights just before it. */
export interface Pool {
  nights: number;
  since: string;
  samples: CaseSample[];
}

/** Short pools catch a sudden fall, which older nights would dilute; long ones catch a slow slide. */
const sizes = [1, 2, 3, 5, 8, longestPool];

export const rateNow = (samples: CountPair[]): number => meanRate(samples.map(({ now }) => now)) ?? 0;

export const rateBefore = (samples: CountPair[]): number => meanRate(samples.map(({ before }) => before)) ?? 0;

export const fellBelow = ({ before, now }: CountPair): boolean => now.passes * before.runs < before.passes * now.runs;

/** The cases that have both baseline counts and attempts. */
export function pairWithBaseline(
  cases: WatchedCase[],
  countsOf: (watched: WatchedCase) => Counts | undefined,
): CaseSample[] {
  return cases.flatMap((watched) => {
    const { id, holdout, baseline: before } = watched;
    const now = countsOf(watched);
    return before && now && now.runs > 0 ? [{ id, holdout, before, now }] : [];
  });
}

/** The earlier nights that describe the same agent as tonight: under one baseline, and since the last recovery. */
export function selectPoolableNights(past: Night[], baseline: string | null): Night[] {
  const counted = past.filter(({ counts }) => counts);
  const start = Math.max(
    counted.findLastIndex((night) => night.baseline !== baseline) + 1,
    counted.findLastIndex(({ recovered }) => recovered),
  );
  return counted.slice(start);
}

/** Shortest first. */
export function buildPools(cases: WatchedCase[], at: string, earlier: Night[]): Pool[] {
  const lengths = new Set(sizes.map((size) => Math.min(size, earlier.length + 1)));
  return [...lengths].map((nights) => {
    const pooled = earlier.slice(earlier.length - nights + 1);
    const samples = pairWithBaseline(cases, ({ stamp, first }) =>
      pooled.reduce((sum, { counts }) => {
        const [passes, runs] = counts?.[stamp] ?? [0, 0];
        return { passes: sum.passes + passes, runs: sum.runs + runs };
      }, first),
    );
    return { nights, since: pooled[0]?.at ?? at, samples };
  });
}

export const describePoolSpan = ({ nights }: Pool): string =>
  nights === 1 ? 'tonight' : `over the last ${nights} nights`;
