import { h } from '../dom.ts';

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
