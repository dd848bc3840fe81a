import type { Attempt } from '../../core/attempt.ts';
import { count } from '../../text/figures.ts';
import { h } from './dom.ts';

export const outcomeLooks = {
  pass: { sign: '✓', tone: 'good', word: 'passed' },
  fail: { sign: '✕', tone: 'bad', word: 'failed' },
  error: { sign: '!', tone: 'warn', word: 'ended in an error' },
} as const;

type Choose = (attempt: Attempt) => void;

/** Renders a button for each attempt. Tab skips them and the arrow keys reach them, or there would be too many stops. */
export function renderSquares(attempts: Attempt[], choose: Choose): HTMLButtonElement[] {
  return attempts.map((attempt) => {
    const { sign, tone, word } = outcomeLooks[attempt.outcome];
    const title = `Attempt ${attempt.number} ${word}${attempt.reused ? ' (reused)' : ''}`;
    const onclick = () => choose(attempt);
    return h('button', { className: `square ${tone}`, title, ariaLabel: title, tabIndex: -1, onclick }, sign);
  });
}

/** Squares for more attempts than this are hard to read, and slow to draw. */
const maxSquares = 15;

/** Renders a few attempts as squares, and many as one bar with a part for each outcome. */
export function renderAttempts(attempts: Attempt[], choose: Choose): HTMLElement {
  if (attempts.length <= maxSquares) return h('div', 'squares', renderSquares(attempts, choose));
  const parts = Object.entries(outcomeLooks).map(([outcome, { sign, tone, word }]) => {
    const own = attempts.filter((attempt) => attempt.outcome === outcome);
    const [first] = own;
    if (!first) return undefined;
    const title = `${count(own.length, 'attempt')} ${word}`;
    const properties = { className: `square ${tone}`, title, ariaLabel: title, tabIndex: -1 };
    const part = h('button', { ...properties, onclick: () => choose(first) }, `${sign} ${own.length}`);
    part.style.flexGrow = String(own.length);
    return part;
  });
  return h('div', 'squares stacked', parts);
}

/** Finds the link or button that the left or right arrow leads to, among those in `group`. */
export function findBesideFocus(group: Element, key: string): HTMLElement | undefined {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
  const controls = [...group.querySelectorAll<HTMLElement>('a, button')];
  return step ? controls[controls.indexOf(document.activeElement as HTMLElement) + step] : undefined;
}
