import type { Approval, Baseline, BaselineCase, Weakening } from '../core/baseline.ts';
import { indexCases, pickCounts } from '../core/baseline.ts';
import type { Case } from '../core/case.ts';
import type { AttemptSpend } from '../core/spend.ts';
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
  /** The base's counts say nothing about these cases. */
  edited?: ReadonlySet<string>;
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
export function attachBaselines(cases: Case[], { base, head, approvals, baseCases, edited }: Baselines): GateCase[] {
  const atBase = indexCases(head && base?.scripted !== head.scripted ? undefined : base);
  const atHead = indexCases(head);
  const dropped = listSubjects(approvals, (each) => isDrop(each) && !['higher_spend', 'under_bar'].includes(each.kind));
  const costlier = listSubjects(approvals, ({ kind }) => kind === 'higher_spend');
  const waived = listSubjects([...(base?.approvals ?? []), ...approvals], ({ kind }) => kind === 'waiver');
  const suiteSpend = findSuiteSpend(atBase.size > 0 ? base : head, new Set(cases.map(({ id }) => id)));
  return cases.map((testCase) => {
    const { id, category, agent, fingerprint } = testCase;
    const candidates = dropped.has(id) ? [atHead.get(id)] : [atBase.get(id), atHead.get(id)];
    // A case that got no easier keeps its old counts until it is recorded again.
    const keepsCounts = atBase.has(id) && !edited?.has(id);
    const entry =
      candidates.find((line) => line?.fingerprint === fingerprint) ?? (keepsCounts ? candidates[0] : undefined);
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

export const atPrices = (cases: GateCase[], prices: Record<string, Price>): GateCase[] =>
  cases.map((each) => (each.baselineSpend ? { ...each, baselineSpend: reprice(each.baselineSpend, prices) } : each));
