import type { JournalEntry } from '../../core/attempt.ts';
import type { Report, Row } from '../../core/report.ts';
import type { Session } from '../../core/session.ts';
import { buildContrast } from '../../report/contrast.ts';
import { collectFindings, pickBaseAttempt } from '../../report/evidence.ts';
import { readJournal } from '../../store/journal.ts';
import { findChangedLine } from '../../system/git/changed-line.ts';

/** No comment has room for more. */
const mostCases = 200;

async function readEntries(session: Session, journal: string | null, wanted: Set<string>) {
  const entries = new Map<string, JournalEntry>();
  for await (const entry of journal && wanted.size > 0 ? readJournal(session, journal) : []) {
    const key = `${entry.harness} ${entry.attempt.number} ${entry.case}`;
    if (wanted.has(key)) entries.set(key, entry);
  }
  return entries;
}

/** Adds to each failing case where its attempts part from the base's, and a changed line of the file that broke it. */
export async function explainRows(session: Session, report: Report): Promise<Report> {
  if (report.mode !== 'check' && report.mode !== 'drift') return report;
  const shown = collectFindings(report)
    .findings.slice(0, mostCases)
    .map(({ row, failed }) => ({
      row,
      turn: failed?.failed_turn?.number,
      keys: [`head ${failed?.number} ${row.id}`, `base ${pickBaseAttempt(row)?.number} ${row.id}`],
    }));
  const entries = await readEntries(session, report.journal, new Set(shown.flatMap(({ keys }) => keys)));
  const lines = new Map<string, number | undefined>();
  const explained = new Map<Row, Row>();
  for (const { row, turn, keys } of shown) {
    const [head, base] = keys.map((key) => entries.get(key));
    const { attribution } = row;
    const file = attribution?.file;
    if (file && report.base && !lines.has(file.path))
      lines.set(file.path, await findChangedLine(session.root, report.base, file.path));
    explained.set(row, {
      ...row,
      contrast: head && buildContrast(head, base, turn),
      ...(file && { attribution: { ...attribution, file: { ...file, line: lines.get(file.path) } } }),
    });
  }
  return { ...report, rows: report.rows.map((row) => explained.get(row) ?? row) };
}
