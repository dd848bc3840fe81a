import Type from 'typebox';
import { closed } from './common.ts';
import { barValue, descriptive, note } from './parts.ts';

const question = { type: 'string', minLength: 1 };

export const rubricSchema = closed({
  version: Type.Unsafe<string | number>({
    type: ['string', 'number'],
    description: 'Shown in reports and the baseline. Raise it when the rubric changes.',
  }),
  bar: Type.Optional(barValue('The share of questions that must be answered yes. Default: 0.8.')),
  questions: Type.Unsafe<string[] | Record<string, string>>({
    type: ['object', 'array'],
    additionalProperties: question,
    items: question,
    minProperties: 1,
    minItems: 1,
    description: 'Yes/no questions of fact, by name or as a list. Yes is the good answer.',
  }),
  examples: Type.Optional(
    Type.Array(
      closed({
        answer: Type.String({ description: 'An answer that an agent might give.' }),
        misses: Type.Optional(
          Type.Array(Type.Unsafe<string | number>({ type: ['string', 'number'] }), {
            description: 'The questions that it earns a no on, by name or by number from 1. Default: none.',
          }),
        ),
        why: note('The reasoning, which the judge reads too.'),
      }),
      { description: 'Anchors: graded answers that show the judge where the line is.' },
    ),
  ),
  ...descriptive,
});
