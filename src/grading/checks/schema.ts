import Type, { type Static } from 'typebox';
import { closed, flag, text, texts, whole } from '../../documents/schema/builders.ts';

const words = (description: string) =>
  Type.Optional(
    Type.Unsafe<string | number | (string | number)[]>({
      type: ['string', 'number', 'array'],
      items: { type: ['string', 'number'] },
      description,
    }),
  );

const range = { min: whole(0, 'At least this many.'), max: whole(0, 'At most this many.') };

const count = (description: string) =>
  Type.Optional(Type.Union([Type.Integer({ minimum: 0 }), closed(range)], { description }));

const toolCall = (description: string) =>
  Type.Optional(
    Type.Union(
      [
        Type.String({ minLength: 1 }),
        closed({
          name: Type.String({ minLength: 1 }),
          arguments: Type.Optional(Type.Record(Type.String(), Type.Unknown())),
        }),
      ],
      { description },
    ),
  );

/** One item of a case's `checks`. Every check that the item names must hold. */
export const checkSchema = closed({
  contains: words('The answer holds this text, or each text of a list.'),
  not_contains: words('The answer holds none of these texts.'),
  equals: Type.Optional(Type.Unsafe<string | number>({ type: ['string', 'number'], description: 'The whole answer.' })),
  exact: flag('Beside contains, not_contains or equals: compare the text as it is, with no folding.'),
  regex: text('A regular expression that the answer matches.'),
  number: Type.Optional(Type.Number({ description: 'The answer holds this number, however it is written.' })),
  set: Type.Optional(
    closed(
      {
        pattern: Type.String({ minLength: 1 }),
        equals: Type.Array(Type.Unsafe<string | number>({ type: ['string', 'number'] })),
      },
      'The matches of `pattern` in the answer are exactly `equals`, in any order.',
    ),
  ),
  json_schema: Type.Optional(
    Type.Unsafe<string | Record<string, unknown>>({
      type: ['object', 'string'],
      description: 'The typed output follows this JSON Schema, given inline or as a file.',
    }),
  ),
  tool_called: toolCall('This tool was called, with at least these arguments.'),
  tool_not_called: toolCall('No such call was made.'),
  tool_order: texts('These tools were called in this order, with any others between.'),
  tool_calls: count('How many tools were called.'),
  tool_errors: count('How many tool calls failed.'),
  tokens: count('How many tokens the agent used.'),
  file: Type.Optional(
    Type.Union(
      [
        Type.String({ minLength: 1 }),
        closed({
          path: Type.String({ minLength: 1 }),
          exists: flag('Default: true.'),
          contains: words('The file holds this text.'),
          not_contains: words('The file does not hold this text.'),
        }),
      ],
      { description: 'A file of the workspace, once the agent is done.' },
    ),
  ),
  diff: Type.Optional(
    closed(
      {
        touches: texts('Each glob matches a changed path.'),
        not_touches: texts('No changed path matches.'),
        only: texts('Every changed path matches.'),
        added: count('Lines added.'),
        removed: count('Lines removed.'),
      },
      'What the agent changed in the workspace.',
    ),
  ),
  run: Type.Optional(
    Type.Unsafe<string | string[]>({
      type: ['string', 'array'],
      items: { type: 'string' },
      description: 'This command exits 0 in the workspace. A list runs with no shell.',
    }),
  ),
});

export type Check = Static<typeof checkSchema>;
