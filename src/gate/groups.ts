import { getBar, type Rules } from '../core/policy.ts';
import type { Group } from '../core/report.ts';
import { isUnder, meanRate, type Tally } from '../core/tally.ts';
import { sum } from '../stats/distribution.ts';
import { confidenceInterval } from '../stats/estimates.ts';
import type { Decision, GateCase } from './decision.ts';

/** A case with its attempts on the head. */
export type MeasuredCase = GateCase & { head: Tally };

/** Each category's cases, in the order of the categories' names. */
export function groupByCategory<T extends { category: string }>(cases: T[]): [name: string, members: T[]][] {
  const groups = new Map<string, T[]>();
  for (const each of cases) {
    const members = groups.get(each.category) ?? [];
    groups.set(each.category, members);
    members.push(each);
  }
  return [...groups].sort(([a], [b]) => (a < b ? -1 : 1));
}

/** The rate of the measured cases, and the baseline's rate over those of them that it has. */
export function computeRates(members: MeasuredCase[]): Pick<Group, 'rate' | 'baseline'> {
  const measured = members.filter(({ head }) => head.runs > 0);
  return {
    rate: meanRate(measured.map(({ head }) => head)),
    baseline: meanRate(measured.flatMap(({ baseline }) => baseline ?? [])),
  };
}

/** A group's rate against its bar, with no allowance for noise. */
export function describeGroup(name: string, members: MeasuredCase[], bar: number | undefined): Group {
  const { rate, baseline } = computeRates(members);
  const group = { name, cases: members.length, bar: bar ?? null, baseline, rate };
  // The cases that ran say nothing about the others, unless they alone already put the group under its bar.
  const isCutShort = ({ head }: MeasuredCase) => head.runs === 0 || head.short === 'stopped';
  const atBest = meanRate(members.map((each) => (isCutShort(each) ? { passes: 1, runs: 1 } : each.head)));
  if (rate === null || (members.some(isCutShort) && !isUnder(atBest ?? 1, bar ?? 0))) {
    return { ...group, rate: null, interval: null, result: 'not_measured' };
  }

  // Cases weigh the same, so uneven attempts are worth fewer than their sum (Kish's effective sample size).
  const shares = members.filter(({ head }) => head.runs > 0).map(({ head }) => 1 / head.runs);
  const runs = shares.length ** 2 / sum(shares);
  return {
    ...group,
    interval: confidenceInterval({ passes: rate * runs, runs }),
    result: isUnder(rate, bar ?? 0) ? 'fail' : 'pass',
  };
}

export const describeGroups = (cases: MeasuredCase[], { bars }: Rules): Pick<Decision, 'categories' | 'overall'> => ({
  categories: groupByCategory(cases).map(([name, members]) => describeGroup(name, members, getBar(bars, name))),
  overall: describeGroup('overall', cases, bars.overall),
});
