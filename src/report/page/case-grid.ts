import type { Row } from '../../core/report.ts';
import { count, none, outOf, whole } from '../../text/figures.ts';
import { labelCase } from '../results.ts';
import { attemptSquares, besideFocus } from './attempt-squares.ts';
import type { OpenCase } from './case-dialog.ts';
import { badge, type Child, h } from './dom.ts';

const pageSize = 100;
const worstFirst = ['flip', 'unresolved', 'fail', 'error', 'flaky', 'not run', 'fixed', 'removed', 'pass'];
const columns = ['Case', 'Category', 'Result', 'Passed', 'Baseline', 'Attempts'];

const searchable = ({ id, category, agent, attempts }: Row) =>
  [id, category, agent, ...new Set(attempts.flatMap(({ answer, criterion, reason }) => [answer, criterion, reason]))]
    .join('\n')
    .toLowerCase();

function gridRow(row: Row, open: OpenCase): HTMLElement {
  const squares = attemptSquares(row.attempts, (attempt) => open(row, attempt));
  return h(
    'tr',
    '',
    h('td', '', h('button', { className: 'link', onclick: () => open(row) }, row.id)),
    h('td', 'quiet', row.category),
    h('td', '', badge(labelCase(row))),
    h('td', 'figure', row.runs > 0 ? outOf(row) : none),
    h('td', 'figure quiet', row.baseline ? outOf(row.baseline) : none),
    h('td', '', h('div', 'squares', squares)),
  );
}

function moveFocus(event: KeyboardEvent): void {
  const row = (event.target as Element).closest('tr');
  const neighbour = { ArrowUp: row?.previousElementSibling, ArrowDown: row?.nextElementSibling }[event.key];
  const target = neighbour?.querySelector('button') ?? (row && besideFocus(row, event.key));
  if (!target) return;
  event.preventDefault();
  target.focus();
}

/** A drop-down of the values that occur, each with its count. */
function filter(label: string, all: string, values: string[]): HTMLSelectElement {
  const counts = new Map<string, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  const options = [...counts].map(([value, amount]) => h('option', { value }, `${value} (${whole(amount)})`));
  return h('select', { ariaLabel: label }, h('option', { value: '' }, all), options);
}

/** Cases by attempts, the worst first. Rows are drawn a page at a time, so the size of the run does not matter. */
export function caseGrid(rows: Row[], open: OpenCase): Child {
  const cases = rows
    .map((row) => ({ row, result: labelCase(row).text, text: searchable(row) }))
    .sort((a, b) => worstFirst.indexOf(a.result) - worstFirst.indexOf(b.result));
  const search = h('input', { type: 'search', ariaLabel: 'Search', placeholder: 'Search cases and answers  ( / )' });
  const result = filter(
    'Result',
    'Every result',
    cases.map((each) => each.result),
  );
  const category = filter('Category', 'Every category', rows.map((row) => row.category).sort());
  const status = h('output', 'quiet');
  const body = h('tbody', { onkeydown: moveFocus });
  const more = h(
    'button',
    { className: 'more', onclick: () => showMore()?.querySelector('button')?.focus() },
    'Show more',
  );
  let matches = cases;

  function showMore(): HTMLElement | undefined {
    const page = matches.slice(body.rows.length, body.rows.length + pageSize).map(({ row }) => gridRow(row, open));
    body.append(...page);
    more.hidden = body.rows.length === matches.length;
    return page[0];
  }

  function applyFilters(): void {
    const query = search.value.trim().toLowerCase();
    const allows = (select: HTMLSelectElement, value: string) => !select.value || select.value === value;
    matches = cases.filter(
      (each) => allows(result, each.result) && allows(category, each.row.category) && each.text.includes(query),
    );
    status.value = `${whole(matches.length)} of ${count(cases.length, 'case')}`;
    body.replaceChildren();
    showMore();
  }

  document.addEventListener('keydown', (event) => {
    if (event.key !== '/' || event.target === search) return;
    event.preventDefault();
    search.focus();
  });
  applyFilters();
  const head = h('tr', '', ...columns.map((name) => h('th', '', name)));
  return [
    h('div', { className: 'filters', role: 'search', oninput: applyFilters }, search, result, category, status),
    h('div', 'card', h('table', 'grid', h('thead', '', head), body)),
    more,
  ];
}
