import type { Reason } from '../../../core/reason.ts';
import type { Spend } from '../../../core/spend.ts';
import { readSpend } from '../../../core/spend.ts';
import { meanOfMeans } from '../../../stats/estimates.ts';
import { decimal, formatSpend } from '../../../text/figures.ts';

/** Cost may rise more than tokens, because it also depends on the state of the prompt cache. */
const costLimits = [
  { name: 'tokens', rise: 1.5, back: 1.25 },
  { name: 'cost', rise: 2, back: 1.5 },
] as const;

/**
 * Compares the cost of an attempt with the baseline, with equal weight for each case. `spent` contains each case's
 * first round. One very costly attempt is no rise, so the mean must also be three standard errors above the baseline.
 */
export function compareCost(spent: Spend[][], baseline: Spend): { rise?: Reason; back: boolean } {
  const compared = costLimits.flatMap((limit) => {
    const before = readSpend(baseline, limit.name);
    const { mean: now, variance } = meanOfMeans(spent.map((each) => each.map((one) => readSpend(one, limit.name))));
    const error = Math.sqrt(variance);
    return before && !Number.isNaN(now) ? [{ ...limit, before, now, error }] : [];
  });
  const risen = compared
    .filter(({ before, now, error, rise }) => now >= before * rise && now - 3 * error > before)
    .map(
      ({ before, now, name }) =>
        `${formatSpend(name, now)}, ${decimal(now / before)} times the baseline's ${formatSpend(name, before)}`,
    );
  const message = `An attempt now takes ${risen.join(', and ')}. If that is intended, re-baseline.`;
  return {
    rise: risen.length > 0 ? { code: 'cost_rise', subject: 'overall', message } : undefined,
    back: compared.every(({ before, now, back }) => now < before * back),
  };
}
