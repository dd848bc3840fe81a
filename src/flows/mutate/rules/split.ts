import type { Nodes, RootContent } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmFromMarkdown } from 'mdast-util-gfm';
import { gfm } from 'micromark-extension-gfm';
import { splitFrontMatter } from '../../../agents/coding/components/reader.ts';

/** A part of a text, by its offsets. */
export interface Span {
  start: number;
  end: number;
}

/** A paragraph or a list item that is longer than this is split into its sentences. */
const longestRule = 400;

const placeholder = /\{\{.*?\}\}|\$?\{\w+\}|\$[A-Z_]+\b/g;
const tagLine = /^[ \t]*(?:<\/?[A-Za-z_][\w .:-]*(?:=[^<>\n]*)?\/?>[ \t]*)+$/gm;
const comment = /^[ \t]*(?:<!--.*?-->|\{#.*?#\}|\{%[^\n]*%\}$)/gms;
const example = /^[ \t]*<((?:\w+[-_])?example)\b[^>\n]*>.*?<\/\1>/gims;
const sentenceEnd = /[.!?。！？]["'”’)*_`]*$/;

const blank = (text: string) => text.replace(/[^\n]/g, ' ');
const toSpan = ({ position }: Nodes): Span => ({ start: position?.start.offset ?? 0, end: position?.end.offset ?? 0 });

function trim(text: string, { start, end }: Span): Span {
  const part = text.slice(start, end);
  return { start: start + (/^(?:\s|>\s)*/.exec(part)?.[0].length ?? 0), end: start + part.trimEnd().length };
}

const cutAt = (text: string, { start, end }: Span, offsets: number[]): Span[] =>
  [0, ...offsets].map((offset, index) =>
    trim(text, { start: start + offset, end: Math.min(end, start + (offsets[index] ?? end)) }),
  );

const segmenter = new Intl.Segmenter('en', { granularity: 'sentence' });

function splitSentences(text: string, span: Span): Span[] {
  // A line break, a full stop in code, and that of an abbreviation end no sentence.
  const plain = text
    .slice(span.start, span.end)
    .replaceAll('\n', ' ')
    .replace(/`[^`]*`|"[^"]*[^.!?"]"|\b(?:e\.g|i\.e|vs|Mrs?|Ms|Dr)\./g, (part) => 'X'.repeat(part.length));
  const starts = [...segmenter.segment(plain)].map(({ index }) => index);
  return cutAt(
    text,
    span,
    starts.slice(1).filter((start) => /[\s。！？]/.test(plain[start - 1] ?? '')),
  );
}

/**
 * Many prompts have a rule on each line, and no list. Lines that were only wrapped stay together, and so do the indented
 * lines of a list item.
 */
function splitLines(text: string, span: Span, isItem: boolean): Span[] {
  const source = text.slice(span.start, span.end);
  const breaks = [...source.matchAll(isItem ? /\n(?![\s>])/g : /\n/g)].map(({ index }) => ({
    offset: index + 1,
    before: source.slice(source.lastIndexOf('\n', index - 1) + 1, index).trim(),
    after: source.slice(index + 1, index + 20).trim(),
  }));
  const isEnded = (line: string) => sentenceEnd.test(line) || /[:>}]\**$/.test(line);
  const isBullet = (line: string) => /^(?:[•◦▪‣@]|\(?[a-z\d]\) )/.test(line);
  const isLower = (line: string) => /^\p{Ll}/u.test(line);
  // Someone who starts a line in lower case may start the next rule so too. Then only a full line was wrapped.
  const goesOn = (before: string, after: string) =>
    isLower(after)
      ? !isLower(before) || (before.length > 60 && before.length <= 120)
      : before.length > 60 && isEnded(source);
  const isWrapped = breaks.some(({ before, after }) => !isEnded(before) && !isBullet(after) && goesOn(before, after));
  const kept = breaks.filter(({ after }) => !isWrapped || isBullet(after));
  return cutAt(
    text,
    span,
    kept.map(({ offset }) => offset),
  );
}

const read = (text: string, { start, end }: Span) => text.slice(start, end);
const hasWords = (text: string, span: Span) => /\p{L}/u.test(read(text, span).replace(placeholder, ''));
const endsInColon = (words: string) => /[:：]\**$/.test(words.replace(placeholder, '').trim());

/** A short line that only introduces what follows is a heading by another name. */
function isLabel(text: string, span: Span, isBeforeList: boolean): boolean {
  const words = read(text, span);
  const isBold = isBeforeList && /^\*\*[^*]+[^*.!]\*\*$/.test(words);
  return (isBold || endsInColon(words)) && words.length < 80 && splitSentences(text, span).length === 1;
}

function splitProse(text: string, span: Span, isItem: boolean): Span[] {
  return splitLines(text, span, isItem).flatMap((part) =>
    part.end - part.start > longestRule ? splitSentences(text, part) : part,
  );
}

function splitBlocks(text: string, blocks: RootContent[], isItem = false): Span[] {
  const spans: Span[] = [];
  for (const [index, block] of blocks.entries()) {
    const span = toSpan(block);
    const [previous, next] = [blocks[index - 1], blocks[index + 1]];
    if (block.type === 'paragraph') {
      const parts = splitProse(text, span, isItem && index === 0);
      // The words that introduce a code block are one rule with it.
      if (next?.type === 'code' && endsInColon(read(text, span)))
        Object.assign(parts.at(-1) as Span, { end: toSpan(next).end });
      spans.push(...parts.filter((part) => !isLabel(text, part, next?.type === 'list')));
    } else if (block.type === 'table') spans.push(...block.children.slice(1).map(toSpan));
    else if (
      block.type === 'list' ||
      block.type === 'listItem' ||
      block.type === 'blockquote' ||
      block.type === 'footnoteDefinition'
    )
      spans.push(...splitBlocks(text, block.children, block.type === 'listItem'));
    else if (block.type === 'code') {
      if (previous?.type !== 'paragraph' || !endsInColon(read(text, toSpan(previous)))) spans.push(span);
    } else if (block.type === 'heading' && block.children.length > 0) {
      // A line of dashes under a paragraph is meant as a divider, but makes it a heading.
      const words = {
        start: toSpan(block.children[0] as Nodes).start,
        end: toSpan(block.children.at(-1) as Nodes).end,
      };
      const isUnderlined = words.start === span.start;
      const isProse =
        /[.!。！]$/.test(read(text, words)) ||
        (isUnderlined && (previous?.type === 'thematicBreak' || /\n|.{60}|: /.test(read(text, words))));
      if (isProse) spans.push(...splitProse(text, words, false));
    }
  }
  return spans;
}

/**
 * Splits a prompt into its rules: paragraphs, list items without the lists inside them, table rows, code blocks and
 * examples. Front matter, headings, comments and the tags of XML-like sections are no rules. Lines must end in `\n`.
 * A part that `mustStay` is split further, and what cannot be split is no rule.
 */
export function splitRules(text: string, mustStay = (_part: string) => false): Span[] {
  const { block, source } = splitFrontMatter(text);
  // Front matter has keys in lower case. `Rule: be brief` between two dividers is a part of the prompt.
  const frontMatter = /^(?!(rule|note|important)s?\b)[a-z][\w-]*:/m.test(source) ? block : '';
  const parse = (markdown: string) =>
    fromMarkdown(markdown, {
      // In a prompt, tags and indentation only give structure. What is inside them is still lists and paragraphs.
      extensions: [gfm(), { disable: { null: ['htmlFlow', 'codeIndented', 'definition'] } }],
      mdastExtensions: [gfmFromMarkdown()],
    }).children;
  const examples: Span[] = [];
  // What is no rule is replaced by spaces, so that the offsets stay true.
  const body = (blank(frontMatter) + text.slice(frontMatter.length))
    .replace(comment, blank)
    .replace(example, (found, _name, start) => {
      examples.push(trim(text, { start, end: start + found.length }));
      return blank(found);
    })
    .replace(tagLine, blank);
  const blocks = parse(body);
  const spans = splitBlocks(body, blocks);
  const isInside = (span: Span) => spans.some(({ start, end }) => start <= span.start && span.start < end);
  const rules = [...spans, ...examples.filter((span) => !isInside(span))].sort((a, b) => a.start - b.start);
  const only = rules.find((span) => hasWords(text, span));
  const isOneParagraph =
    only &&
    rules.filter((span) => hasWords(text, span)).length === 1 &&
    blocks.some((one) => one.type === 'paragraph' && toSpan(one).end === only.end);
  const stays = (span: Span) => mustStay(read(text, span));
  return (isOneParagraph ? splitSentences(body, only) : rules)
    .flatMap((span) => (stays(span) ? splitSentences(body, span) : span))
    .filter((span) => hasWords(text, span) && !isLabel(text, span, false) && !stays(span));
}

/** Returns the text without these parts. A line that has nothing left but its list marker goes too. */
export function removeSpans(text: string, spans: Span[]): string {
  const marked = spans
    .toSorted((a, b) => b.start - a.start)
    .reduce((rest, { start, end }) => `${rest.slice(0, start)}\0${rest.slice(end)}`, text);
  return marked
    .replace(/^[ \t>]*(?:(?:[-*+]|\d+[.)]|#+)[ \t]+(?:\[[ xX]\] )?)?\0[\0 \t]*(?:\n|$)/gm, '')
    .replace(/\0 ?/g, '');
}
