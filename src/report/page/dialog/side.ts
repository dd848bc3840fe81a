import type { Attempt } from '../../../core/attempt.ts';
import { outOf } from '../../../text/figures.ts';
import { address, changeAddress } from '../address.ts';
import { findBesideFocus, renderSquares } from '../attempts.ts';
import { markMatches } from '../cases/marks.ts';
import { parseQuery } from '../cases/search.ts';
import { type Child, fill, h } from '../dom.ts';
import type { Side } from '../sides.ts';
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
export function createSideView(side: Side, { title, key, promptsDiffer }: SideOptions): SideView {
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
      const closed = match?.closest('details');
      if (closed) closed.open = true;
      match?.scrollIntoView({ block: 'center' });
    },
  };
}
