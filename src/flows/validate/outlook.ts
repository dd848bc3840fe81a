import { type Baseline, casesOf } from '../../gate/baseline.ts';
import { forecast } from '../../gate/forecast.ts';
import type { Outlook } from '../../report/validation.ts';
import type { Suite } from '../../suite/suite.ts';

/** What the gate will do with this suite, going by the cases that the baseline still describes. */
export function outlookOf({ cases, config }: Suite, baseline: Baseline): Outlook {
  const recorded = casesOf(baseline);
  const waivers = baseline.approvals.flatMap(({ accepted }) => accepted).filter(({ kind }) => kind === 'waiver');
  const waived = new Set(waivers.map(({ subject }) => subject));
  const measured = cases.flatMap(({ id, category, fingerprint }) => {
    const counts = recorded.get(id);
    if (counts?.fingerprint !== fingerprint) return [];
    return { id, category, baseline: counts, waived: waived.has(id) && counts.passes < counts.runs };
  });
  return {
    ...forecast(measured, config.rules),
    cases: measured.length,
    scripted: baseline.scripted,
    perAttempt: baseline.per_attempt,
    concurrency: config.concurrency,
    budget: config.budget.check,
  };
}
