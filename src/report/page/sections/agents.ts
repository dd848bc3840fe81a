import type { Row } from '../../../core/report.ts';
import { none, outOf } from '../../../text/figures.ts';
import { agentsTitle, alignAgents, type SharedCase } from '../../agents.ts';
import { labelCase } from '../../results.ts';
import { caseLink } from '../address.ts';
import { report } from '../data.ts';
import { badge, type Child, type Column, disclosure, type Section, table } from '../dom.ts';

const maxOpenRows = 20;

const renderResult = (row: Row | undefined): Child =>
  row ? [badge(labelCase(row, report)), ' ', caseLink({ case: row.id }, outOf(row))] : none;

export function agentsSection(): Section {
  const { agents, cases } = alignAgents(report.rows);
  const columns: Column<SharedCase>[] = [
    { title: 'Case', cell: ({ id }) => id },
    ...agents.map((title, index) => ({ title, cell: ({ rows }: SharedCase) => renderResult(rows[index]) })),
  ];
  const rest = table('More agents side by side', columns, cases.slice(maxOpenRows));
  return {
    title: agentsTitle,
    content: [table(agentsTitle, columns, cases.slice(0, maxOpenRows)), rest && disclosure('The other cases', rest)],
  };
}
