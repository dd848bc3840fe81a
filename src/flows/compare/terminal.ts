import type { Attempt } from '../../core/attempt.ts';
import type { Group, Report, Row } from '../../core/report.ts';
import type { ComparedRow, ComparedSide, Comparison } from '../../gate/comparison.ts';
import { buildHeadline, scriptedNotice } from '../../report/headline.ts';
import { describeNoise, labelCase, labelGroup, listDifferingCases, verdictTones } from '../../report/results.ts';
import { describeEffort, listSpendRows } from '../../report/run-facts.ts';
import type { Cell } from '../../report/terminal/table.ts';
import { paint, renderTable } from '../../report/terminal/table.ts';
import type { Terminal } from '../../report/terminal/terminal.ts';
import { listed, resultCell, styles, wrap } from '../../report/terminal/terminal.ts';
import { count, decimal, none, outOf, percent, points, whole } from '../../text/figures.ts';
import { clip, oneLine, withoutCommands } from '../../text/plain-text.ts';

const changes: Record<ComparedRow['change'], Cell> = {
  flip: { text: 'flip', style: 'red' },
  fixed: { text: 'fixed', style: 'green' },
  not_measured: { text: 'not measured', style: 'yellow' },
  held: 'held',
  new: 'new',
};

const result = (side: ComparedSide | null) => (side?.pass == null ? none : side.pass ? 'pass' : 'fail');
const signed = (delta: number | null) => (delta === null ? none : `${delta > 0 ? '+' : ''}${delta.toFixed(2)}`);

function pair({ before, after }: ComparedRow, key: 'score' | 'tool_calls' | 'tool_errors'): string {
  const show = (value: number | null | undefined) =>
    value == null ? none : key === 'score' ? value.toFixed(2) : decimal(value);
  return `${show(before?.[key])} → ${show(after?.[key])}`;
}

export function renderComparison({ rows, scripted, spend }: Comparison, { color }: { color: boolean }): string {
  const tools = rows.some(({ before, after }) => before?.tool_calls || after?.tool_calls);
  const table = renderTable(
    ['Case', 'Result', 'Change', 'Score', 'Delta', ...(tools ? ['Tool calls', 'Tool errors'] : [])],
    rows.map((row) => [
      row.id,
      `${result(row.before)} → ${result(row.after)}`,
      changes[row.change],
      pair(row, 'score'),
      signed(row.delta),
      ...(tools ? [pair(row, 'tool_calls'), pair(row, 'tool_errors')] : []),
    ]),
    { color, right: ['Delta'] },
  );
  const passing = (side: 'before' | 'after') =>
    `${rows.filter((row) => row[side]?.pass).length}/${rows.filter((row) => row[side]).length}`;
  const totals = `Passing: ${passing('before')} → ${passing('after')}.`;
  const right = ['Before', 'After', 'Change'];
  const spending = spend ? [renderTable(['Per attempt', ...right], listSpendRows(spend), { color, right })] : [];
  return [table, ...spending, totals, ...(scripted ? [scriptedNotice] : [])].join('\n\n');
}

/** Why the comparison did not pass. */
export function comparisonSummary({ reasons, verdict }: Comparison): string {
  const flips = reasons.filter(({ code }) => code === 'flip').length;
  const gaps = reasons.length > flips ? `, and ${reasons.length - flips} could not be compared` : '';
  const opening = verdict === 'fail' ? `${count(flips, 'case')} regressed from pass to fail${gaps}:` : 'Inconclusive:';
  return [opening, ...reasons.map(({ message }) => `  ${oneLine(message)}`)].join('\n');
}

const standing = (row: Row) => `${row.status}, ${outOf(row)}, score ${row.score?.toFixed(2) ?? none}`;

const describeResult = ({ criterion, reason }: Attempt) => criterion ?? reason;

/** The cases whose attempts a regrade judged differently. */
export function renderRegrade(before: Report, after: Report, { color }: { color: boolean }): string {
  const earlier = new Map(before.rows.map((row) => [row.id, row]));
  let outcomes = 0;
  const rows = after.rows.flatMap((row) => {
    const old = earlier.get(row.id) ?? row;
    const moved = row.attempts.flatMap((now) => {
      const then = old.attempts.find(({ number }) => number === now.number) ?? now;
      if (now.outcome === then.outcome) return [];
      return now.outcome === 'pass' ? `no longer fails: ${describeResult(then)}` : `now: ${describeResult(now)}`;
    });
    outcomes += moved.length;
    if (moved.length === 0 && standing(old) === standing(row)) return [];
    return [[row.id, standing(old), standing(row), clip(moved[0] ?? '', 80)]];
  });
  if (rows.length === 0) return 'Regraded with no agent call: nothing changed.';
  const table = renderTable(['Case', 'Before', 'After', 'Why'], rows, { color });
  return `Regraded with no agent call: ${count(outcomes, 'outcome')} changed, in ${count(rows.length, 'case')}.\n${table}`;
}

/** Shows the report of `compare --model` or `compare --without`. */
export function renderSides(report: Report, terminal: Terminal): string {
  const { sides, categories, overall, spend } = report;
  const { color } = terminal;
  const table = (first: string[], last: string[], rows: Parameters<typeof renderTable>[1]) =>
    rows.length > 0 ? renderTable([...first, 'A', 'B', ...last], rows, { color, right: rightColumns }) : '';
  const groupRow = (group: Group) => [
    group === overall ? { text: 'overall', style: 'bold' as const } : group.name,
    whole(group.cases),
    percent(group.bar),
    percent(group.baseline),
    percent(group.rate),
    points(group.baseline, group.rate),
    group.margin === undefined ? none : `±${whole(group.margin * 100)} pts`,
    resultCell(labelGroup(group, report)),
  ];
  const caseRow = (row: Row) => [
    row.id,
    row.baseline ? outOf(row.baseline) : none,
    outOf(row),
    resultCell(labelCase(row, report)),
  ];
  const { verdict, why } = buildHeadline(report);
  const gaps = report.reasons.filter(({ code }) => code !== 'flip' && code !== 'overall_drop');
  const blocks = [
    [wrap('A: ', sides?.before ?? '', terminal), wrap('B: ', sides?.after ?? '', terminal)].join('\n'),
    table(['Category', 'Cases', 'Bar'], ['Change', 'Noise', 'B is'], [...categories, overall].map(groupRow)),
    table(['Case'], ['B is'], listDifferingCases(report).map(caseRow)),
    table(['Per attempt'], ['Change'], listSpendRows(spend)),
    wrap('', `${describeNoise(report)} Ran ${describeEffort(report)}.`, terminal),
    listed(report.warnings, ({ message }) => wrap('warning: ', message, terminal)).join('\n'),
    [
      paint(
        color,
        'bold',
        paint(color, styles[verdictTones[report.verdict]], wrap('', `${verdict}: ${why}`, terminal)),
      ),
      ...listed(gaps, ({ message }) => wrap('  - ', message, terminal)),
      ...(report.scripted ? [paint(color, 'cyan', scriptedNotice)] : []),
    ].join('\n'),
  ];
  return withoutCommands(blocks.filter(Boolean).join('\n\n'));
}

const rightColumns = ['Cases', 'Bar', 'A', 'B', 'Change', 'Noise'];
