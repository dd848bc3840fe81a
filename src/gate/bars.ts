import { getBar, type Rules } from '../core/policy.ts';
import type { Group } from '../core/report.ts';
import { isUnder } from '../core/tally.ts';
import { type CountPair, groupPValue } from '../stats/p-values.ts';
import type { RuleResult } from './decision.ts';
import { computeRates, describeGroup, groupByCategory } from './groups.ts';
import { brokenBar, underBar } from './reasons.ts';
import { type CaseState, canGoOn, isReproduced, nextRound } from './standing.ts';
import { thresholds } from './thresholds.ts';

type GroupRuling = RuleResult & { group: Group };
type Limits = typeof thresholds.overall;

export function ruleOnBars(cases: CaseState[], rules: Rules): { categories: GroupRuling[]; overall: GroupRuling } {
  const groups = groupByCategory(cases);
  const limits = { ...thresholds.category, convict: thresholds.category.convict / groups.length };
  return {
    categories: groups.map(([name, members]) => {
      const group = describeGroup(name, members, getBar(rules.bars, name));
      return group.bar === 1 ? ruleOnFullBar(group, members, rules) : ruleOnBar(group, members, rules, limits);
    }),
    overall: ruleOnBar(describeGroup('overall', cases, rules.bars.overall), cases, rules, thresholds.overall),
  };
}

/** A 100% category stands or falls with its cases, which give their own reasons. */
function ruleOnFullBar(group: Group, members: CaseState[], rules: Rules): GroupRuling {
  if (group.result !== 'fail' || members.some((each) => isReproduced(each) || each.finding === 'flip')) {
    return { group };
  }
  const missed = members.some(({ strict, tally }) => strict && tally.passes < tally.runs);
  if (missed && rules.confirm === 0) return { group, failure: brokenBar(group) };
  return { group: { ...group, result: 'warn' } };
}

function ruleOnBar(group: Group, members: CaseState[], rules: Rules, limits: Limits): GroupRuling {
  const alone = group.baseline === null || rules.confirm === 0;
  const { broken, more } = alone ? againstBar(group, members, rules) : againstBaseline(group, members, rules, limits);
  if (broken) {
    // Where the baseline is the bar, a flip's own reason says it all.
    const told = group.bar === null && members.some(({ finding, drifted }) => finding === 'flip' && !drifted);
    return { group: { ...group, result: 'fail' }, failure: told ? undefined : brokenBar(group) };
  }
  if (!fallsShort(members, group.bar)) return { group, more };
  return { group: { ...group, result: 'warn' }, warning: members.every(isJudged) ? underBar(group) : undefined, more };
}

/** The bar is broken, or these attempts are needed to tell, or it holds. */
type Weighing = { broken?: boolean } & Pick<RuleResult, 'more'>;

/** With no baseline to compare, or a literal gate, the bar alone decides. */
function againstBar(group: Group, members: CaseState[], rules: Rules): Weighing {
  const judged = members.filter(isJudged);
  if (!fallsShort(judged, group.bar) || members.some(({ tally }) => tally.short)) return {};
  const { level, more } = nextRound(judged, rules);
  const plainly = level > rules.runs && isUnder(group.interval?.[1] ?? 1, group.bar ?? 0);
  const final = rules.confirm === 0 || (more.length === 0 && judged.some(canGoOn));
  return plainly || final ? { broken: true } : { more };
}

function againstBaseline(group: Group, members: CaseState[], rules: Rules, limits: Limits): Weighing {
  const judged = members.filter(isJudged);
  const worse = fallsShort(judged, group.bar) && fallsShort(judged, null);
  // A flip is beyond noise already.
  if (judged.some(({ finding }) => finding === 'flip')) return { broken: worse };
  // Confirmation stops on a run of passes, which flatters the rate. So a bar within the interval is in doubt too.
  if (!worse && !isUnder(group.interval?.[0] ?? 0, group.bar ?? group.baseline ?? 0)) return {};

  const { level, more } = nextRound(judged, rules);
  // A lone case has had its own confirmation, and is no reason to run the rest again.
  const several = judged.filter((each) => fallsShort([each], null)).length > 1;
  const suspect = several ? limits.suspect * (rules.runs / level) ** 2 : 0;
  if (surpriseAt(judged, Infinity) > Math.max(suspect, limits.convict)) return {};
  return worse && level > rules.runs && surpriseAt(judged, level) <= limits.convict ? { broken: true } : { more };
}

const isJudged = ({ drifted, tally }: CaseState): boolean => !drifted && !tally.short;

/** Whether the cases are under the bar or, with none, under their own baseline. */
function fallsShort(members: CaseState[], bar: number | null): boolean {
  const { rate, baseline } = computeRates(bar === null ? members.filter((each) => each.baseline) : members);
  return rate !== null && isUnder(rate, bar ?? baseline ?? 0);
}

/** Suspects got more attempts because they missed, so counts are scaled down to `level` before they can convict. */
function surpriseAt(cases: CaseState[], level: number): number {
  const samples = cases.flatMap(({ baseline, tally }) => {
    const runs = Math.min(level, tally.runs);
    return baseline ? { before: baseline, now: { passes: Math.round((tally.passes * runs) / tally.runs), runs } } : [];
  });
  return groupPValue(samples, weightOf);
}

/** A miss says more in a case that seldom misses. The test stays exact, as a weight ignores when the misses fell. */
const weightOf = ({ before, now }: CountPair): number =>
  (before.passes + now.passes) / (before.runs + now.runs) >= thresholds.steady.rate ? thresholds.steady.weight : 1;
