import { type Approval, type Baseline, indexCases, pickCounts, type Weakening } from '../../core/baseline.ts';
import { findSuiteSpend } from '../baseline/spend.ts';
import type { SuiteFacts } from '../baseline/stale.ts';
import type { GateCase } from '../decision.ts';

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
}

/** Uses one baseline as both the base's and the head's, for a run that has no base commit. */
export const asRecorded = (baseline: Baseline | undefined): Baselines => ({
  base: baseline,
  head: baseline,
  approvals: [],
});

/** An unchanged case gets the base's counts, unless an approval names it. Any other case gets the head's. */
export function attachBaselines(
  cases: { id: string; category: string; fingerprint: string }[],
  { base, head, approvals }: Baselines,
  hasGainedChecks: SuiteFacts['hasGainedChecks'] = () => false,
): GateCase[] {
  const atBase = indexCases(head && base?.scripted !== head.scripted ? undefined : base);
  const atHead = indexCases(head);
  const named = new Set(approvals.flatMap(({ accepted }) => accepted.map(({ subject }) => subject)));
  const waived = new Set(
    [...(base?.approvals ?? []), ...approvals]
      .flatMap(({ accepted }) => accepted)
      .filter(({ kind }) => kind === 'waiver')
      .map(({ subject }) => subject),
  );
  const suiteSpend = findSuiteSpend(atBase.size > 0 ? base : head, new Set(cases.map(({ id }) => id)));
  return cases.map(({ id, category, fingerprint }) => {
    const candidates = named.has(id) ? [atHead.get(id)] : [atBase.get(id), atHead.get(id)];
    // A case that only gained checks keeps its old counts until it is recorded again.
    const entry =
      candidates.find((candidate) => candidate?.fingerprint === fingerprint) ??
      candidates.find((candidate) => candidate && hasGainedChecks(id, candidate.fingerprint));
    if (!entry) return { id, category };
    return {
      id,
      category,
      baseline: pickCounts(entry),
      baselineSpend: entry.spend ?? suiteSpend,
      accepted: named.has(id),
      waived: waived.has(id) && entry.passes < entry.runs,
    };
  });
}
