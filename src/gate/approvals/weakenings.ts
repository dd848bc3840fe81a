import type { Baseline, BaselineCounts, Weakening } from '../../core/baseline.ts';
import { getBar } from '../../core/policy.ts';
import { isUnder, meanRate } from '../../core/tally.ts';
import { findCaseWeakenings, findLowerCounts, findWaivers } from './cases.ts';
import { createWeakening, exactPercent, findPolicyWeakenings } from './policy.ts';

/** Both baselines are compared with the later bars, so that raising a bar is no weakening. */
function* findNewlyUnderBar(before: Baseline | undefined, after: Baseline): Generator<Weakening> {
  const { bars } = after.policy;
  const rateOf = (baseline: Baseline | undefined, category?: string) =>
    meanRate(
      Object.values(baseline?.cases ?? {}).filter((entry) => category === undefined || entry.category === category),
    );

  for (const category of [...new Set(Object.values(after.cases).map((entry) => entry.category)), undefined]) {
    const bar = category === undefined ? bars.overall : getBar(bars, category);
    if (bar === undefined) continue;
    const [was, now] = [rateOf(before, category), rateOf(after, category)];
    if (now !== null && isUnder(now, bar) && (was === null || !isUnder(was, bar))) {
      yield createWeakening('under_bar', category ?? 'overall', exactPercent(was ?? undefined), exactPercent(now));
    }
  }
}

function* findHoldoutWeakenings(before: Baseline, after: Baseline): Generator<Weakening> {
  const names = Object.keys(before.holdouts);
  const kept = names.filter((name) => Object.hasOwn(after.holdouts, name));
  if (kept.length < names.length) yield createWeakening('holdouts_removed', 'hold-outs', names.length, kept.length);
  const sum = ({ holdouts }: Baseline, key: keyof BaselineCounts) =>
    kept.reduce((total, name) => total + (holdouts[name]?.[key] ?? 0), 0);
  const pooled = (baseline: Baseline) => ({ passes: sum(baseline, 'passes'), runs: sum(baseline, 'runs'), errors: 0 });
  if (before.scripted === after.scripted) yield* findLowerCounts('hold-outs', pooled(before), pooled(after));
}

export const suiteDeleted = (before: Baseline | undefined): Weakening =>
  createWeakening(
    'suite_deleted',
    'suite',
    before ? `${Object.keys(before.cases).length} cases` : 'a suite',
    undefined,
  );

/** Lists every way in which `after` demands less than `before`. */
export function findWeakenings(before: Baseline | undefined, after: Baseline | undefined): Weakening[] {
  if (!after) return before ? [createWeakening('baseline_deleted', 'baseline', before.overall, undefined)] : [];
  const unmet = [...findNewlyUnderBar(before, after), ...findWaivers(before, after)];
  if (!before) return unmet;
  return [
    ...(after.scripted && !before.scripted ? [createWeakening('became_scripted', 'agents', 'live', 'scripted')] : []),
    ...findPolicyWeakenings(before.policy, after.policy),
    ...findCaseWeakenings(before, after),
    ...findHoldoutWeakenings(before, after),
    ...unmet,
  ];
}
