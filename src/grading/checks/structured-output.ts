import { AttemptError } from '../../core/errors.ts';
import { createQuoteTest, findJsonSpans, type JsonSpan, parseOrUndefined } from '../../text/embedded-json.ts';
import { showValue } from '../../text/wording.ts';
import type { Evidence } from './check.ts';

/** The shape of the output that a check wants. It has no values, because they would select the JSON that passes. */
interface Shape {
  list: boolean;
  keys: string[];
  /** A number, a boolean, null or a quoted text may be the whole output. */
  scalar?: boolean;
}

const maxCandidates = 50;

const prefer = <T>(items: T[], test: (item: T) => boolean): T[] => (items.some(test) ? items.filter(test) : items);

/** Small numbers in brackets, or an empty box, are a citation or a mark unless the line presents them as a value. */
function isCitation({ text, start }: JsonSpan, answer: string): boolean {
  if (!/^\[(?: |\d{1,3}(?:, ?\d{1,3})*)\]$/.test(text)) return false;
  const before = answer.slice(Math.max(0, start - 80), start).replace(/^.*\n/s, '');
  const after = answer.slice(start + text.length, start + text.length + 20);
  if (/\b(?:sources?|references?|citations?|see)\b/i.test(before) || after.startsWith('(')) return true;
  return before.trim() === '' ? /^:? *[\p{L}\d]/u.test(after) : !/(?:[:=`*]|\b(?:is|are|be|json))\s*$/.test(before);
}

/** Returns the output that the agent gave separately, or else the last JSON of the wanted shape in its answer. */
export function readStructuredOutput({ transcript, prompt }: Evidence, { list, keys, scalar }: Shape): unknown {
  const { answer, output } = transcript;
  if (output !== undefined) return output;
  const trimmed = answer.trim();
  const whole = scalar ? parseOrUndefined(trimmed.replace(/^```(?:json)?|```$/g, '')) : undefined;
  if (whole === null || (whole !== undefined && typeof whole !== 'object')) return whole;

  let spans = findJsonSpans(answer);
  // A citation such as [1] is no attempt at an object.
  spans = spans.filter(({ text }) => list || text.includes('{') || text === trimmed);
  spans = prefer(spans, ({ text }) => text.startsWith(list ? '[' : '{'));
  spans = prefer(spans, ({ text }) => keys.some((key) => text.includes(JSON.stringify(key))));
  spans = prefer(spans, (span) => !isCitation(span, answer));
  spans = prefer(spans, (span) => !isCitation(span, answer) || span.text.includes(','));
  if (spans.length > 1) {
    const isQuoted = createQuoteTest(prompt);
    spans = prefer(spans.slice(-maxCandidates), ({ text }) => !isQuoted(text));
  }
  const last = spans.at(-1);
  if (last?.value !== undefined) return last.value;
  const problem = last ? `its JSON does not parse: ${showValue(last.text)}` : `the answer is ${showValue(answer)}`;
  throw new AttemptError('agent', `no structured output where one is expected; ${problem}`);
}
