import type { Label, VerdictPair } from '../../core/calibration.ts';
import { getBar, type Rules } from '../../core/policy.ts';
import { groupByCategory } from '../../gate/groups.ts';
import { count, percent } from '../../text/figures.ts';

interface Figures {
  items: number;
  both_pass: number;
  both_fail: number;
  /** The judge passed what the label fails. */
  false_pass: number;
  false_fail: number;
  /** Null with no items. */
  agreement: number | null;
  /** Null when both sides give one and the same verdict throughout: chance then explains everything. */
  kappa: number | null;
}

export interface Agreement extends Figures {
  by_category: Record<string, Figures>;
  /** False passes first. */
  disagreements: VerdictPair[];
}

/** Kappa is Cohen's (1960), in its form for a two-by-two table, which needs whole numbers only. */
function computeFigures(pairs: VerdictPair[]): Figures {
  const cell = (human: Label, judge: Label) =>
    pairs.filter((pair) => pair.human === human && pair.judge === judge).length;
  const [a, b, c, d] = [cell('pass', 'pass'), cell('pass', 'fail'), cell('fail', 'pass'), cell('fail', 'fail')];
  const denominator = (a + b) * (b + d) + (a + c) * (c + d);
  return {
    items: pairs.length,
    both_pass: a,
    both_fail: d,
    false_pass: c,
    false_fail: b,
    agreement: pairs.length > 0 ? (a + d) / pairs.length : null,
    kappa: denominator > 0 ? (2 * (a * d - b * c)) / denominator : null,
  };
}

export function computeAgreement(pairs: VerdictPair[]): Agreement {
  const wrongly = (verdict: Label) => pairs.filter(({ human, judge }) => judge === verdict && human !== verdict);
  return {
    ...computeFigures(pairs),
    by_category: Object.fromEntries(groupByCategory(pairs).map(([name, members]) => [name, computeFigures(members)])),
    disagreements: [...wrongly('pass'), ...wrongly('fail')],
  };
}

/** A judge that is right three times in four still gets nine items all right in one sample of 13. */
export const fewestLabelledItems = 10;

/** Why the judge is not trusted. Empty when it is. */
function listDoubts({ items, agreement, by_category }: Agreement, { calibration, bars }: Rules): string[] {
  const doubts: string[] = [];
  if (items < fewestLabelledItems) doubts.push(`trust takes ${fewestLabelledItems} labelled items, not ${items}`);
  if (agreement !== 1 && (agreement ?? 0) <= calibration.agreement + 1e-9) {
    doubts.push(`agreement is ${percent(agreement)}, not above ${percent(calibration.agreement)}`);
  }
  const strict = Object.entries(by_category).filter(([name, { false_pass }]) => false_pass && getBar(bars, name) === 1);
  const falsePasses = strict.reduce((sum, [, { false_pass }]) => sum + false_pass, 0);
  if (falsePasses > calibration.false_passes) {
    const names = strict.map(([name]) => name).join(', ');
    doubts.push(`${count(falsePasses, 'false pass', 'false passes')} where the bar is 100% (${names})`);
  }
  return doubts;
}

const FEWEST_FAILS = 0.2;

/** On a sample that is nearly all passes, a judge that passes everything looks good. */
export function balanceWarning(fails: number, items: number): string[] {
  if (fails >= items * FEWEST_FAILS) return [];
  const share = `${items - fails} of ${items}`;
  return [`The sample is nearly all passes (${share}), so it says little about false passes. Add failing answers.`];
}

/** A judge's agreement with the labels, and what follows from it. */
export interface JudgeAssessment extends Agreement {
  trusted: boolean;
  doubts: string[];
  warnings: string[];
}

export function assessJudge(pairs: VerdictPair[], rules: Rules, warnings: string[] = []): JudgeAssessment {
  const agreement = computeAgreement(pairs);
  const doubts = listDoubts(agreement, rules);
  const balance = balanceWarning(agreement.both_fail + agreement.false_pass, agreement.items);
  return { trusted: doubts.length === 0, doubts, warnings: [...warnings, ...balance], ...agreement };
}
