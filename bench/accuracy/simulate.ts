import type { Attempt } from '../../src/core/attempt.ts';
import type { Rules } from '../../src/core/policy.ts';
import { wouldPass } from '../../src/core/reason.ts';
import type { GateCase } from '../../src/gate/decision.ts';
import { listBlockers } from '../../src/gate/decision.ts';
import { decide } from '../../src/gate/rule/decide.ts';
import { type Random, seededRandom, simulateAttempts, simulateGate, simulateSteps } from '../../src/gate/simulate.ts';
import { binomial, normal } from '../random.ts';
import type { Shape } from '../suites.ts';
import type { Change } from './scenarios.ts';

export interface Scenario {
  shape: Shape;
  change: Change;
  rules: Rules;
  /** The standard deviation of a day's effect on every case, in log odds. The baseline has a day of its own. */
  daySd?: number;
  hasBase?: boolean;
  /** The misses that the baseline shows under a 100% bar are approved, as a recording demands. */
  waives?: boolean;
  /** How often a red check is run in all, in the hope of a green one. */
  tries?: number;
}

/** Cases with these true pass rates, in five categories, with a fresh baseline. With `waives`, its misses are approved. */
export const record = (random: Random, rates: number[], rules: Rules, waives = false): GateCase[] =>
  rates.map((rate, index) => {
    const baseline = { passes: binomial(random, rules.baseline_runs, rate), runs: rules.baseline_runs, errors: 0 };
    return {
      id: String(index),
      category: `category-${index % 5}`,
      baseline,
      waived: waives && baseline.passes < baseline.runs,
    };
  });

const onDay = (rates: number[], effect: number) => rates.map((rate) => rate / (rate + (1 - rate) * Math.exp(-effect)));

/** So many pull requests through the real gate, each with a freshly drawn suite and baseline. */
export function simulate(
  { shape, change, rules, daySd = 0, hasBase = true, waives, tries = 1 }: Scenario,
  pullRequests: number,
  seed = 1,
) {
  const random = seededRandom(seed);
  const outcome = { pullRequests, blocked: 0, unresolved: 0, attemptsPerCase: 0, rounds: 0, attempts: [] as number[] };
  for (let done = 0; done < pullRequests; done++) {
    const rates = shape(random);
    const cases = record(random, onDay(rates, daySd * normal(random)), rules, waives);
    const today = daySd * normal(random);
    const [head, base] = [onDay(change(rates, random), today), onDay(rates, today)];
    const trueRates = (id: string) => ({ head: head[Number(id)] ?? 0, base: base[Number(id)] ?? 0 });
    const run = (blockedBefore: string[]) =>
      simulateGate({ cases, rules, hasBase, blockedBefore: new Set(blockedBefore) }, trueRates, random);

    const first = run([]);
    let blocked = first.verdict !== 'pass';
    for (let tried = 1; blocked && tried < tries; tried++)
      blocked = run(listBlockers(first.decision)).verdict !== 'pass';
    outcome.blocked += Number(blocked);
    outcome.unresolved += Number(first.warnings.some(({ code }) => code === 'unresolved'));
    outcome.attemptsPerCase += first.attempts / rates.length / pullRequests;
    outcome.attempts.push(first.attempts);
    outcome.rounds += first.rounds / pullRequests;
  }
  return outcome;
}

/** One case of a suite always misses one check, and the change makes its other check fail too. Returns the share caught. */
export function simulateBrokenCheck({ shape, rules }: Pick<Scenario, 'shape' | 'rules'>, pullRequests: number): number {
  const random = seededRandom(1);
  const failure = { criterion: 'check', reason: '' };
  let caught = 0;
  for (let done = 0; done < pullRequests; done++) {
    const rates = shape(random).with(0, 0);
    const runs = rules.baseline_runs;
    const baselineChecks = { missed: { passes: 0, runs }, steady: { passes: runs, runs } };
    const cases = record(random, rates, rules).map((each) => (each.id === '0' ? { ...each, baselineChecks } : each));
    const { result } = simulateSteps(decide({ cases, rules, hasBase: true }), (id, side, count) => {
      const batch = simulateAttempts(count, rates[Number(id)] ?? 0, random);
      const checks: Pick<Attempt, 'passed_checks' | 'failed_checks'> =
        side === 'head'
          ? { failed_checks: { missed: failure, steady: failure } }
          : { failed_checks: { missed: failure }, passed_checks: ['steady'] };
      return id === '0' ? { attempts: batch.attempts.map((attempt) => ({ ...attempt, ...checks })) } : batch;
    });
    caught += Number(result.changes.get('0') === 'flip' && !wouldPass(result.findings));
  }
  return caught / pullRequests;
}
