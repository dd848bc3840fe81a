import type { Rules } from '../../src/core/policy.ts';
import { noAttempts, type Tally } from '../../src/core/tally.ts';
import { decide } from '../../src/gate/decide.ts';
import type { GateCase } from '../../src/gate/decision.ts';
import { binomial, type Random, seeded } from '../random.ts';
import type { Shape } from '../suites.ts';
import type { Change } from './scenarios.ts';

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

/** So many pull requests, each with a freshly drawn suite and baseline. */
export function simulate(shape: Shape, change: Change, pullRequests: number, rules: Rules, seed: number) {
  const random = seeded(seed);
  const outcome = { pullRequests, blocked: 0, unresolved: 0, attemptsPerCase: 0 };
  for (let done = 0; done < pullRequests; done++) {
    const rates = shape(random);
    const { decision, attempts } = pullRequest(random, record(random, rates, rules), change(rates, random), rules);
    outcome.blocked += Number(decision.verdict !== 'pass');
    outcome.unresolved += Number(decision.warnings.some(({ code }) => code === 'unresolved'));
    outcome.attemptsPerCase += attempts / rates.length / pullRequests;
  }
  return outcome;
}
