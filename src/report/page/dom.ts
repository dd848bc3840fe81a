import type { ResultLabel } from '../results.ts';

export type Child = Node | string | false | undefined | Child[];

const flatten = (child: Child): (Node | string)[] =>
  Array.isArray(child) ? child.flatMap(flatten) : child ? [child] : [];

/** Strings become text nodes. Nothing on the page parses them as HTML, so model text stays text. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> | string = '',
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  if (properties) Object.assign(element, typeof properties === 'string' ? { className: properties } : properties);
  for (const child of flatten(children)) element.append(child);
  return element;
}

export const readData = <T>(id: string): T => JSON.parse(document.getElementById(id)?.textContent ?? 'null');

/** A sentence in which backticks mark code. */
export const prose = (text: string): Child =>
  text.split(/`([^`]+)`/).map((part, index) => (index % 2 === 1 ? h('code', '', part) : part));

export const badge = ({ text, tone }: ResultLabel): HTMLElement => h('span', `badge ${tone}`, text);

export const section = (title: string, ...children: Child[]): Child =>
  flatten(children).length > 0 && h('section', '', h('h2', '', title), children);

export const bullets = (lines: string[]): Child =>
  lines.length > 0 &&
  h(
    'ul',
    '',
    lines.map((line) => h('li', '', prose(line))),
  );

/** `right` names the columns that align right, by heading. */
export function table(head: string[], rows: Child[][], right: string[] = []): Child {
  const row = (tag: 'th' | 'td', cells: Child[]) =>
    h(
      'tr',
      '',
      cells.map((cell, column) => h(tag, right.includes(head[column] ?? '') ? 'right' : '', cell)),
    );
  const body = rows.map((cells) => row('td', cells));
  return rows.length > 0 && h('div', 'card', h('table', '', h('thead', '', row('th', head)), h('tbody', '', body)));
}
