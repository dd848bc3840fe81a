import { getBar } from '../core/policy.ts';
import type { Group } from '../core/report.ts';
import { isUnder, meanRate, noAttempts, type Tally } from '../core/tally.ts';
import { sum } from '../stats/distribution.ts';
import { confidenceInterval } from '../stats/estimates.ts';
import type { Decision, GateCase, GateInput } from './decision.ts';

type Member = GateCase & { tally: Tally };

/** Each category's cases, in the order of the categories' names. */
export function groupByCategory<T extends GateCase>(cases: T[]): [name: string, members: T[]][] {
  const groups = new Map<string, T[]>();
  for (const each of cases) {
    const members = groups.get(each.category) ?? [];
    groups.set(each.category, members);
    members.push(each);
  }
  return [...groups].sort(([a], [b]) => (a < b ? -1 : 1));
}

/** The rate of the measured cases, and the baseline's rate over those of them that it holds. */
export function computeRates(members: Member[]): Pick<Group, 'rate' | 'baseline'> {
  const measured = members.filter(({ tally }) => tally.runs > 0);
  return {
    rate: meanRate(measured.map(({ tally }) => tally)),
    baseline: meanRate(measured.flatMap(({ baseline }) => baseline ?? [])),
  };
}

/** A group's rate against its bar, with no allowance for noise. */
export function describeGroup(name: string, members: Member[], bar: number | undefined): Group {
  const { rate, baseline } = computeRates(members);
  const group = { name, cases: members.length, bar: bar ?? null, baseline, rate };
  if (rate === null) return { ...group, interval: null, result: 'not_measured' };

  // Cases weigh the same, so uneven attempts are worth fewer than their sum (Kish's effective sample size).
  const shares = members.filter(({ tally }) => tally.runs > 0).map(({ tally }) => 1 / tally.runs);
  const runs = shares.length ** 2 / sum(shares);
  return {
    ...group,
    interval: confidenceInterval({ passes: rate * runs, runs }),
    result: isUnder(rate, bar ?? 0) ? 'fail' : 'pass',
  };
}

export function describeGroups({ cases, rules, tallies }: GateInput): Pick<Decision, 'categories' | 'overall'> {
  const all = cases.map((each) => ({ ...each, tally: tallies.get(each.id) ?? noAttempts }));
  return {
    categories: groupByCategory(all).map(([name, members]) => describeGroup(name, members, getBar(rules.bars, name))),
    overall: describeGroup('overall', all, rules.bars.overall),
  };
}
