import type { Check } from '../../../../core/case.ts';
import { escapeRegex } from '../../../../text/pattern.ts';
import { isMapping } from '../../../../text/values.ts';
import { type GradingKeys, keepPattern, NoCounterpart, parseEmbedded } from '../importer.ts';

// One converter for each type of promptfoo's assertions that has a counterpart.

export interface WrittenAssertion {
  /** With its template rendered, or its file read. */
  value: unknown;
  /** The type starts with `not-`. */
  negated: boolean;
  threshold?: number;
  note(message: string): void;
}

type Converter = (assertion: WrittenAssertion) => GradingKeys;

function refuse(message: string): never {
  throw new NoCounterpart(message);
}

const asText = (value: unknown) =>
  ['string', 'number', 'boolean'].includes(typeof value)
    ? String(value)
    : refuse('The assertion needs a text as its value.');

/** A list may be one text with commas. An item with a comma of its own is in double quotes. */
const asTexts = (value: unknown): string[] =>
  Array.isArray(value)
    ? value.map(asText)
    : [...asText(value).matchAll(/\s*(?:"((?:[^"\\]|\\.|"")*)"|([^,]+))/g)].flatMap(
        ([, quoted, plain]) => quoted?.replace(/\\(["\\])|"(")/g, '$1$2') ?? (plain?.trim() || []),
      );

const literally = (text: string) => keepPattern(escapeRegex(text));

const matching = (pattern: string, negated: boolean): GradingKeys => ({
  checks: [{ [negated ? 'not_regex' : 'regex']: pattern }],
});

export function convertContains(
  texts: string[],
  needsAll: boolean,
  ignoresCase: boolean,
  negated: boolean,
): GradingKeys {
  if (texts.length === 0 || texts.includes(''))
    refuse('The text to look for is empty, so the assertion checks nothing.');
  // `contains` ignores spaces around a text unless it is exact, and no list says "not all of these".
  if ((ignoresCase && texts.some((text) => text !== text.trim())) || (negated && needsAll && texts.length > 1)) {
    const parts = texts.map(literally);
    const pattern =
      needsAll && texts.length > 1 ? `^${parts.map((part) => `(?=[\\s\\S]*${part})`).join('')}` : parts.join('|');
    return matching(`${ignoresCase ? '(?i)' : ''}${pattern}`, negated);
  }
  const key = negated ? 'not_contains' : needsAll || texts.length === 1 ? 'contains' : 'contains_any';
  return { checks: [{ [key]: texts.length > 1 ? texts : texts[0], ...(!ignoresCase && { exact: true }) }] };
}

const contains =
  (ignoresCase: boolean, list?: 'all' | 'any'): Converter =>
  ({ value, negated }) =>
    convertContains(list ? asTexts(value) : [asText(value)], list === 'all', ignoresCase, negated);

/** `json_schema` also finds JSON inside prose or a code fence, which `is-json` does not accept. */
const onlyJson: Check = {
  regex: String.raw`^\s*([[{"][\s\S]*[\]}"]|[\w.+-]+)\s*$`,
  description: 'The answer is JSON and nothing else.',
};

const anyJson = { type: ['object', 'array', 'string', 'number', 'boolean', 'null'] };

function asSchema(value: unknown): Record<string, unknown> | undefined {
  const schema = typeof value === 'string' ? parseEmbedded(value, 'The schema') : value;
  if (schema === undefined || schema === null) return undefined;
  return isMapping(schema) ? schema : refuse('The value is not a JSON Schema.');
}

const positive =
  (convert: Converter): Converter =>
  (assertion) =>
    assertion.negated ? refuse('The `not-` form of this assertion has no counterpart.') : convert(assertion);

const judged =
  (phrase = ''): Converter =>
  ({ value, negated, threshold, note }) => {
    if (threshold !== undefined)
      note('The judge answers yes or no, so the `threshold` of a graded assertion is not used.');
    const statements = [value]
      .flat()
      .map((item) => phrase + (isMapping(item) ? JSON.stringify(item) : asText(item)).trim());
    if (statements.includes(phrase)) refuse('The assertion has nothing for a judge to grade.');
    return negated ? { unacceptable: statements } : { rubric: statements };
  };

const asNames = (value: unknown) =>
  [value]
    .flat()
    .map((item) => (isMapping(item) && Object.keys(item).join() === 'name' ? item.name : item))
    .map((item) =>
      isMapping(item) ? refuse('No check counts calls or matches their names by a glob.') : asText(item),
    );

const factual = judged('The answer agrees with this reference, although it may say less or more: ');

export const assertionConverters: Record<string, Converter> = {
  contains: contains(false),
  'contains-all': contains(false, 'all'),
  'contains-any': contains(false, 'any'),
  icontains: contains(true),
  'icontains-all': contains(true, 'all'),
  'icontains-any': contains(true, 'any'),
  equals(assertion) {
    const { value, negated } = assertion;
    if (typeof value === 'object' && value)
      return positive(() => ({
        checks: [onlyJson, { json_schema: { type: Array.isArray(value) ? 'array' : 'object', const: value } }],
      }))(assertion);
    return negated
      ? matching(`^${literally(asText(value))}$`, true)
      : { checks: [{ equals: asText(value), exact: true }] };
  },
  'starts-with': ({ value, negated }) =>
    matching(
      `\\A${literally(asText(value) || refuse('The text to look for is empty, so the assertion checks nothing.'))}`,
      negated,
    ),
  regex: ({ value, negated }) => matching(keepPattern(asText(value)), negated),
  'is-json': positive(({ value }) => ({ checks: [onlyJson, { json_schema: asSchema(value) ?? anyJson }] })),
  'contains-json': positive(({ value }) => ({
    checks: [{ json_schema: asSchema(value) ?? { type: ['object', 'array'], contains: { type: 'object' } } }],
  })),
  'word-count'({ value, negated }) {
    const { min = 0, max = '' } = isMapping(value) ? value : { min: Number(value), max: Number(value) };
    if (!/^\d+,\d*$/.test(`${min},${max}`) || `${min}${max}` === '0')
      refuse('The word count is not a number or a range.');
    return matching(String.raw`^\s*(\S+(\s+|$)){${min},${max}}$`, negated);
  },
  latency: positive(({ threshold }) => ({
    checks: [{ latency: (threshold ?? refuse('The assertion has no `threshold`.')) / 1000 }],
  })),
  'llm-rubric': judged(),
  'g-eval': judged(),
  'model-graded-closedqa': judged(),
  factuality: factual,
  'model-graded-factuality': factual,
  'skill-used': ({ value, negated }) => ({
    checks: asNames(value).map((name) => ({ [negated ? 'skill_not_used' : 'skill_used']: name })),
  }),
  'trajectory:tool-used': ({ value, negated }) => ({
    checks: asNames(value).map((name) => ({ [negated ? 'tool_not_called' : 'tool_called']: name })),
  }),
  'trajectory:tool-sequence': positive(({ value }) => {
    const steps = asNames(isMapping(value) ? value.steps : value);
    return {
      checks: [{ tool_order: steps }, ...(Object(value).mode === 'exact' ? [{ tool_calls: steps.length }] : [])],
    };
  }),
};
