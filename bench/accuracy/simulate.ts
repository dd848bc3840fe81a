import { decide } from '../../src/gate/decide.ts';
import type { GateCase } from '../../src/gate/decision.ts';
import type { Rules } from '../../src/gate/policy.ts';
import { noAttempts, type Tally } from '../../src/gate/tally.ts';
import { binomial, type Random } from '../random.ts';

/** Cases with these true pass rates, dealt in turn into five categories, and a fresh baseline of them. */
export const record = (random: Random, rates: number[], rules: Rules): GateCase[] =>
  rates.map((rate, index) => ({
    id: String(index),
    category: `category-${index % 5}`,
    baseline: { passes: binomial(random, rules.baseline_runs, rate), runs: rules.baseline_runs, errors: 0 },
  }));

/** One pull request through the real gate, under which the cases pass at `rates`. */
export function pullRequest(random: Random, cases: GateCase[], rates: number[], rules: Rules) {
  const tallies = new Map<string, Tally>();
  let attempts = 0;
  for (;;) {
    const step = decide({ cases, rules, tallies });
    if ('decision' in step) return { decision: step.decision, attempts };
    for (const [id, count] of step.more) {
      const { passes, runs } = tallies.get(id) ?? noAttempts;
      const passed = binomial(random, count, rates[Number(id)] ?? 0);
      tallies.set(id, { ...noAttempts, passes: passes + passed, runs: runs + count });
      attempts += count;
    }
  }
}
