import type { Attempt } from '../../../core/attempt.ts';
import type { Row } from '../../../core/report.ts';
import { count, outOf } from '../../../text/figures.ts';
import { clip } from '../../../text/plain-text.ts';
import { labelCase, nameRule } from '../../results.ts';
import { address, changeAddress, onAddressChange, visit } from '../address.ts';
import { findBesideFocus, markMatches, renderSquares } from '../attempts.ts';
import { renderCaseFacts, renderCause } from '../cause.ts';
import type { Side } from '../data.ts';
import { findRow, listRemovedRules, listSides, readEntries, report } from '../data.ts';
import type { Child } from '../dom.ts';
import { badge, bullets, disclosure, fill, h } from '../dom.ts';
import { filterCases, findPassages, parseQuery } from '../filter.ts';
import { renderAttempt } from './attempt.ts';

interface SideOptions {
  title: Child;
  /** The key of the address that names this side's open attempt. */
  key: 'attempt' | 'against_attempt';
  promptsDiffer: boolean;
}

export interface SideView {
  element: HTMLElement;
  /** Opens the attempt that the address names. */
  update(): void;
  /** Focuses the open attempt, and brings the words that were searched for into view. */
  reveal(): void;
}

/** Shows one side's attempts, with one of them open. */
function createSideView(side: Side, { title, key, promptsDiffer }: SideOptions): SideView {
  const { attempts, counts, entries } = side;
  const noAttempts =
    counts.runs > 0 ? 'These attempts are in the journal, which this page lacks.' : 'No attempt was made.';
  const content = h('div', 'attempt', h('p', 'notice', noAttempts));
  const squares = renderSquares(attempts, ({ number }) => changeAddress({ [key]: String(number) }));
  let open: Attempt | undefined;
  let match: HTMLElement | undefined;

  function update(): void {
    const attempt = attempts.find(({ number }) => String(number) === address[key]) ?? side.typical;
    if (!attempt || attempt === open) return;
    open = attempt;
    for (const [index, square] of squares.entries()) {
      square.ariaPressed = String(attempts[index] === attempt);
      square.tabIndex = attempts[index] === attempt ? 0 : -1;
    }
    fill(content, renderAttempt(attempt, entries.get(attempt.number), promptsDiffer));
    match = markMatches(content, parseQuery(address.search));
  }

  const onkeydown = (event: KeyboardEvent) => {
    const next = event.altKey ? undefined : findBesideFocus(strip, event.key);
    next?.focus();
    next?.click();
  };
  const strip = h(
    'div',
    { className: 'squares', role: 'toolbar', ariaLabel: `Attempts: ${side.name}`, onkeydown },
    squares,
  );
  update();

  return {
    element: h('div', 'side', h('h3', '', title, ' ', h('span', '', `${outOf(counts)} passed`)), strip, content),
    update,
    reveal() {
      squares.find(({ tabIndex }) => tabIndex === 0)?.focus({ preventScroll: true });
      // On a narrow screen one side stands below the other.
      if (strip.getBoundingClientRect().bottom > innerHeight) strip.parentElement?.scrollIntoView();
      const closed = match?.closest('details');
      if (closed) closed.open = true;
      match?.scrollIntoView({ block: 'center' });
    },
  };
}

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

function renderRemovedRules({ harness }: Side): Child {
  const rules = listRemovedRules(harness).map((rule) => [
    `${rule.file}:${rule.line} `,
    h('q', '', clip(nameRule(rule), 300)),
  ]);
  return rules.length > 0 && disclosure(`${count(rules.length, 'rule')} removed`, bullets(rules), rules.length <= 3);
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
  fill(
    dialog,
    renderHeader(row),
    h('div', 'content', renderCause(row), renderCaseFacts(row), other && renderRemovedRules(other), sides),
  );
  shown = { row, against: address.against, views: otherView ? [otherView, headView] : [headView] };
  if (!dialog.open) dialog.showModal();
  (otherView && (address.against || address.against_attempt) ? otherView : headView).reveal();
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

/** The arrows stay with a list to choose from, and with a text that scrolls by itself. */
function stepWithArrows(event: KeyboardEvent): void {
  const label = { ArrowUp: 'Previous case', ArrowDown: 'Next case' }[event.key];
  const hasModifier = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
  if (!label || hasModifier || (event.target as Element).closest('select, pre, .said')) return;
  event.preventDefault();
  dialog.querySelector<HTMLElement>(`[title="${label}"]`)?.click();
}

/** Adds the dialog that shows whichever case the address names. */
export function mountDialog(): void {
  dialog.setAttribute('aria-labelledby', 'case-name');
  dialog.oncancel = close;
  dialog.onkeydown = stepWithArrows;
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
