import type { Counts } from '../../../core/tally.ts';
import { sum } from '../../../stats/distribution.ts';
import { logLikelihood } from '../../../stats/sequential.ts';
import type { CaseSteps } from './steps.ts';
import { runOnce } from './steps.ts';
import { searchThresholds } from './thresholds.ts';

const { rates, falls, ruleFound, noRule, bisectionAttempts } = searchThresholds;

/** One attempt of a case without a group of rules. */
export interface GroupAttempt {
  removed: ReadonlySet<number>;
  passed: boolean;
}

const countPasses = (attempts: GroupAttempt[]): Counts => ({
  passes: attempts.filter(({ passed }) => passed).length,
  runs: attempts.length,
});

/** How likely it is that the case needs each rule of the group. The last place is for none of them. */
function weighRules(group: number[], attempts: GroupAttempt[], withAllRules: Counts): number[] {
  const all = countPasses(attempts);
  const fit = (without: Counts) => {
    const withRule = {
      passes: withAllRules.passes + all.passes - without.passes,
      runs: withAllRules.runs + all.runs - without.runs,
    };
    const fitFall = (rate: number) =>
      sum(falls.map(({ kept, prior }) => prior * Math.exp(logLikelihood(without, rate * kept))));
    return sum(rates.map(({ rate, prior }) => prior * Math.exp(logLikelihood(withRule, rate)) * fitFall(rate)));
  };
  const weights = [
    ...group.map((rule) => fit(countPasses(attempts.filter(({ removed }) => removed.has(rule)))) / group.length),
    fit({ passes: 0, runs: 0 }),
  ];
  const total = sum(weights);
  return weights.map((weight) => weight / total);
}

const findLargest = (values: number[]): number => values.indexOf(values.reduce((a, b) => Math.max(a, b)));

/**
 * Finds the first rule of a group with which the case starts to fail, when the rules are removed in order. Returns undefined
 * if the case passes without the whole group. It adds its attempts to the case's earlier `attempts`.
 *
 * One attempt may mislead, so nothing is ever ruled out. Each attempt updates how likely each rule is, and the next one
 * splits that likelihood in half (probabilistic bisection).
 */
export function* bisectGroup(
  id: string,
  group: number[],
  attempts: GroupAttempt[],
  withAllRules: Counts,
): CaseSteps<number | undefined> {
  let passedWithoutAll = false;
  for (let made = 0; ; made++) {
    const chances = weighRules(group, attempts, withAllRules);
    const suspect = findLargest(chances.slice(0, -1));
    if (passedWithoutAll && (chances.at(-1) ?? 0) >= noRule) return undefined;
    if ((made > 0 && (chances[suspect] ?? 0) >= ruleFound) || made === bisectionAttempts) return group[suspect];

    let below = 0;
    const evenness = group.map((_, place) => {
      below += chances[place] ?? 0;
      return -Math.abs(below - 0.5);
    });
    const size = below <= 0.5 ? group.length : findLargest(evenness) + 1;
    const removed = group.slice(0, size);
    const passed = (yield* runOnce(id, removed)).passes > 0;
    attempts.push({ removed: new Set(removed), passed });
    passedWithoutAll ||= passed && size === group.length;
  }
}
