import type { Rules } from '../../../core/policy.ts';
import type { Reason } from '../../../core/reason.ts';
import type { Spender } from '../../../gate/rule/spend.ts';
import { compareSpend, describeRise, isOver } from '../../../gate/rule/spend.ts';

/** Cost may rise more than tokens, because it also depends on the state of the prompt cache. */
const usualLimits = [
  ['tokens', 1.5],
  ['cost', 2],
] as const;

/**
 * Compares each case's cost with its baseline. A lower limit of the suite counts, so that a rise which blocks pull requests is
 * reported. A rise has ended once it is half way back.
 */
export function compareCost(cases: Spender[], { limits }: Rules): { rise?: Reason; back: boolean } {
  const compared = usualLimits.flatMap(([name, usual]) => {
    const comparison = compareSpend(cases, name, 'baseline');
    return comparison?.before ? { name, comparison, limit: Math.min(usual, limits[name] ?? usual) } : [];
  });
  const risen = compared
    .filter(({ comparison, name, limit }) => isOver(comparison, name, limit))
    .map(({ comparison, name }) => describeRise(comparison, name));
  const message = `${risen.join(' ')} If that is intended, re-baseline.`;
  return {
    rise: risen.length > 0 ? { code: 'cost_rise', subject: 'overall', message } : undefined,
    back: compared.every(({ comparison: { now, most }, limit }) => now < (most * (1 + limit)) / 2),
  };
}
