/** A stretch of text that opens like a JSON object or array. */
export interface JsonSpan {
  text: string;
  /** Undefined when the text is broken or cut off. It is never repaired, and its inner parts are never used. */
  value: unknown;
}

const MAX_DEPTH = 200;
const NEXT_MEMBER = /^\s*(?:\}|,\s*['"]?\w+['"]?:)/;

function readSpan(text: string, start: number): JsonSpan {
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
  const span = text.slice(start, end);
  // The value of a key in something that is not JSON, such as an object with bare keys.
  const isInner =
    /:\s*$/.test(text.slice(Math.max(0, start - 20), start)) && NEXT_MEMBER.test(text.slice(end, end + 80));
  try {
    return { text: span, value: isInner || deepest > MAX_DEPTH ? undefined : JSON.parse(span) };
  } catch {
    return { text: span, value: undefined };
  }
}

/** The outermost JSON objects and arrays of a text, bare, fenced or inside prose, in order. */
export function findJsonSpans(text: string): JsonSpan[] {
  const spans: JsonSpan[] = [];
  // No JSON contains a line that opens with a fence, so a stray bracket in the prose cannot swallow a fenced block.
  for (const part of text.split(/^[ \t]*```/m)) {
    const opening = /\{\s*["}]|\[(?:\s*[[{"]|(?:[-\d.,\s]|true|false|null){0,10000}\])/g;
    for (let found = opening.exec(part); found; found = opening.exec(part)) {
      const span = readSpan(part, found.index);
      spans.push(span);
      opening.lastIndex = found.index + span.text.length;
    }
  }
  return spans;
}

const stripSpacing = (text: string) => text.replace(/\\[nrt]|[\s\\]/g, '');

/** Tells whether a text was copied from `source`, however either is spaced or escaped. */
export function createQuoteTest(source: string): (text: string) => boolean {
  const haystack = stripSpacing(source);
  return (text) => haystack.includes(stripSpacing(text));
}
