import type { Counts } from '../../../core/tally.ts';
import { sum } from '../../../stats/distribution.ts';
import { logLikelihood } from '../../../stats/p-values.ts';
import type { CaseSteps, GroupAttempt } from './steps.ts';
import { runWithout } from './steps.ts';
import { searchThresholds } from './thresholds.ts';

const { rates, falls, ruleFound, noRule, bisectionAttempts } = searchThresholds;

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

/** Returns the groups to remove next. The first is the start of the list that holds half of the likelihood. */
function chooseCuts(group: number[], chances: number[], mayCutTwice: boolean): number[][] {
  let total = 0;
  const below = group.map((_, place) => {
    total += chances[place] ?? 0;
    return total;
  });
  if (total <= 0.5) return [group];
  const findCut = (share: number) => findLargest(below.map((each) => -Math.abs(each - share))) + 1;
  const half = group.slice(0, findCut(0.5));
  // With the first and the third quarter, the two results tell all four quarters apart.
  const quarters = [...group.slice(0, findCut(0.25)), ...group.slice(half.length, findCut(0.75))];
  return mayCutTwice && String(quarters) !== String(half) ? [half, quarters] : [half];
}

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
  mayRunSeveral: () => boolean,
): CaseSteps<number | undefined> {
  const before = attempts.length;
  for (;;) {
    const made = attempts.slice(before);
    const chances = weighRules(group, attempts, withAllRules);
    const suspect = findLargest(chances.slice(0, -1));
    const chance = chances[suspect] ?? 0;
    const passedWithoutAll = made.some(({ passed, removed }) => passed && removed.size === group.length);
    if (passedWithoutAll && (chances.at(-1) ?? 0) >= noRule) return undefined;
    if ((made.length > 0 && chance >= ruleFound) || made.length >= bisectionAttempts) return group[suspect];

    const mayCutTwice = mayRunSeveral() && chance >= searchThresholds.twoCutsChance;
    attempts.push(...(yield* runWithout(id, chooseCuts(group, chances, mayCutTwice))));
  }
}
