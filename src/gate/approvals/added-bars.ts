import type { Baseline } from '../../core/baseline.ts';
import { type Bars, getBar } from '../../core/policy.ts';
import type { Reason } from '../../core/reason.ts';
import { isUnder, meanRate } from '../../core/tally.ts';

/**
 * Returns the bars that apply to a change. Without a bar, the baseline's rate is the minimum. A new, lower bar needs no
 * approval, so it takes effect only after the merge.
 */
export function chooseBars(bars: Bars, categories: string[], base: Baseline | undefined) {
  const cases = Object.values(base?.cases ?? {});
  const before = base?.policy.bars ?? bars;
  const asksLess = (was: number | undefined, now: number | undefined, rate: number | null) =>
    was === undefined && now !== undefined && rate !== null && isUnder(now, rate);
  const rateOf = (name: string) => meanRate(cases.filter(({ category }) => category === name));

  const names = [...new Set(categories)].sort();
  const waiting = names.filter((name) => asksLess(getBar(before, name), getBar(bars, name), rateOf(name)));
  const overallWaits = asksLess(before.overall, bars.overall, meanRate(cases));
  const subjects = overallWaits ? [...waiting, 'overall'] : waiting;
  if (subjects.length === 0) return { bars, warnings: [] };

  const kept = names.flatMap((name) => {
    const bar = waiting.includes(name) ? undefined : getBar(bars, name);
    return bar === undefined ? [] : [[name, bar] as const];
  });
  const warning: Reason = {
    code: 'added_bar',
    subject: 'bars',
    message: `The baseline was the bar for ${subjects.join(', ')}, and this change sets a bar under it. The new bar applies once it is merged.`,
  };
  return {
    bars: { overall: overallWaits ? undefined : bars.overall, categories: Object.fromEntries(kept) },
    warnings: [warning],
  };
}
