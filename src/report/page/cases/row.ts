import type { Row } from '../../../core/report.ts';
import type { Counts } from '../../../core/tally.ts';
import { none, outOf } from '../../../text/figures.ts';
import { labelCase } from '../../results.ts';
import { address, caseLink, visit } from '../address.ts';
import { renderAttempts } from '../attempts.ts';
import { renderSince } from '../cause.ts';
import { report } from '../data.ts';
import { badge, type Child, h } from '../dom.ts';
import { countBase } from '../sides.ts';
import type { Column } from '../table.ts';
import { cutSnippet, markMatches } from './marks.ts';
import { findPassages, parseQuery } from './search.ts';

/** During a search the link leads to the attempt that matches, and the matching words stand below it. */
function renderName(row: Row): Child {
  const patterns = parseQuery(address.search);
  const passages = findPassages(row, patterns);
  const link = caseLink({ ...passages[0]?.target, case: row.id }, row.id);
  markMatches(link, patterns);
  const snippets = passages.map(({ label, text }) => {
    const snippet = h('span', '', cutSnippet(text, patterns));
    markMatches(snippet, patterns);
    return h('p', 'facts', `${label}: `, snippet);
  });
  return [link, snippets];
}

function renderCategory({ category }: Row): Child {
  const element = h('span', 'quiet', category);
  markMatches(element, parseQuery(address.search));
  return element;
}

function renderResult(row: Row): Child {
  const isChanged = row.change === 'new' || row.change === 'edited';
  return [badge(labelCase(row, report)), isChanged && h('small', '', ` ${row.change}`), renderSince(row)];
}

const formatCounts = (counts: Counts | null | undefined) => (counts?.runs ? outOf(counts) : none);

const { rows, sides } = report;

const columns: (Column<Row> | false)[] = [
  { title: 'Case', cell: renderName },
  { title: 'Result', kind: 'result', cell: renderResult },
  { title: 'Category', cell: renderCategory },
  rows.some(({ baseline }) => baseline) && {
    title: sides ? 'A' : 'Baseline',
    kind: 'figure',
    cell: ({ baseline }) => formatCounts(baseline),
  },
  !sides &&
    rows.some(countBase) && { title: 'Base commit', kind: 'figure', cell: (row) => formatCounts(countBase(row)) },
  { title: sides ? 'B' : 'Passed', kind: 'figure', cell: (row) => h('strong', '', formatCounts(row)) },
  {
    title: 'Attempts',
    kind: 'picture',
    cell: ({ id, attempts }) => renderAttempts(attempts, ({ number }) => visit({ case: id, attempt: String(number) })),
  },
];

export const caseColumns = columns.filter((column) => column !== false);
