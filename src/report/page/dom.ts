import { readableText } from '../../text/plain-text.ts';
import type { ResultLabel } from '../results.ts';

export type Child = Node | string | false | null | undefined | Child[];

/** A part of the page with a heading. It is left out, also from the navigation, if it has no content. */
export interface Section {
  title: string;
  content: Child;
}

const flatten = (child: Child): (Node | string)[] =>
  Array.isArray(child) ? child.flatMap(flatten) : child ? [child] : [];

export const isEmpty = (child: Child): boolean => flatten(child).length === 0;

/** Replaces an element's content. Strings become text nodes and are never parsed, so a model's text stays text. */
export function fill<T extends Element>(element: T, ...children: Child[]): T {
  element.replaceChildren();
  for (const child of flatten(children)) element.append(typeof child === 'string' ? readableText(child) : child);
  return element;
}

/** Creates an element. A string in place of the properties is its class. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> | string = '',
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  if (properties) Object.assign(element, typeof properties === 'string' ? { className: properties } : properties);
  return fill(element, children);
}

/** Renders a sentence in which backticks mark code. */
export const prose = (text: string): Child =>
  text.split(/`([^`]+)`/).map((part, index) => (index % 2 === 1 ? h('code', '', part) : part));

const lineKinds: Record<string, string> = { '+': 'added', '-': 'deleted', '@': 'quiet' };

export const renderPatch = (lines: string[]): HTMLElement =>
  h(
    'pre',
    'patch',
    lines.map((line) => h('span', lineKinds[line.charAt(0)], `${line}\n`)),
  );

export const badge = ({ text, tone }: ResultLabel): HTMLElement => h('span', `badge ${tone}`, text);

export function bullets(items: Child[]): Child {
  const elements = items.map((item) => h('li', '', typeof item === 'string' ? prose(item) : item));
  return items.length > 0 && h('ul', '', elements);
}

export const disclosure = (summary: Child, content: Child, open = false): HTMLElement =>
  h('details', { open }, h('summary', '', summary), content);

/** Renders the facts that apply, on one quiet line. */
export const factLine = (...facts: (string | false | undefined)[]): HTMLElement =>
  h('p', 'facts', facts.filter(Boolean).join(' · '));

/** Moves the view and the keyboard's focus to an element that is not a control. */
export function jumpTo(element: HTMLElement): void {
  element.tabIndex = -1;
  element.focus({ preventScroll: true });
  element.scrollIntoView();
}

/** The first column names its row. On a narrow screen a row wraps, and each cell shows its column's title. */
export interface Column<T> {
  title: string;
  /** A `result` stays beside the row's name on a narrow screen, and a `picture` gets a line of its own. */
  kind?: 'figure' | 'result' | 'picture';
  cell(item: T): Child;
}

// The roles are spelled out, because some browsers forget them when a table is laid out in another way.
export function tableRow<T>(columns: Column<T>[], item: T): HTMLTableRowElement {
  const cells = columns.map(({ title, kind = 'text', cell }, index) => {
    if (index === 0) return h('th', { scope: 'row', role: 'rowheader' }, cell(item));
    const element = h('td', { className: kind, role: 'cell' }, cell(item));
    element.dataset.title = title;
    return element;
  });
  return h('tr', { role: 'row' }, cells);
}

export function tableAround<T>(label: string, columns: Column<T>[], body: HTMLElement): HTMLElement {
  const titles = columns.map(({ title, kind = 'text' }) =>
    h('th', { className: kind, scope: 'col', role: 'columnheader' }, title),
  );
  const head = h('thead', '', h('tr', { role: 'row' }, titles));
  return h('div', 'card', h('table', { ariaLabel: label, role: 'table' }, head, body));
}

/** A column that is `false` is left out, and so is a table with no rows. */
export function table<T>(label: string, columns: (Column<T> | false)[], items: T[]): Child {
  const shown = columns.filter((column) => column !== false);
  const rows = items.map((item) => tableRow(shown, item));
  return rows.length > 0 && tableAround(label, shown, h('tbody', '', rows));
}

export function textTable(label: string, titles: string[], rows: string[][], kind?: 'figure'): Child {
  const columns = titles.map(
    (title, index): Column<string[]> => ({
      title,
      kind: index > 0 ? kind : undefined,
      cell: (row) => (index > 0 ? prose(row[index] ?? '') : row[index]),
    }),
  );
  return table(label, columns, rows);
}
