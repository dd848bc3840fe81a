import { type Approval, type Baseline, indexCases, pickCounts, type Weakening } from '../../core/baseline.ts';
import { findSuiteSpend } from '../baseline/spend.ts';
import type { SuiteFacts } from '../baseline/stale.ts';
import type { GateCase } from '../decision.ts';
import { isDrop } from './drops.ts';

/** The date is left out, so that a copy of an approval with a new date is still the same approval. */
export const identifyApproval = ({ by, note, run_url, accepted }: Approval): string =>
  JSON.stringify([
    by,
    note,
    run_url,
    accepted.map(({ kind, subject, before, after }) => [kind, subject, before, after]),
  ]);

/** Lists the approvals that the head adds. A copy of an old approval is not new. */
export function findNewApprovals(base: Baseline | undefined, head: Baseline | undefined): Approval[] {
  const old = new Set(base?.approvals.map(identifyApproval));
  return head?.approvals.filter((approval) => !old.has(identifyApproval(approval))) ?? [];
}

/** Lists the weakenings that no approval names exactly, alone or in steps (12/12 to 11/12, then 11/12 to 9/12). */
export function findUnapproved(weakenings: Weakening[], approvals: Approval[]): Weakening[] {
  const steps = new Map<string, Weakening[]>();
  for (const step of approvals.flatMap(({ accepted }) => accepted)) {
    const topic = `${step.kind} ${step.subject}`;
    steps.set(topic, [...(steps.get(topic) ?? []), step]);
  }
  return weakenings.filter(({ kind, subject, before, after }) => {
    const reached = new Set([before]);
    for (const step of steps.get(`${kind} ${subject}`) ?? []) {
      if (!reached.has(step.before)) continue;
      if (step.after === after) return false;
      reached.add(step.after);
    }
    return true;
  });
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

/** An unchanged case gets the base's counts, unless an approval accepts its drop. Any other case gets the head's. */
export function attachBaselines(
  cases: { id: string; category: string; fingerprint: string }[],
  { base, head, approvals, baseCases }: Baselines,
  hasGainedChecks: SuiteFacts['hasGainedChecks'] = () => false,
): GateCase[] {
  const atBase = indexCases(head && base?.scripted !== head.scripted ? undefined : base);
  const atHead = indexCases(head);
  const dropped = listSubjects(approvals, (each) => isDrop(each) && !['higher_spend', 'under_bar'].includes(each.kind));
  const costlier = listSubjects(approvals, ({ kind }) => kind === 'higher_spend');
  const waived = listSubjects([...(base?.approvals ?? []), ...approvals], ({ kind }) => kind === 'waiver');
  const suiteSpend = findSuiteSpend(atBase.size > 0 ? base : head, new Set(cases.map(({ id }) => id)));
  return cases.map(({ id, category, fingerprint }) => {
    const candidates = dropped.has(id) ? [atHead.get(id)] : [atBase.get(id), atHead.get(id)];
    // A case that only gained checks keeps its old counts until it is recorded again.
    const entry =
      candidates.find((candidate) => candidate?.fingerprint === fingerprint) ??
      candidates.find((candidate) => candidate && hasGainedChecks(id, candidate.fingerprint));
    const isEdited = baseCases && baseCases.get(id)?.fingerprint !== fingerprint;
    if (!entry) return { id, category, isChanged: isEdited };
    return {
      id,
      category,
      baseline: pickCounts(entry),
      baselineSpend: (costlier.has(id) ? atHead.get(id) : entry)?.spend ?? suiteSpend,
      isChanged: isEdited || entry !== atBase.get(id),
      accepted: dropped.has(id),
      acceptedSpend: costlier.has(id),
      waived: waived.has(id) && entry.passes < entry.runs,
    };
  });
}
