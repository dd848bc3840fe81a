import { count, none, outOf } from './figures.ts';
import { clip } from './plain-text.ts';
import type { Attempt, Report, Row } from './report.ts';
import { renderTable } from './table.ts';

const standing = (row: Row) => `${row.status}, ${outOf(row)}, score ${row.score?.toFixed(2) ?? none}`;

const missOf = ({ criterion, reason }: Attempt) => criterion ?? reason;

/** The cases whose attempts a regrade judged differently. */
export function renderRegrade(before: Report, after: Report, { color }: { color: boolean }): string {
  const earlier = new Map(before.rows.map((row) => [row.id, row]));
  let outcomes = 0;
  const rows = after.rows.flatMap((row) => {
    const old = earlier.get(row.id) ?? row;
    const moved = row.attempts.flatMap((now) => {
      const then = old.attempts.find(({ number }) => number === now.number) ?? now;
      if (now.outcome === then.outcome) return [];
      return now.outcome === 'pass' ? `no longer missed: ${missOf(then)}` : `now: ${missOf(now)}`;
    });
    outcomes += moved.length;
    if (moved.length === 0 && standing(old) === standing(row)) return [];
    return [[row.id, standing(old), standing(row), clip(moved[0] ?? '', 80)]];
  });
  if (rows.length === 0) return 'Regraded with no agent call: nothing changed.';
  const table = renderTable(['Case', 'Before', 'After', 'Why'], rows, { color });
  return `Regraded with no agent call: ${count(outcomes, 'outcome')} changed, in ${count(rows.length, 'case')}.\n${table}`;
}
