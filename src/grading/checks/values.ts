import type { Static } from 'typebox';
import Type from 'typebox';
import { AttemptError, errorMessage } from '../../core/errors.ts';
import { closed, flag, wantedValue } from '../../documents/schema/builders.ts';
import { createQuoteTest, findJsonSpans, type JsonSpan, parseOrUndefined } from '../../text/embedded-json.ts';
import { compileSchema, describeSchemaError, findUnknownKeywords } from '../../text/json-schema.ts';
import { findNumbers, isSameNumber } from '../../text/numbers/find.ts';
import { findFinalNumber } from '../../text/numbers/result.ts';
import { withinRegexLimit } from '../../text/pattern.ts';
import { isMapping, listReadings } from '../../text/values.ts';
import { showList, showValue } from '../../text/wording.ts';
import { checksNothing, defineCheck, type Evidence, isEmptyValue, validateNumbers } from './check.ts';
import { findDifferences, isMatcher, validateMatchers } from './matchers.ts';
import { compareText } from './text.ts';

const numberSettings = closed({
  value: Type.Number({ description: 'The number.' }),
  final: flag('Read only the number that the answer gives as its result, as `expected` does. Default: false.'),
  tolerance: Type.Optional(Type.Number({ minimum: 0, description: 'The largest difference that passes. Default: 0.' })),
});

type WantedNumber = Static<typeof numberSettings>;

const expand = (wanted: number | WantedNumber) => (typeof wanted === 'number' ? { value: wanted } : wanted);

const isClose = ({ value, tolerance = 0 }: WantedNumber, found: number) =>
  Math.abs(found - value) <= tolerance || isSameNumber(value + Math.sign(found - value) * tolerance, found);

export const numberCheck = defineCheck({
  schema: Type.Union([Type.Number(), numberSettings], {
    description: 'The answer contains this number, however it is written.',
  }),
  reads: 'answer',
  validate: validateNumbers,
  validateInCase(config, { prompt }) {
    const wanted = expand(config);
    if (wanted.final || !findNumbers(prompt).some((found) => isClose(wanted, found))) return [];
    const message = `the number ${wanted.value} is also in the prompt, so an answer that repeats the question passes`;
    return [{ message, fix: `write \`number: { value: ${wanted.value}, final: true }\``, warning: true }];
  },
  run(config, { transcript: { answer } }) {
    const wanted = expand(config);
    const found = wanted.final ? [findFinalNumber(answer) ?? []].flat() : [...new Set(findNumbers(answer))];
    if (found.some((number) => isClose(wanted, number))) return undefined;
    if (found.length === 0)
      return wanted.final ? 'the answer gives no single number as its result' : 'the answer contains no number';
    const target = wanted.tolerance ? `within ${wanted.tolerance} of ${wanted.value}` : wanted.value;
    return `${wanted.final ? 'the final number is' : 'the answer contains'} ${showList(found)}, not ${target}`;
  },
});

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
function readStructuredOutput({ transcript, prompt }: Evidence, { list, keys, scalar }: Shape): unknown {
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

type JsonSchema = Record<string, unknown>;

export const jsonSchemaCheck = defineCheck({
  // The type is that of the loaded value. A user may also write the path of a file.
  schema: Type.Unsafe<JsonSchema>({
    type: ['object', 'string'],
    description:
      'The structured output follows this JSON Schema, given inline or as a file. The draft is 2020-12, unless `$schema` names another.',
  }),
  reads: 'answer',
  criterion: 'json_schema',
  load: async (schema, readSchema) => (typeof schema === 'string' ? readSchema(schema) : schema),
  async validate(schema) {
    try {
      await compileSchema(schema);
    } catch (error) {
      const fix = 'correct the schema, or name its draft in `$schema`';
      return [{ message: `json_schema: ${errorMessage(error)}`, fix }];
    }
    const unknown = await findUnknownKeywords(schema);
    if (unknown.length === 0) return [];
    const message = `json_schema: ${showList(unknown)} is no keyword of JSON Schema, so it checks nothing`;
    const fix = 'correct it, put the fields of an object under `properties`, or start a key of your own with x-';
    return [{ message, fix }];
  },
  async run(schema, evidence) {
    const keys = isMapping(schema.properties) ? Object.keys(schema.properties) : [];
    // With no `type`, keywords such as `required` would let any number pass.
    const scalar = schema.type !== undefined || ['enum', 'const', 'anyOf', 'oneOf'].some((key) => key in schema);
    const list = [schema.type ?? (schema.items && 'array')].flat().includes('array');
    const output = readStructuredOutput(evidence, { list, keys, scalar });
    const validate = await compileSchema(schema);
    if (withinRegexLimit('json_schema', () => validate(output))) return undefined;
    return showList((validate.errors ?? []).map((error) => describeSchemaError(error, 'the output')));
  },
});

const maxDifferences = 3;

/** A case's `expected`. It is a key of the case itself, so it is not in the list of check types. */
export const expectedCheck = defineCheck({
  schema: Type.Unknown(),
  reads: 'answer',
  validate: (wanted) =>
    isMapping(wanted) && isEmptyValue(wanted) ? [checksNothing('expected', wanted)] : validateMatchers(wanted),
  run(wanted, evidence) {
    const { answer, output = answer.trim() } = evidence.transcript;
    const [value, typed] = listReadings(wanted);
    if (typeof typed === 'string' && !compareText(typed, answer, false)) return undefined;
    if (typeof value === 'number') return numberCheck.run({ value, final: true }, evidence);
    if (typeof value !== 'object' || value === null) return compareText(String(value), answer, false);
    const shape = isMapping(wanted) && isMapping(wanted.$literal) ? wanted.$literal : value;
    const list = Array.isArray(shape);
    const found = isMatcher(wanted)
      ? output
      : readStructuredOutput(evidence, { list, keys: list ? [] : Object.keys(shape) });
    return findDifferences(wanted, found).slice(0, maxDifferences).join('; ') || undefined;
  },
});

export const stateCheck = defineCheck({
  schema: wantedValue("The tools' end state matches this, as with `expected`. It fails if the agent reports no state."),
  reads: 'calls',
  validate: (wanted) =>
    isEmptyValue(wanted) && !Array.isArray(wanted) ? [checksNothing('state', wanted)] : validateMatchers(wanted),
  run(wanted, { transcript: { state } }) {
    if (state === undefined) return 'the agent reported no `state`';
    return findDifferences(wanted, state, { subject: 'the state' }).slice(0, maxDifferences).join('; ') || undefined;
  },
});
