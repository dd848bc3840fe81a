import type { Attempt, JournalEntry } from '../../core/attempt.ts';
import type { Report, Row } from '../../core/report.ts';
import { outOf } from '../../text/figures.ts';
import { describeCause, describeCounts, findTypicalFailure } from '../evidence.ts';
import { labelCase } from '../results.ts';
import { attemptSquares, besideFocus } from './attempt-squares.ts';
import { badge, type Child, h, readData } from './dom.ts';
import { attemptView } from './transcript.ts';

/** With no attempt given, a typical miss is shown. */
export type OpenCase = (row: Row, attempt?: Attempt) => void;

const harnessName = (harness: string) =>
  harness === 'base' ? 'Base commit' : `With ${harness.replace(/^reverted:/, '')} reverted`;

/** One harness's attempts, one of them open. */
function side(title: Child, attempts: Attempt[], entries: JournalEntry[], first: Attempt | undefined): HTMLElement {
  const view = h('div');
  const squares = attemptSquares(attempts, show);
  function show(attempt: Attempt): void {
    for (const [index, square] of squares.entries()) {
      square.ariaPressed = String(attempts[index] === attempt);
      square.tabIndex = attempts[index] === attempt ? 0 : -1;
    }
    const entry = entries.findLast((each) => each.attempt.number === attempt.number);
    view.replaceChildren(attemptView(attempt, entry));
  }
  const strip = h('div', 'squares', squares);
  strip.onkeydown = ({ key }) => {
    const next = besideFocus(strip, key);
    next?.focus();
    next?.click();
  };
  if (first) show(first);
  const passes = attempts.filter(({ outcome }) => outcome === 'pass').length;
  const runs = attempts.filter(({ outcome }) => outcome !== 'error').length;
  return h('div', 'side', h('h3', '', title, h('small', '', `${outOf({ passes, runs })} passed`)), strip, view);
}

/** The attempts on the base commit's harness, or on one with a file reverted. */
function otherSide(entries: JournalEntry[]): Child {
  const harnesses = [...new Set(entries.map(({ harness }) => harness))].sort();
  const options = harnesses.map((value) => h('option', { value }, harnessName(value)));
  const select = h(
    'select',
    { ariaLabel: 'Harness', onchange: () => show().querySelector('select')?.focus() },
    options,
  );
  const holder = h('div');
  function show(): HTMLElement {
    const own = entries.filter(({ harness }) => harness === select.value);
    const attempts = own.map(({ attempt }) => attempt).sort((a, b) => a.number - b.number);
    const first = attempts.find(({ outcome }) => outcome === 'pass') ?? attempts[0];
    holder.replaceChildren(side(harnesses.length > 1 ? select : harnessName(select.value), attempts, own, first));
    return holder;
  }
  return entries.length > 0 && show();
}

export function caseDialog({ rows, scripted }: Report): { dialog: HTMLDialogElement; open: OpenCase } {
  const dialog = h('dialog', { ariaLabel: 'Transcripts' });
  dialog.onclick = ({ target }) => {
    if (target === dialog) dialog.close();
  };
  const open: OpenCase = (row, attempt = findTypicalFailure(row) ?? row.attempts[0]) => {
    const entries = readData<JournalEntry[]>(`entries-${rows.indexOf(row)}`);
    const head = entries.filter(({ harness }) => harness === 'head');
    const other = otherSide(entries.filter(({ harness }) => harness !== 'head'));
    const about = [
      row.category,
      row.agent && `agent ${row.agent}`,
      row.source && `${row.source.file}:${row.source.line}`,
      scripted && 'scripted',
    ];
    const prompt = entries[0]?.prompt;
    const own = side(other ? 'This change' : 'Attempts', row.attempts, head, attempt);
    dialog.className = other ? 'wide' : '';
    dialog.replaceChildren(
      h(
        'div',
        '',
        h('button', { className: 'close', onclick: () => dialog.close() }, 'Close'),
        h('h2', '', row.id, badge(labelCase(row))),
        h('p', 'quiet', about.filter(Boolean).join(' · ')),
        h('p', '', describeCause(row) ?? describeCounts(row)),
        prompt && h('details', { open: prompt.length < 400 }, h('summary', '', 'Prompt'), h('pre', '', prompt)),
        h('div', 'sides', other, own),
      ),
    );
    dialog.showModal();
    own.querySelector<HTMLElement>('[aria-pressed=true]')?.focus();
  };
  return { dialog, open };
}
