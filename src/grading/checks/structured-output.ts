import { AttemptError } from '../../core/errors.ts';
import { createQuoteTest, findJsonSpans } from '../../text/embedded-json.ts';
import { showValue } from '../../text/wording.ts';
import type { Evidence } from './check.ts';

/** What is known of the output that a check wants. Never its values: they would pick the JSON that passes. */
interface Shape {
  list: boolean;
  keys: string[];
}

export const noStructuredOutput = 'no typed output where one is expected';

const MOST_CANDIDATES = 50;

const preferring = <T>(items: T[], test: (item: T) => boolean): T[] => (items.some(test) ? items.filter(test) : items);

/** The agent's typed output: given apart, or else the last JSON of the wanted shape in its answer. */
export function readStructuredOutput({ transcript, prompt }: Evidence, { list, keys }: Shape): unknown {
  if (transcript.output !== undefined) return transcript.output;
  let spans = findJsonSpans(transcript.answer);
  // A citation such as [1] is no attempt at an object.
  spans = spans.filter(({ text }) => list || text.includes('{') || text === transcript.answer.trim());
  spans = preferring(spans, ({ text }) => text.startsWith(list ? '[' : '{'));
  spans = preferring(spans, ({ text }) => keys.some((key) => text.includes(JSON.stringify(key))));
  if (spans.length > 1) {
    const isQuoted = createQuoteTest(prompt);
    spans = preferring(spans.slice(-MOST_CANDIDATES), ({ text }) => !isQuoted(text));
  }
  const last = spans.at(-1);
  if (last?.value !== undefined) return last.value;
  const fault = last
    ? `its JSON does not parse: ${showValue(last.text)}`
    : `the answer is ${showValue(transcript.answer)}`;
  throw new AttemptError('agent', `${noStructuredOutput}; ${fault}`);
}
