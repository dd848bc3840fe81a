import { getBar, type Rules } from '../core/policy.ts';
import { type Counts, isPassing, type Tally } from '../core/tally.ts';
import { sum } from '../stats/distribution.ts';
import { type CountPair, casePValue, countFailures, expectedRate } from '../stats/p-values.ts';
import type { GateCase } from './decision.ts';
import { thresholds } from './thresholds.ts';

/** What a case's own attempts show. */
export interface CaseState extends GateCase {
  tally: Tally;
  /** Its category's bar is 100%, and no approval waives it. */
  strict: boolean;
  finding: 'clear' | 'suspect' | 'flip';
  /** The attempts that it needs next. */
  more: number;
}

/** The most graded attempts that a case can get. */
const capOf = (rules: Rules): number => rules.runs + rules.confirm;

export const isReproduced = ({ strict, tally }: CaseState): boolean => strict && countFailures(tally) > 1;

/** False flips come from unsteady cases that were lucky in the baseline, so such cases share one allowance. */
export function flipThreshold(cases: GateCase[]): number {
  const rates = cases.flatMap(({ baseline }) => (baseline ? expectedRate(baseline) : []));
  return thresholds.flip / (1 + sum(rates.map((rate) => (4 * rate * (1 - rate)) ** 2)));
}

type Finder = (before: Counts | undefined, now: Counts) => CaseState['finding'];

/** The flip rule for one selection of cases. It remembers its findings, as many cases and paths share their counts. */
export function flipFinder(cases: GateCase[], rules: Rules): Finder {
  const threshold = flipThreshold(cases);
  const known = new Map<string, CaseState['finding']>();
  return (before, now) => {
    if (!before || !isPassing(before) || now.passes === now.runs) return 'clear';
    const key = `${before.passes}/${before.runs} ${now.passes}/${now.runs}`;
    const finding = known.get(key) ?? findingOf({ before, now }, rules, threshold);
    known.set(key, finding);
    return finding;
  };
}

export function getCaseState(gateCase: GateCase, tally: Tally, rules: Rules, find: Finder): CaseState {
  const { id, category, baseline, waived, drifted } = gateCase;
  const strict = getBar(rules.bars, category) === 1 && !waived;
  const finding = tally.runs < rules.runs ? 'clear' : find(baseline, tally);

  let wanted = rules.runs;
  if (strict && tally.runs >= rules.runs && countFailures(tally) === 1) wanted += thresholds.reproduce;
  if (finding === 'suspect')
    wanted = Math.max(
      wanted,
      soonestSettled(tally, capOf(rules), (now) => find(baseline, now)),
    );
  const more = tally.short ? 0 : Math.max(0, Math.min(wanted, capOf(rules)) - tally.runs);
  return { id, category, baseline, drifted, tally, strict, finding, more };
}

function findingOf({ before, now }: CountPair, rules: Rules, threshold: number): CaseState['finding'] {
  if (rules.confirm === 0) return isPassing(now) ? 'clear' : 'flip';
  const lead = before.passes / before.runs >= thresholds.solid.rate ? thresholds.solid.lead : thresholds.lead;
  if (now.passes - countFailures(now) >= lead) return 'clear';

  const cap = capOf(rules);
  const isFlip = (counts: Counts) => {
    if (isPassing(counts) || counts.runs < Math.min(cap, rules.runs + thresholds.recheck)) return false;
    const surprise = casePValue({ before, now: counts });
    return counts.runs < cap ? surprise <= threshold * thresholds.early : surprise <= threshold || counts.passes === 0;
  };
  if (isFlip(now)) return 'flip';
  const couldFlip = isFlip({ passes: now.passes, runs: Math.max(cap, now.runs) });
  return couldFlip || casePValue({ before, now }) < thresholds.ordinary ? 'suspect' : 'clear';
}

/** The fewest runs that could settle a suspect. Asking for them at once wastes no attempt and takes fewer rounds. */
function soonestSettled(now: Counts, cap: number, find: (now: Counts) => CaseState['finding']): number {
  for (let runs = now.runs + 1; runs < cap; runs++) {
    const extremes = [now.passes, now.passes + runs - now.runs];
    if (extremes.some((passes) => find({ passes, runs }) !== 'suspect')) return runs;
  }
  return cap;
}

/** Another round for a group: the fewest attempts that a case has, its `level`, is doubled up to the cap. */
export function nextRound(cases: CaseState[], rules: Rules): { level: number; more: [id: string, count: number][] } {
  const open = cases.filter(canGoOn);
  const level = open.reduce((least, { tally }) => Math.min(least, tally.runs), capOf(rules));
  const wanted = Math.min(2 * level, capOf(rules));
  return {
    level,
    more: open.filter(({ tally }) => tally.runs < wanted).map(({ id, tally }) => [id, wanted - tally.runs]),
  };
}

/** A case with a 100% bar sits out further rounds: a miss there could no longer earn its four attempts. */
export const canGoOn = ({ strict, finding, tally }: CaseState): boolean =>
  !strict && finding !== 'flip' && !tally.short;
