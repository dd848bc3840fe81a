import Type, { type Static } from 'typebox';
import { closed, flag } from '../../documents/schema/builders.ts';
import { findFinalNumber, findNumbers } from '../../text/numbers/find.ts';
import { showList } from '../../text/wording.ts';
import { defineCheck, validateNumbers } from './check.ts';

const settings = closed({
  value: Type.Number({ description: 'The number.' }),
  final: flag("Read only the answer's final number. Default: false."),
  tolerance: Type.Optional(Type.Number({ minimum: 0, description: 'The largest difference that passes. Default: 0.' })),
});

type WantedNumber = Static<typeof settings>;

const expand = (wanted: number | WantedNumber) => (typeof wanted === 'number' ? { value: wanted } : wanted);

/** The margin lets 18.01 be within 0.01 of 18, although binary fractions make the difference a little larger. */
const isClose = ({ value, tolerance = 0 }: WantedNumber, found: number) =>
  Math.abs(found - value) <= tolerance + (tolerance && 4 * Number.EPSILON * Math.max(Math.abs(value), tolerance));

export const numberCheck = defineCheck({
  schema: Type.Union([Type.Number(), settings], {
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
    if (found.length === 0) return 'the answer contains no number';
    const target = wanted.tolerance ? `within ${wanted.tolerance} of ${wanted.value}` : wanted.value;
    return `${wanted.final ? 'the final number is' : 'the answer contains'} ${showList(found)}, not ${target}`;
  },
});
