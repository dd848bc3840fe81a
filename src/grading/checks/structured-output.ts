import { AttemptError } from '../../core/errors.ts';
import { createQuoteTest, findJsonSpans } from '../../text/embedded-json.ts';
import { showValue } from '../../text/wording.ts';
import type { Evidence } from './check.ts';

/** The shape of the output that a check wants. It has no values, because they would select the JSON that passes. */
interface Shape {
  list: boolean;
  keys: string[];
}

export const noStructuredOutput = 'no typed output where one is expected';

const maxCandidates = 50;

const prefer = <T>(items: T[], test: (item: T) => boolean): T[] => (items.some(test) ? items.filter(test) : items);

/** Returns the output that the agent gave separately, or else the last JSON of the wanted shape in its answer. */
export function readStructuredOutput({ transcript, prompt }: Evidence, { list, keys }: Shape): unknown {
  if (transcript.output !== undefined) return transcript.output;
  let spans = findJsonSpans(transcript.answer);
  // A citation such as [1] is no attempt at an object.
  spans = spans.filter(({ text }) => list || text.includes('{') || text === transcript.answer.trim());
  spans = prefer(spans, ({ text }) => text.startsWith(list ? '[' : '{'));
  spans = prefer(spans, ({ text }) => keys.some((key) => text.includes(JSON.stringify(key))));
  if (spans.length > 1) {
    const isQuoted = createQuoteTest(prompt);
    spans = prefer(spans.slice(-maxCandidates), ({ text }) => !isQuoted(text));
  }
  const last = spans.at(-1);
  if (last?.value !== undefined) return last.value;
  const problem = last
    ? `its JSON does not parse: ${showValue(last.text)}`
    : `the answer is ${showValue(transcript.answer)}`;
  throw new AttemptError('agent', `${noStructuredOutput}; ${problem}`);
}
