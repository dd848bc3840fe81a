import type { Approval, Baseline, BaselineCase, Weakening } from '../core/baseline.ts';
import { indexCases, pickCounts } from '../core/baseline.ts';
import type { Case } from '../core/case.ts';
import type { Bars } from '../core/policy.ts';
import { getBar } from '../core/policy.ts';
import type { Reason } from '../core/reason.ts';
import type { AttemptSpend } from '../core/spend.ts';
import { isUnder, meanRate } from '../core/tally.ts';
import type { Price } from '../core/transcript.ts';
import type { GateCase } from '../gate/decision.ts';
import { listAllChecks } from '../grading/conversation.ts';
import { listQuestions } from '../grading/judge/prompt.ts';
import { reprice } from '../models/prices.ts';
import { isDrop } from './approvals.ts';
import type { SuiteFacts } from './differences.ts';

/**
 * The mean of all cases stands in for a line that has no spend. It includes the judge, so it can do that only when there
 * is no judge and every case runs.
 */
function findSuiteSpend(baseline: Baseline | undefined, selected: Set<string>): AttemptSpend | undefined {
  if (!baseline || baseline.policy.judge) return undefined;
  return Object.keys(baseline.cases).every((id) => selected.has(id)) ? baseline.per_attempt : undefined;
}

export interface Baselines {
  base?: Baseline;
  head?: Baseline;
  /** These are the head's new approvals that count. */
  approvals: Approval[];
  /** These are the cases as the base commit's files have them. */
  baseCases?: SuiteFacts['cases'];
}

/** Uses one baseline as both the base's and the head's, for a run that has no base commit. */
export const asRecorded = (baseline: Baseline | undefined): Baselines => ({
  base: baseline,
  head: baseline,
  approvals: [],
});

const listSubjects = (approvals: Approval[], test: (weakening: Weakening) => boolean): Set<string> =>
  new Set(approvals.flatMap(({ accepted }) => accepted.filter(test).map(({ subject }) => subject)));

function hasSteadyCheck(testCase: Case, { checks }: BaselineCase): boolean {
  const counts = [...listAllChecks(testCase), ...listQuestions(testCase)].flatMap(({ key }) => checks?.[key] ?? []);
  return counts.some(({ passes, runs }) => passes === runs);
}

/** An unchanged case gets the base's counts, unless an approval accepts its drop. Any other case gets the head's. */
export function attachBaselines(
  cases: Case[],
  { base, head, approvals, baseCases }: Baselines,
  hasGainedChecks: SuiteFacts['hasGainedChecks'] = () => false,
): GateCase[] {
  const atBase = indexCases(head && base?.scripted !== head.scripted ? undefined : base);
  const atHead = indexCases(head);
  const dropped = listSubjects(approvals, (each) => isDrop(each) && !['higher_spend', 'under_bar'].includes(each.kind));
  const costlier = listSubjects(approvals, ({ kind }) => kind === 'higher_spend');
  const waived = listSubjects([...(base?.approvals ?? []), ...approvals], ({ kind }) => kind === 'waiver');
  const suiteSpend = findSuiteSpend(atBase.size > 0 ? base : head, new Set(cases.map(({ id }) => id)));
  return cases.map((testCase) => {
    const { id, category, agent, fingerprint } = testCase;
    const candidates = dropped.has(id) ? [atHead.get(id)] : [atBase.get(id), atHead.get(id)];
    // A case that only gained checks keeps its old counts until it is recorded again.
    const entry =
      candidates.find((candidate) => candidate?.fingerprint === fingerprint) ??
      candidates.find((candidate) => candidate && hasGainedChecks(id, candidate));
    const isEdited = baseCases && baseCases.get(id)?.fingerprint !== fingerprint;
    if (!entry) return { id, category, agent, isChanged: isEdited };
    return {
      id,
      category,
      agent,
      baseline: pickCounts(entry),
      baselineChecks: entry.checks,
      hasSteadyCheck: entry.passes < entry.runs && hasSteadyCheck(testCase, entry),
      baselineSpend: (costlier.has(id) ? atHead.get(id) : entry)?.spend ?? suiteSpend,
      isChanged: isEdited || entry !== atBase.get(id),
      accepted: dropped.has(id),
      acceptedSpend: costlier.has(id),
      waived: waived.has(id) && entry.passes < entry.runs,
    };
  });
}

/**
 * Returns the bars that apply to a change. Without a bar, the baseline's rate is the minimum. A new, lower bar needs no
 * approval, so it takes effect only after the merge.
 */
export function chooseBars(bars: Bars, categories: string[], base: Baseline | undefined) {
  const cases = Object.values(base?.cases ?? {});
  const before = base?.policy.bars ?? bars;
  const asksLess = (was: number | undefined, now: number | undefined, rate: number | null) =>
    was === undefined && now !== undefined && rate !== null && isUnder(now, rate);
  const rateOf = (name: string) => meanRate(cases.filter(({ category }) => category === name));

  const names = [...new Set(categories)].sort();
  const waiting = names.filter((name) => asksLess(getBar(before, name), getBar(bars, name), rateOf(name)));
  const overallWaits = asksLess(before.overall, bars.overall, meanRate(cases));
  const subjects = overallWaits ? [...waiting, 'overall'] : waiting;
  if (subjects.length === 0) return { bars, warnings: [] };

  const kept = names.flatMap((name) => {
    const bar = waiting.includes(name) ? undefined : getBar(bars, name);
    return bar === undefined ? [] : [[name, bar] as const];
  });
  const warning: Reason = {
    code: 'added_bar',
    subject: 'bars',
    message: `The baseline was the bar for ${subjects.join(', ')}, and this change sets a bar under it. The new bar applies once it is merged.`,
  };
  return {
    bars: { overall: overallWaits ? undefined : bars.overall, categories: Object.fromEntries(kept) },
    warnings: [warning],
  };
}

export const atPrices = (cases: GateCase[], prices: Record<string, Price>): GateCase[] =>
  cases.map((each) => (each.baselineSpend ? { ...each, baselineSpend: reprice(each.baselineSpend, prices) } : each));
