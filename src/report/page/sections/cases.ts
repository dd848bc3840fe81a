import type { Row } from '../../../core/report.ts';
import type { Counts } from '../../../core/tally.ts';
import { count, none, outOf, whole } from '../../../text/figures.ts';
import { labelCase } from '../../results.ts';
import type { Address } from '../address.ts';
import { address, caseLink, changeAddress, onAddressChange, visit } from '../address.ts';
import { cutSnippet, findBesideFocus, markMatches, renderAttempts } from '../attempts.ts';
import { renderSince } from '../cause.ts';
import { countBase, report } from '../data.ts';
import type { Child, Column, Section } from '../dom.ts';
import { badge, h, jumpTo, tableAround, tableRow } from '../dom.ts';
import {
  categories,
  filterCases,
  findPassages,
  parseQuery,
  renderControls,
  searchBox,
  updateControls,
} from '../filter.ts';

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

const caseColumns = columns.filter((column) => column !== false);

/** Rows are drawn a page at a time, so the size of the run does not matter. */
const pageSize = 50;

const status = h('output', 'quiet');
const body = h('tbody', { onkeydown: moveFocus });
const more = h('button', { className: 'more', onclick: () => showMore()?.querySelector('a')?.focus() }, 'Show more');
const clear = h('button', { className: 'more', onclick: () => showCases({}) }, 'No case matches. Clear the filters');

let matches: Row[] = [];
let appliedFilters: string | undefined;

/** Returns the first of the new rows. */
function showMore(): HTMLElement | undefined {
  const page = matches.slice(body.rows.length, body.rows.length + pageSize).map((row) => tableRow(caseColumns, row));
  body.append(...page);
  more.hidden = body.rows.length === matches.length;
  return page[0];
}

/** Opening a case must not draw the rows again, because the focus returns to one of them. */
function applyFilters(): void {
  const filters = [address.search, address.result, address.category].join('\n');
  if (filters === appliedFilters) return;
  appliedFilters = filters;
  matches = filterCases(address);
  status.value = `${whole(matches.length)} of ${count(report.rows.length, 'case')}`;
  clear.hidden = matches.length > 0;
  updateControls();
  body.replaceChildren();
  showMore();
}

function findNextFocus(row: Element, key: string): HTMLElement | null | undefined {
  if (key === 'ArrowUp') return row.previousElementSibling?.querySelector('a') ?? searchBox;
  if (key === 'ArrowDown') return (row.nextElementSibling ?? showMore())?.querySelector('a');
  return findBesideFocus(row, key);
}

function moveFocus(event: KeyboardEvent): void {
  const row = (event.target as Element).closest('tr');
  // With Alt, the left arrow is the browser's Back.
  const next = row && !event.altKey && findNextFocus(row, event.key);
  if (!next) return;
  event.preventDefault();
  next.focus();
}

function leaveSearchBox(event: KeyboardEvent): void {
  const first = body.querySelector('a');
  if (!first || event.isComposing || (event.key !== 'ArrowDown' && event.key !== 'Enter')) return;
  event.preventDefault();
  first.focus();
  if (event.key === 'Enter') first.click();
}

function focusSearchBox(event: KeyboardEvent): void {
  if (event.key !== '/' || event.target === searchBox || address.case) return;
  event.preventDefault();
  status.closest('section')?.scrollIntoView();
  searchBox.select();
  searchBox.focus();
}

/** Replaces the filters, and moves to the list. */
export function showCases({ result, category }: Address): void {
  changeAddress({ search: undefined, result, category });
  jumpTo(status.closest('section') ?? status);
}

/** Renders a category's name, which leads to its cases. Hold-outs are not listed, so theirs is plain text. */
export const linkToCategory = (category: string, result?: string): Child =>
  categories.has(category)
    ? h('button', { className: 'link', onclick: () => showCases({ category, result }) }, category)
    : category;

export function casesSection(): Section {
  searchBox.onkeydown = leaveSearchBox;
  document.addEventListener('keydown', focusSearchBox);
  onAddressChange(applyFilters);
  applyFilters();
  const list = h('div', 'cases', renderControls(status), tableAround('Cases', caseColumns, body), more, clear);
  return { title: 'Cases', content: report.rows.length > 0 && list };
}
