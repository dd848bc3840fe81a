import { measuredCheck } from '../../../core/attempt.ts';
import type { BaselineCounts } from '../../../core/baseline.ts';
import type { DriftFinding, History, PackedCounts } from '../../../core/history.ts';
import { unpackCounts } from '../../../core/history.ts';
import type { Counts, Tally } from '../../../core/tally.ts';
import { noAttempts } from '../../../core/tally.ts';
import { isSuperseded } from '../../../gate/drift/incident.ts';
import type { Pool, WatchedCase } from '../../../gate/drift/pool.ts';
import { describePoolSpan, fellBelow, pairWithBaseline, rateBefore, rateNow } from '../../../gate/drift/pool.ts';
import { sum } from '../../../stats/distribution.ts';
import type { CountPair } from '../../../stats/p-values.ts';
import { countFailures, groupPValue } from '../../../stats/p-values.ts';
import { percent } from '../../../text/figures.ts';

/**
 * Chooses the counts that the gap to the hold-outs is measured from. Tuning raises the baseline step by step, so the
 * first counts are kept. New hold-outs reset them, and so does a baseline that is recorded during an incident.
 */
export function chooseOrigin(
  { origin = {}, incident }: History,
  cases: WatchedCase[],
  baseline: string | null,
): PackedCounts {
  const accepted = incident && !incident.closed && isSuperseded(incident, baseline);
  const newHoldouts = cases.some((each) => each.holdout && each.baseline && !origin[each.identity]);
  const kept = accepted || newHoldouts ? {} : origin;
  return Object.fromEntries(
    cases.flatMap(({ identity, baseline: now }) => (now ? [[identity, kept[identity] ?? [now.passes, now.runs]]] : [])),
  );
}

export function attachOrigin(cases: WatchedCase[], origin: PackedCounts): WatchedCase[] {
  return cases.map((each) => {
    return { ...each, baseline: each.baseline && { ...each.baseline, ...unpackCounts(origin[each.identity]) } };
  });
}

/** These two limits are in standard errors. */
const beyondNoise = 3.3;
const withinNoise = 1;

/** A smaller gap may be real in a large suite, but is not worth new hold-outs. */
const leastGap = 0.05;

/** Returns the variance of a case's change in rate if nothing changed. No rate is taken to be exactly 0 or 1. */
function variance({ before, now }: CountPair): number {
  const rate = (before.passes + now.passes + 0.25) / (before.runs + now.runs + 0.5);
  return rate * (1 - rate) * (1 / before.runs + 1 / now.runs);
}

const meanVariance = (samples: CountPair[]) => sum(samples.map(variance)) / samples.length ** 2;

/** Measures how much the gap between the tuned cases and the hold-outs has grown. It is a difference in differences. */
function findWidening(pool: Pool) {
  const tuned = pool.samples.filter(({ holdout }) => !holdout);
  const holdouts = pool.samples.filter(({ holdout }) => holdout);
  if (tuned.length === 0 || holdouts.length === 0) return { pool, tuned, holdouts, by: 0, errors: 0 };
  const by = rateNow(tuned) - rateBefore(tuned) - (rateNow(holdouts) - rateBefore(holdouts));
  return { pool, tuned, holdouts, by, errors: by / Math.sqrt(meanVariance(tuned) + meanVariance(holdouts)) };
}

export const isGapClosed = (tonight: Pool): boolean => findWidening(tonight).errors < withinNoise;

export function findGap(pools: Pool[]): DriftFinding[] {
  const [widest] = pools.map(findWidening).sort((a, b) => b.errors - a.errors);
  if (!widest || widest.errors < beyondNoise) return [];
  const { pool, tuned, holdouts, by } = widest;
  // Tuned cases that only catch up with the hold-outs are no sign of overfitting.
  if (Math.min(by, rateNow(tuned) - rateNow(holdouts)) < leastGap) return [];
  const message =
    `The harness may be overfitted to the tuned cases: ${describePoolSpan(pool)} they pass ${percent(rateNow(tuned))} ` +
    `(before, ${percent(rateBefore(tuned))}) and the hold-outs ${percent(rateNow(holdouts))} ` +
    `(before, ${percent(rateBefore(holdouts))}). Promote some hold-outs with \`passbar holdout promote\` and fix ` +
    'what they show, seal new ones with `passbar holdout seal`, then re-baseline.';
  const cases = holdouts.filter(fellBelow).map(({ id }) => id);
  return [{ code: 'overfitting', subject: 'hold-outs', message, since: pool.since, cases }];
}

/**
 * This p-value is far above the one that raises a finding, so that a finding does not open and close again and again.
 */
const ordinary = 0.2;

/** If the p-value is below this after the gate's attempts, more attempts are unlikely to show a recovery. */
const promising = 0.1;

type Tallies = ReadonlyMap<string, Tally>;

/** A case that was removed, or that has nothing to be compared with, does not keep a finding open. */
function listAffectedCases({ cases: affected, stamp, earned }: DriftFinding, cases: WatchedCase[]): WatchedCase[] {
  const ids = new Set(affected);
  return cases
    .filter(({ id }) => ids.has(id))
    .map((each) =>
      earned && each.stamp === stamp ? { ...each, baseline: { ...unpackCounts(earned), errors: 0 } } : each,
    )
    .filter(({ baseline }) => baseline);
}

const withoutErrors = ({ runs, errors }: BaselineCounts): Counts => ({ passes: runs - errors, runs });

/** Pairs a check that fell with its baseline. A check that the baseline no longer has keeps no finding open. */
function pairCheck(
  { id, baseline, baselineChecks, checks }: WatchedCase,
  key: string,
  tallies: Tallies,
): CountPair | [] {
  const [before, now] =
    key === measuredCheck.key
      ? [baseline && withoutErrors(baseline), withoutErrors(tallies.get(id) ?? noAttempts)]
      : [baselineChecks?.[key], checks?.[key] ?? noAttempts];
  return before ? { before, now } : [];
}

/** Returns the lowest p-value of the finding's cases together, and of each of its checks. */
function computePValue(finding: DriftFinding, cases: WatchedCase[], tallies: Tallies): number {
  const checks = cases.flatMap((each) => (finding.checks ?? []).flatMap((key) => pairCheck(each, key, tallies)));
  const tests = [pairWithBaseline(cases, ({ id }) => tallies.get(id)), ...checks.map((pair) => [pair])];
  // Chance can explain a few failed attempts of a low case, but nothing has recovered that never passes.
  const neverPasses = (pairs: CountPair[]) => rateBefore(pairs) > 0 && rateNow(pairs) === 0;
  return Math.min(...tests.map((pairs) => (neverPasses(pairs) ? 0 : groupPValue(pairs))));
}

const countMissing = (wanted: number, made: Counts | undefined) => Math.max(0, wanted - (made?.runs ?? 0));

/**
 * Plans the attempts that would show whether open findings have ended. A first round is too small for that, so cases
 * that seem to have recovered get as many attempts as a baseline takes.
 */
export function planRecoveryAttempts(
  open: DriftFinding[],
  cases: WatchedCase[],
  tallies: Tallies,
  runs: number,
): Map<string, number> {
  const wanted = open
    .map((finding) => ({ finding, own: listAffectedCases(finding, cases) }))
    .filter(
      ({ finding, own }) =>
        own.every(({ id }) => !tallies.get(id)?.short) && computePValue(finding, own, tallies) >= promising,
    )
    .flatMap(({ own }) => own.map(({ id }) => [id, countMissing(runs, tallies.get(id))] as const));
  return new Map(wanted.filter(([, count]) => count > 0));
}

export function hasRecovered(finding: DriftFinding, cases: WatchedCase[], tallies: Tallies, runs: number): boolean {
  const own = listAffectedCases(finding, cases);
  // Under a bar of 100%, a failed attempt counts even if noise would explain it.
  const failed =
    finding.code === 'reproduced_miss' && own.some(({ id }) => countFailures(tallies.get(id) ?? noAttempts) > 0);
  return (
    !failed &&
    own.every(({ id }) => countMissing(runs, tallies.get(id)) === 0) &&
    computePValue(finding, own, tallies) >= ordinary
  );
}
