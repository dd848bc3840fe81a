import type { Group, Ruling } from './decision.ts';
import { byCategory, describeGroup, ratesOf } from './groups.ts';
import { barOf, type Rules } from './policy.ts';
import { brokenBar, underBar } from './reasons.ts';
import { canGoOn, capOf, fewestRuns, isReproduced, nextRound, type Standing } from './standing.ts';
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
  if (!fallsShort(members, group.bar)) return { group };
  const warned: GroupRuling = { group: { ...group, result: 'warn' }, warning: underBar(group) };
  const failed: GroupRuling = { group: { ...group, result: 'fail' }, failure: brokenBar(group) };

  const judged = members.filter(({ drifted, tally }) => !drifted && !tally.short);
  if (!fallsShort(judged, group.bar)) return { group: warned.group };

  // A flip is beyond noise already, and where the baseline is the bar its own reason says it all.
  if (judged.some(({ finding }) => finding === 'flip') && fallsShort(judged, null)) {
    return group.bar === null ? { group: failed.group } : failed;
  }

  const open = judged.filter(canGoOn);
  const level = fewestRuns(open, rules);
  const more = nextRound(open, level, rules);
  if (rules.confirm === 0 || group.baseline === null) {
    if (members.some(({ tally }) => tally.short)) return { group: warned.group };
    const plain = level > rules.runs && isUnder(group.interval?.[1] ?? 1, group.bar ?? 0);
    if (plain || (level === capOf(rules) && (open.length > 0 || rules.confirm === 0))) return failed;
    return { ...warned, more };
  }

  if (!fallsShort(judged, null)) return warned;
  const surprise = groupSurprise(judged.flatMap((each) => atLevel(each, level)));
  if (surprise <= limits.convict && level > rules.runs) return failed;
  return surprise <= limits.suspect ? { ...warned, more } : warned;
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
