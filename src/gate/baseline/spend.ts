import type { Attempt, AttemptSpend } from '../../core/attempt.ts';
import type { Baseline, Weakening } from '../../core/baseline.ts';
import type { Rules } from '../../core/policy.ts';
import { meanSpend } from '../../stats/estimates.ts';
import { createWeakening } from '../approvals/policy.ts';
import { limitNames, measures } from '../rule/spend.ts';
import { thresholds } from '../rule/thresholds.ts';

/**
 * Returns the spend to store on a case's line. A figure that has hardly moved keeps its old value, so that a recording
 * changes only the lines that matter, and two branches seldom change the same one.
 */
export function recordSpend(attempts: Attempt[], old: AttemptSpend | undefined): AttemptSpend | undefined {
  const now = meanSpend([attempts.filter(({ outcome }) => outcome !== 'error')]);
  if (!now) return old;
  const settle = (value: number, before: number | null | undefined, share: number, least = 0) =>
    before != null && Math.abs(value - before) <= Math.max(least, before * share)
      ? before
      : Number(value.toPrecision(3));
  return {
    tokens: Math.round(settle(now.tokens, old?.tokens, 0.1)),
    usd: now.usd === null ? null : settle(now.usd, old?.usd, 0.1),
    duration_ms: Math.round(settle(now.duration_ms, old?.duration_ms, 0.25, thresholds.spend.leastMs)),
  };
}

/**
 * The first release stored only the mean of all cases, with the judge included. It can stand in for each case when
 * there is no judge and every case runs.
 */
export function findSuiteSpend(baseline: Baseline | undefined, selected: Set<string>): AttemptSpend | undefined {
  if (!baseline || baseline.policy.judge) return undefined;
  return Object.keys(baseline.cases).every((id) => selected.has(id)) ? baseline.per_attempt : undefined;
}

/** A check looks for a rise only where the baseline suggests one, so recording a rise past a limit needs an approval. */
export function* findHigherSpend(
  id: string,
  [was, now]: (AttemptSpend | undefined)[],
  rules: Rules,
): Generator<Weakening> {
  for (const name of limitNames) {
    const { key, format } = measures[name];
    const [limit, before, after] = [rules.limits[name], was?.[key], now?.[key]];
    if (limit === undefined || before == null || after == null || after <= before * limit) continue;
    if (name !== 'latency' || after - before > thresholds.spend.leastMs)
      yield createWeakening('higher_spend', id, format(before), format(after));
  }
}
