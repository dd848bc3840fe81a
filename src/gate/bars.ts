import type { Group, Ruling } from './decision.ts';
import { byCategory, describeGroup, ratesOf } from './groups.ts';
import { barOf, type Rules } from './policy.ts';
import { brokenBar, underBar } from './reasons.ts';
import { canGoOn, fewestRuns, isReproduced, nextRound, type Standing } from './standing.ts';
import { groupSurprise, type Sample } from './surprise.ts';
import { isUnder } from './tally.ts';
import { thresholds } from './thresholds.ts';

type GroupRuling = Ruling & { group: Group };
type Limits = typeof thresholds.overall;

export function ruleOnBars(cases: Standing[], rules: Rules): { categories: GroupRuling[]; overall: GroupRuling } {
  const groups = byCategory(cases);
  const limits = { ...thresholds.category, convict: thresholds.category.convict / groups.length };
  return {
    categories: groups.map(([name, members]) => {
      const group = describeGroup(name, members, barOf(rules.bars, name));
      return group.bar === 1 ? ruleOnFullBar(group, members, rules) : ruleOnBar(group, members, rules, limits);
    }),
    overall: ruleOnBar(describeGroup('overall', cases, rules.bars.overall), cases, rules, thresholds.overall),
  };
}

/** A 100% category stands or falls with its cases, which give their own reasons. */
function ruleOnFullBar(group: Group, members: Standing[], rules: Rules): GroupRuling {
  if (group.result !== 'fail' || members.some((each) => isReproduced(each) || each.finding === 'flip')) {
    return { group };
  }
  const missed = members.some(({ strict, tally }) => strict && tally.passes < tally.runs);
  if (missed && rules.confirm === 0) return { group, failure: brokenBar(group) };
  return { group: { ...group, result: 'warn' } };
}

function ruleOnBar(group: Group, members: Standing[], rules: Rules, limits: Limits): GroupRuling {
  const { broken, more } = weigh(group, members, rules, limits);
  if (broken) {
    // Where the baseline is the bar, a flip's own reason says it all.
    const told = group.bar === null && members.some(({ finding, drifted }) => finding === 'flip' && !drifted);
    return { group: { ...group, result: 'fail' }, failure: told ? undefined : brokenBar(group) };
  }
  if (!fallsShort(members, group.bar)) return { group, more };
  const noise = members.every(({ drifted, tally }) => !drifted && !tally.short);
  return { group: { ...group, result: 'warn' }, warning: noise ? underBar(group) : undefined, more };
}

function weigh(group: Group, members: Standing[], rules: Rules, limits: Limits): Ruling & { broken?: boolean } {
  const judged = members.filter(({ drifted, tally }) => !drifted && !tally.short);
  const under = fallsShort(judged, group.bar);
  const open = judged.filter(canGoOn);
  const level = fewestRuns(open, rules);
  const more = nextRound(open, level, rules);
  const [low, high] = group.interval ?? [0, 1];

  // With no baseline to compare, or a literal gate, the bar alone decides.
  if (group.baseline === null || rules.confirm === 0) {
    if (!under || members.some(({ tally }) => tally.short)) return {};
    const plainly = level > rules.runs && isUnder(high, group.bar ?? 0);
    const final = rules.confirm === 0 || (open.length > 0 && more.length === 0);
    return plainly || final ? { broken: true } : { more };
  }

  // A flip is beyond noise already.
  if (judged.some(({ finding }) => finding === 'flip')) return { broken: under && fallsShort(judged, null) };

  // Confirmation stops on a run of passes, which flatters the rate. So a bar within the interval is in doubt too.
  if (!under && !isUnder(low, group.bar ?? group.baseline)) return {};
  const surpriseAt = (runs: number) =>
    groupSurprise(
      judged.flatMap((each) => atLevel(each, runs)),
      weightOf,
    );
  if (surpriseAt(Infinity) > Math.max(limits.convict, limits.suspect * (rules.runs / level) ** 2)) return {};
  const worse = under && fallsShort(judged, null) && level > rules.runs && surpriseAt(level) <= limits.convict;
  return worse ? { broken: true } : { more };
}

/** Whether the cases are under the bar or, with none, under their own baseline. */
function fallsShort(members: Standing[], bar: number | null): boolean {
  const { rate, baseline } = ratesOf(bar === null ? members.filter((each) => each.baseline) : members);
  return rate !== null && isUnder(rate, bar ?? baseline ?? 0);
}

/** Suspects got more attempts because they missed. Scaling them down to the others' keeps each case's weight the same. */
function atLevel({ baseline, tally }: Standing, level: number): Sample[] {
  const runs = Math.min(level, tally.runs);
  return baseline ? [{ before: baseline, now: { passes: Math.round((tally.passes * runs) / tally.runs), runs } }] : [];
}

/** A miss says more in a case that seldom misses. The test stays exact, as a weight ignores when the misses fell. */
const weightOf = ({ before, now }: Sample): number =>
  (before.passes + now.passes) / (before.runs + now.runs) >= thresholds.steady.rate ? thresholds.steady.weight : 1;
