import { maxValueDepth } from './values.ts';

/** A stretch of text that opens like a JSON object or array. */
export interface JsonSpan {
  text: string;
  start: number;
  /** Undefined when the text is broken or cut off. It is never repaired, and its inner parts are never used. */
  value: unknown;
}

/** Returns where the brackets that open at `start` close, and how deep they go. */
function findSpan(text: string, start: number): { end: number; deepest: number } {
  let depth = 0;
  let deepest = 0;
  let inString = false;
  let end = start;
  do {
    const character = text[end++];
    if (character === '"') inString = !inString;
    else if (inString) end += character === '\\' ? 1 : 0;
    else if (character === '{' || character === '[') deepest = Math.max(deepest, ++depth);
    else if (character === '}' || character === ']') depth--;
  } while (depth > 0 && end < text.length);
  return { end, deepest };
}

export function parseOrUndefined(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The start of an object that is not JSON, such as one with bare keys or Python's quotes. */
const looseOpening = /\{\s*'?[\p{L}_$][\p{L}\d_$ -]{0,40}'?:/uy;

/** Counts how many objects that are not JSON are open after a stretch of prose. */
function countOpen(open: number, prose: string): number {
  for (const { 0: brace, index } of prose.matchAll(/[{}]/g)) {
    looseOpening.lastIndex = index;
    if (brace === '}') open = Math.max(0, open - 1);
    else if (open > 0 || looseOpening.test(prose)) open++;
  }
  return open;
}

/** The outermost JSON objects and arrays of a text, bare, fenced or inside prose, in order. */
export function findJsonSpans(text: string): JsonSpan[] {
  const spans: JsonSpan[] = [];
  let offset = 0;
  // No JSON contains a line that opens with a fence, so a stray bracket in the prose cannot swallow a fenced block.
  for (const part of text.split(/^(?=[ \t]*```)/m)) {
    const opening = /\{\s*["}]|\[(?:\s*[[{"]|(?:[-\d.,\s]|(?<=\d)[eE]\+?|true|false|null){0,100000}\])/g;
    let open = 0;
    let from = 0;
    for (let found = opening.exec(part); found; found = opening.exec(part)) {
      const before = part.slice(from, found.index);
      const { end, deepest } = findSpan(part, found.index);
      const span = part.slice(found.index, end);
      open = countOpen(open, before);
      // The value of a key in an object that is not JSON is only a part of the output.
      const isInner = open > 0 && /[:,[]$/.test(before.trimEnd());
      const value = isInner || deepest > maxValueDepth ? undefined : parseOrUndefined(span);
      spans.push({ text: span, start: offset + found.index, value });
      from = opening.lastIndex = end;
    }
    offset += part.length;
  }
  return spans;
}

const stripSpacing = (text: string) => text.replace(/\\[nrt]|[\s\\]/g, '');

/** Tells whether a text was copied from `source`, however either is spaced or escaped. */
export function createQuoteTest(source: string): (text: string) => boolean {
  const haystack = stripSpacing(source);
  return (text) => haystack.includes(stripSpacing(text));
}
