import type { Row } from '../../../core/report.ts';
import { listDifferingCases } from '../../sides.ts';
import type { Address } from '../address.ts';
import { findings, report } from '../data.ts';
import { countBase } from '../sides.ts';
import { matchesQuery, parseQuery } from './search.ts';

const flagged = new Set(findings.map(({ row }) => row));
const differing = new Set(report.sides && listDifferingCases(report));

/** A case that is a reason for the verdict is not passing, even if most of its attempts passed. */
const isNotPassing = (row: Row) => flagged.has(row) || (!row.pass && row.change !== 'removed');

interface ResultFilter {
  /** Its value in the address. */
  key: string;
  label: string;
  test(row: Row): boolean;
}

const allResultFilters: ResultFilter[] = [
  { key: '', label: 'All', test: () => true },
  { key: 'differ', label: 'Different', test: (row) => differing.has(row) },
  { key: 'fail', label: 'Not passing', test: isNotPassing },
  { key: 'flip', label: report.sides ? 'Worse' : 'Flipped', test: ({ change }) => change === 'flip' },
  { key: 'error', label: 'With errors', test: ({ errors }) => errors > 0 },
  { key: 'flaky', label: 'Flaky', test: ({ status }) => status === 'flaky' },
  { key: 'fixed', label: report.sides ? 'Better' : 'Fixed', test: ({ change }) => change === 'fixed' },
  { key: 'edited', label: 'New or edited', test: ({ change }) => change === 'new' || change === 'edited' },
  { key: 'base', label: 'Ran on the base', test: (row) => !report.sides && countBase(row) !== undefined },
  { key: 'pass', label: 'Passing', test: (row) => row.pass === true && !isNotPassing(row) },
];

/** The filters that match a case of this report. */
export const resultFilters = allResultFilters
  .map((filter) => ({ ...filter, cases: report.rows.filter(filter.test).length }))
  .filter(({ cases }) => cases > 0);

const worstFirst: ((row: Row) => boolean)[] = [
  ({ change }) => change === 'flip',
  (row) => flagged.has(row) || differing.has(row),
  ({ status }) => status === 'fail',
  isNotPassing,
  ({ status }) => status === 'flaky',
  ({ change }) => change !== null && change !== 'held',
  () => true,
];

const sortedRows = report.rows
  .map((row) => ({ row, rank: worstFirst.findIndex((test) => test(row)) }))
  .sort((a, b) => a.rank - b.rank)
  .map(({ row }) => row);

/** Lists the cases that the address asks for, the worst first. */
export function filterCases({ search, result, category }: Address): Row[] {
  const filter = resultFilters.find(({ key }) => key === result);
  const patterns = parseQuery(search);
  return sortedRows.filter(
    (row) => (!filter || filter.test(row)) && (!category || row.category === category) && matchesQuery(row, patterns),
  );
}
