import type { Row } from '../../../core/report.ts';
import { labelCase } from '../../results.ts';
import { address, changeAddress, onAddressChange, visit } from '../address.ts';
import { filterCases } from '../cases/filter.ts';
import { findPassages, parseQuery } from '../cases/search.ts';
import { renderCaseFacts, renderCause } from '../cause.ts';
import { findRow, readEntries, report } from '../data.ts';
import { badge, fill, h } from '../dom.ts';
import { listSides, type Side } from '../sides.ts';
import { createSideView, type SideView } from './side.ts';

const dialog = h('dialog');
let shown: { row: Row; against: string | undefined; views: SideView[] } | undefined;

const close = () => visit({});

/** Renders a button that opens the previous or the next case of the filtered list. */
function renderStep(row: Row, step: number, label: string, sign: string): HTMLElement {
  const rows = filterCases(address);
  const next = rows.includes(row) ? rows[rows.indexOf(row) + step] : undefined;
  const onclick = () => {
    const target = next && findPassages(next, parseQuery(address.search))[0]?.target;
    changeAddress({ case: next?.id, attempt: undefined, against: undefined, against_attempt: undefined, ...target });
    dialog.querySelector<HTMLElement>(`[title="${label}"]:enabled`)?.focus();
  };
  return h('button', { title: label, ariaLabel: label, disabled: !next, onclick }, sign);
}

const renderHeader = (row: Row) =>
  h(
    'header',
    '',
    h('div', '', h('h2', { id: 'case-name' }, row.id), ' ', badge(labelCase(row, report))),
    renderStep(row, -1, 'Previous case', '↑'),
    renderStep(row, 1, 'Next case', '↓'),
    h('button', { onclick: close }, 'Close'),
  );

/** Lets the reader choose between the base commit and the versions with one file reverted. */
function renderChoice(others: Side[], chosen: Side): HTMLElement {
  const options = others.map((side) => h('option', { value: side.harness, selected: side === chosen }, side.name));
  const onchange = () => {
    changeAddress({ against: select.value, against_attempt: undefined });
    dialog.querySelector('select')?.focus();
  };
  const select = h('select', { ariaLabel: 'Compare with', onchange }, options);
  return select;
}

function showCase(row: Row): void {
  const { head, others } = listSides(row, readEntries(row));
  const other = others.find(({ harness }) => harness === address.against) ?? others[0];
  const promptOf = (side: Side) => [...side.entries.values()][0]?.prompt;
  const promptsDiffer = new Set([head, other ?? head].flatMap((side) => promptOf(side) ?? [])).size > 1;
  const headView = createSideView(head, { title: head.name, key: 'attempt', promptsDiffer });
  const title = other && (others.length > 1 ? renderChoice(others, other) : other.name);
  const otherView = other && createSideView(other, { title, key: 'against_attempt', promptsDiffer });
  const sides = h('div', 'sides', otherView?.element, headView.element);
  dialog.className = other ? 'wide' : '';
  fill(dialog, renderHeader(row), h('div', 'content', renderCause(row), renderCaseFacts(row), sides));
  shown = { row, against: address.against, views: otherView ? [otherView, headView] : [headView] };
  if (!dialog.open) dialog.showModal();
  (address.against && otherView ? otherView : headView).reveal();
}

function followAddress(): void {
  const row = address.case === undefined ? undefined : findRow(address.case);
  if (!row) {
    shown = undefined;
    dialog.close();
  } else if (shown?.row === row && shown.against === address.against) {
    for (const view of shown.views) view.update();
  } else showCase(row);
}

/** Adds the dialog that shows whichever case the address names. */
export function mountDialog(): void {
  dialog.setAttribute('aria-labelledby', 'case-name');
  dialog.oncancel = close;
  // A browser may also close a dialog without cancelling it.
  dialog.onclose = () => shown && !dialog.open && close();
  // A drag that selects text may end outside the dialog. Only a press that also began there closes it.
  let pressedOutside = false;
  dialog.onpointerdown = ({ target }) => {
    pressedOutside = target === dialog;
  };
  dialog.onclick = ({ target }) => {
    if (pressedOutside && target === dialog) close();
  };
  document.body.append(dialog);
  onAddressChange(followAddress);
  followAddress();
}
