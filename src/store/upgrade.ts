import type { Attempt, JournalEntry } from '../core/attempt.ts';
import { isCounted } from '../core/attempt.ts';
import type { Report, Row } from '../core/report.ts';

// Only this file knows how the reports and journals of earlier releases differ. They have the same format number.
// Histories, calibrations, labels and sealed hold-outs have only gained optional keys, so they need no upgrade.

/** An error in grading had no `stage`, and its reason began with these words. */
function upgradeAttempt(attempt: Attempt): Attempt {
  const { outcome, stage, reason } = attempt;
  const wasInGrading = outcome === 'error' && !stage && /^(the judge|no typed output)/.test(reason);
  return wasInGrading ? { ...attempt, stage: 'judge' } : attempt;
}

export const upgradeJournalEntry = (entry: JournalEntry): JournalEntry => ({
  ...entry,
  attempt: upgradeAttempt(entry.attempt),
});

/** No error counted as an attempt in the reports that had no total of `attempts`. */
export function upgradeReport(report: Report): Report {
  const rows = report.rows.map((row) => ({ ...row, attempts: row.attempts.map(upgradeAttempt) }));
  const lacksErrors = ({ runs, attempts }: Row) => runs < attempts.filter(isCounted).length;
  return {
    ...report,
    ...(report.attempts === undefined && rows.some(lacksErrors) && { errors_not_counted: true }),
    rows,
  };
}
