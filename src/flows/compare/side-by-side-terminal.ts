import type { Group, Report, Row } from '../../core/report.ts';
import { buildHeadline, scriptedNotice } from '../../report/headline.ts';
import { labelCase, labelGroup, verdictTones } from '../../report/results.ts';
import { describeEffort, listSpendRows } from '../../report/run-facts.ts';
import { describeNoise, listDifferingCases } from '../../report/sides.ts';
import { paint, renderTable } from '../../report/terminal/table.ts';
import type { Terminal } from '../../report/terminal/terminal.ts';
import { listed, resultCell, styles, wrap } from '../../report/terminal/terminal.ts';
import { none, outOf, percent, points, whole } from '../../text/figures.ts';
import { withoutCommands } from '../../text/plain-text.ts';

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
