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

/** A search for one letter would otherwise make tens of thousands of elements in a long answer. */
const maxMarksInText = 300;

function markText(node: Text, patterns: RegExp[]): HTMLElement[] {
  const anyWord = new RegExp(patterns.map(({ source }) => source).join('|'), 'gi');
  const matches = [...node.data.matchAll(anyWord)].slice(0, maxMarksInText);
  // Splitting from the end keeps the earlier positions right.
  const marks = matches.reverse().map(({ index, 0: found }) => {
    const rest = node.splitText(index);
    const mark = h('mark', '', found);
    rest.deleteData(0, found.length);
    rest.before(mark);
    return mark;
  });
  return marks.reverse();
}

/** Marks the searched words under `root`. Returns the first mark in the text that has most of them. */
export function markMatches(root: Element, patterns: RegExp[]): HTMLElement | undefined {
  if (patterns.length === 0) return undefined;
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const texts: { node: Text; words: RegExp[] }[] = [];
  while (walker.nextNode()) {
    const node = walker.currentNode as Text;
    const words = patterns.filter((pattern) => pattern.test(node.data));
    if (words.length > 0) texts.push({ node, words });
  }
  texts.sort((a, b) => b.words.length - a.words.length);
  return texts.flatMap(({ node, words }) => markText(node, words))[0];
}

/** Cuts out the words around the first match. */
export function cutSnippet(text: string, patterns: RegExp[]): string {
  const positions = patterns.map((pattern) => text.search(pattern)).filter((position) => position >= 0);
  const start = Math.max(0, Math.min(...positions) - 30);
  const end = start + 130;
  return `${start > 0 ? '…' : ''}${text.slice(start, end).replace(/\s+/g, ' ')}${end < text.length ? '…' : ''}`;
}
