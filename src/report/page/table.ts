import { type Child, h } from './dom.ts';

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
    (title, index): Column<string[]> => ({ title, kind: index > 0 ? kind : undefined, cell: (row) => row[index] }),
  );
  return table(label, columns, rows);
}
