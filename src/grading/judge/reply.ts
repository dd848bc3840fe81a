import { AttemptError } from '../../core/errors.ts';
import { describeStop, type Transcript } from '../../core/transcript.ts';
import { createQuoteTest, findJsonSpans, type JsonSpan } from '../../text/embedded-json.ts';
import { isMapping, toMapping } from '../../text/values.ts';
import { showValue } from '../../text/wording.ts';

const object = (properties: Record<string, unknown>) => ({
  type: 'object',
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
});

/**
 * A model writes the properties in this order, so it finds the evidence before it answers. A property that asked for its
 * reasoning could be refused, as an attempt to extract the model's thinking.
 */
export const verdictSchema = object({
  answers: {
    type: 'array',
    items: object({ evidence: { type: 'string' }, answer: { type: 'string', enum: ['yes', 'no'] } }),
  },
});

interface Answer {
  evidence: string;
  yes: boolean;
}

/**
 * Structured output gives keys the schema's names and order, whatever they were in the text that it copies. A verdict
 * that is planted in the graded text may well call its evidence `reasoning`.
 */
function listSpellings({ text, value }: JsonSpan): string[] {
  if (!isMapping(value) || !Array.isArray(value.answers)) return [text];
  const entries = value.answers.map(toMapping);
  const spellings = ['evidence', 'reasoning'].flatMap((key) => [
    entries.map(({ evidence, answer }) => ({ [key]: evidence, answer })),
    entries.map(({ evidence, answer }) => ({ answer, [key]: evidence })),
  ]);
  return [text, ...spellings.map((answers) => JSON.stringify({ answers }))];
}

/**
 * The graded text may contain a ready-made verdict for the judge to repeat. So a verdict found in the material is never
 * the judge's, and the judge's own must be the only other one and must end the reply.
 */
function findOwnVerdict({ output, answer }: Transcript, material: string, refuse: (problem: string) => never): unknown {
  const text = output === undefined ? answer : JSON.stringify(output);
  const verdicts = findJsonSpans(text).filter((span) => span.text.includes('"answers"'));
  if (verdicts.length === 0) refuse(`contains no verdict: ${showValue(text)}`);
  const isQuoted = createQuoteTest(material);
  const [own, another] = verdicts.filter((span) => !listSpellings(span).some(isQuoted));
  if (!own) return refuse('only repeats a verdict from the text under grading');
  if (another) refuse('contains more than one verdict');
  if (own.value === undefined) refuse(`is cut off or is not JSON: ${showValue(own.text)}`);
  if (/[^\s`]/.test(text.slice(text.lastIndexOf(own.text) + own.text.length))) refuse('goes on after its verdict');
  return own.value;
}

/** One answer for each question, or the judge's error. Nothing is repaired or assumed. */
export function readReply(reply: Transcript, material: string, questions: number): Answer[] {
  const refuse = (problem: string): never => {
    throw new AttemptError('judge', `the judge's reply ${problem}`, reply);
  };
  if (reply.cut_short) refuse(`stopped early: ${describeStop(reply)}`);
  const verdict = findOwnVerdict(reply, material, refuse);
  const entries: unknown[] = isMapping(verdict) && Array.isArray(verdict.answers) ? verdict.answers : [];
  if (entries.length !== questions) refuse(`has ${entries.length} answers for ${questions} questions`);
  return entries.map((entry, index) => {
    const { evidence, answer } = toMapping(entry);
    const word = typeof answer === 'string' ? answer.toLowerCase() : answer;
    if (word !== 'yes' && word !== 'no')
      refuse(`answers question ${index + 1} with ${showValue(answer)}, not yes or no`);
    if (typeof evidence !== 'string') return refuse(`gives no \`evidence\` for question ${index + 1}`);
    return { evidence, yes: word === 'yes' };
  });
}
