// Builders for GitHub markdown. Every string given to one is untrusted and comes out as inert text.
import type { BlockContent, InlineCode, PhrasingContent, TableRow } from 'mdast';
import { gfmToMarkdown } from 'mdast-util-gfm';
import { toMarkdown } from 'mdast-util-to-markdown';
import { oneLine, plainText, withoutCommands } from '../../text/plain-text.ts';

export type Block = BlockContent;
export type Inline = string | PhrasingContent;

const joiner = '\u2060';

/** Comments are found by a marker in their source, where escaping and code fences would not hide a forged one. */
const withoutMarkers = (text: string) => text.replaceAll('<!--', `<!${joiner}--`);

/** GitHub finds mentions, issues, addresses, emoji and maths after parsing, so only code keeps them inert. */
const live = /[@#]|gh-\d|:\/\/|www\.|:[\w+-]+:|\$(?!\d)/i;

export function code(text: string): InlineCode {
  // Parsers disagree on whether `\|` in code ends a table cell.
  return { type: 'inlineCode', value: withoutMarkers(oneLine(text)).replaceAll('\\|', `\\${joiner}|`) || ' ' };
}

/** What the text has in backticks becomes code, and so does any word that GitHub would act on. */
function prose(text: string): PhrasingContent[] {
  const line = withoutMarkers(plainText(text).replace(/\s+/g, ' '));
  return line.split(/`([^`]+)`/).flatMap((part, index) => {
    if (index % 2 === 1) return [code(part)];
    return part
      .split(/([!-~]+)/)
      .filter(Boolean)
      .map((word): PhrasingContent => (live.test(word) ? code(word) : { type: 'text', value: word }));
  });
}

function phrasing(parts: Inline[]): PhrasingContent[] {
  const nodes: PhrasingContent[] = [];
  for (const node of parts.flatMap((part) => (typeof part === 'string' ? prose(part) : [part]))) {
    const last = nodes.at(-1);
    // The backticks of two code spans side by side would run together, and let their text out.
    if (last?.type === 'inlineCode' && node.type === 'inlineCode') nodes.push({ type: 'text', value: joiner }, node);
    else if (last?.type === 'text' && node.type === 'text') last.value += node.value;
    else nodes.push(node);
  }
  return nodes;
}

/** Unlike markdown's own, it also works in a table. */
export const lineBreak: Inline = { type: 'html', value: '<br>' };

export const strong = (...parts: Inline[]): Inline => ({ type: 'strong', children: phrasing(parts) });

export const struck = (...parts: Inline[]): Inline => ({ type: 'delete', children: phrasing(parts) });

/** `url` must be trusted. */
export const link = (url: string, ...parts: Inline[]): Inline => ({ type: 'link', url, children: phrasing(parts) });

export const paragraph = (...parts: Inline[]): Block => ({ type: 'paragraph', children: phrasing(parts) });

export const heading = (depth: 2 | 3 | 4, ...parts: Inline[]): Block => ({
  type: 'heading',
  depth,
  children: phrasing(parts),
});

export const quote = (...children: Block[]): Block => ({ type: 'blockquote', children });

export const codeBlock = (text: string, lang: 'text' | 'diff' = 'text'): Block => ({
  type: 'code',
  lang,
  value: withoutMarkers(plainText(text)),
});

export const list = (items: (Inline | Inline[])[]): Block => ({
  type: 'list',
  spread: false,
  children: items.map((item) => ({ type: 'listItem', children: [paragraph(...[item].flat())] })),
});

/** `right` names the columns that align right, by heading. */
export function table(head: string[], rows: (Inline | Inline[])[][], right: string[] = []): Block {
  const row = (cells: (Inline | Inline[])[]): TableRow => ({
    type: 'tableRow',
    children: cells.map((cell) => ({ type: 'tableCell', children: phrasing([cell].flat()) })),
  });
  return {
    type: 'table',
    align: head.map((name) => (right.includes(name) ? 'right' : 'left')),
    children: [head, ...rows].map(row),
  };
}

/** A folded section. Its summary is HTML, where markdown's code does not work, so it gets the element. */
export function details(summary: string, blocks: Block[]): Block[] {
  const line = oneLine(summary);
  const escaped = line.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);
  const title = live.test(line) ? `<code>${escaped}</code>` : escaped;
  return [
    { type: 'html', value: `<details><summary>${title}</summary>` },
    ...blocks,
    { type: 'html', value: '</details>' },
  ];
}

export const renderMarkdown = (blocks: Block[]): string =>
  withoutCommands(
    toMarkdown(
      { type: 'root', children: blocks },
      { bullet: '-', extensions: [gfmToMarkdown({ tablePipeAlign: false })] },
    ),
  );
