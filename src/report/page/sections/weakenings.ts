import type { Weakening } from '../../../core/baseline.ts';
import { describeApproval, weakeningColumns, weakeningRow } from '../../approvals.ts';
import { report } from '../data.ts';
import { h, type Section } from '../dom.ts';
import { textTable } from '../table.ts';

const renderTable = (weakenings: Weakening[]) =>
  textTable('Weakenings', weakeningColumns, weakenings.map(weakeningRow));

export function weakeningsSection(): Section {
  const { approvals, unapproved } = report;
  const approved = approvals.map((approval) => [
    h('h3', '', describeApproval(approval)),
    h('p', '', approval.note),
    renderTable(approval.accepted),
  ]);
  return {
    title: 'Weakenings',
    content: [unapproved.length > 0 && h('h3', 'bad', 'With no approval'), renderTable(unapproved), approved],
  };
}
