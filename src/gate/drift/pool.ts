import type { DriftFinding, Night } from '../../core/history.ts';
import { type Counts, meanRate } from '../../core/tally.ts';
import { type CountPair, groupPValue } from '../../stats/p-values.ts';
import { percent } from '../../text/figures.ts';
import type { GateCase } from '../decision.ts';

/** At most this many nightly runs are pooled, including this one. */
export const longestPool = 14;

/**
 * This is the p-value that each pool must reach. The pools overlap, so their false alerts add up to far less than six
 * times this.
 */
const beyondNoise = 0.0003;

/**
 * Finds a fall in the tuned cases' rate, in this run or over several, whatever the bars say. The `explained` cases have
 * findings of their own. They are left out so that one problem is not reported twice.
 */
export function findSlide(pools: Pool[], explained: ReadonlySet<string>): DriftFinding[] {
  const tested = pools.map((pool) => {
    const samples = pool.samples.filter(({ id, holdout }) => !holdout && !explained.has(id));
    return { pool, samples, pValue: groupPValue(samples) };
  });
  const [worst] = tested.sort((a, b) => a.pValue - b.pValue);
  if (!worst || worst.pValue > beyondNoise) return [];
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
  /** This changes when the case is edited. */
  identity: string;
  /** This also changes with the baseline's counts, so that only comparable results are pooled. */
  stamp: string;
  /**
   * This is the first round of this run. Later rounds go only to cases that failed an attempt, so they would bias a
   * rate.
   */
  first: Counts;
  /** These are this run's counts for each check, by key. */
  checks?: Record<string, Counts>;
}

/** These are a case's attempts over some nightly runs, and its baseline. */
export interface CaseSample extends CountPair {
  id: string;
  holdout: boolean;
}

/** These are the first rounds of this run and of the runs just before it. */
export interface Pool {
  nights: number;
  since: string;
  samples: CaseSample[];
}

/** A short pool finds a sudden fall, which older runs would hide. A long pool finds a slow fall. */
const sizes = [1, 2, 3, 5, 8, longestPool];

export const rateNow = (samples: CountPair[]): number => meanRate(samples.map(({ now }) => now)) ?? 0;

export const rateBefore = (samples: CountPair[]): number => meanRate(samples.map(({ before }) => before)) ?? 0;

export const fellBelow = ({ before, now }: CountPair): boolean => now.passes * before.runs < before.passes * now.runs;

/** Lists the cases that have both baseline counts and attempts. */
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

/** Lists the latest runs that still have their counts, and that were made under this baseline. */
export function listNightsUnder(past: Night[], baseline: string | null): Night[] {
  const counted = past.filter(({ counts }) => counts);
  return counted.slice(counted.findLastIndex((night) => night.baseline !== baseline) + 1);
}

/** Selects the earlier runs that can be pooled with this one: those since the last recovery. */
export function selectPoolableNights(past: Night[], baseline: string | null): Night[] {
  const nights = listNightsUnder(past, baseline);
  return nights.slice(
    Math.max(
      0,
      nights.findLastIndex(({ recovered }) => recovered),
    ),
  );
}

export const listPoolSizes = (earlierNights: number): number[] => [
  ...new Set(sizes.map((size) => Math.min(size, earlierNights + 1))),
];

/** The shortest pool comes first. */
export function buildPools(cases: WatchedCase[], at: string, earlier: Night[]): Pool[] {
  return listPoolSizes(earlier.length).map((nights) => {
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

export const describePoolSpan = ({ nights }: Pick<Pool, 'nights'>): string =>
  nights === 1 ? 'tonight' : `over the last ${nights} nightly runs`;
