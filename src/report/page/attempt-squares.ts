import type { Attempt } from '../../core/attempt.ts';
import { h } from './dom.ts';

const signs = { pass: '✓', fail: '✕', error: '!' };
const tones = { pass: 'good', fail: 'bad', error: 'warn' };

/** A button for each attempt. Tab skips them and the arrow keys reach them, or a page would have 10,000 stops. */
export function attemptSquares(attempts: Attempt[], choose: (attempt: Attempt) => void): HTMLButtonElement[] {
  return attempts.map((attempt) => {
    const title = `Attempt ${attempt.number}: ${attempt.outcome}${attempt.reused ? ', reused' : ''}`;
    const className = `square ${tones[attempt.outcome]}`;
    const properties = { className, title, ariaLabel: title, tabIndex: -1, onclick: () => choose(attempt) };
    return h('button', properties, signs[attempt.outcome]);
  });
}

/** The button that the left or right arrow leads to, among those of one row. */
export function besideFocus(row: Element, key: string): HTMLButtonElement | undefined {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
  const buttons = [...row.querySelectorAll('button')];
  return step ? buttons[buttons.indexOf(document.activeElement as HTMLButtonElement) + step] : undefined;
}
