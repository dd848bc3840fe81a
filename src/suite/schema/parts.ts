import Type, { type Static, type TSchema } from 'typebox';
import { listItem, text } from './common.ts';

export const mappingOf = <T extends TSchema>(values: T, description: string) =>
  Type.Unsafe<Record<string, Static<T>>>({ type: 'object', additionalProperties: values, description });

export const barValue = (description: string) =>
  Type.Unsafe<number | string>({ type: ['number', 'string'], description });

export const note = (description: string) => Type.Optional(Type.String({ description }));

export const oneOrMore = (description: string) =>
  Type.Optional(
    Type.Unsafe<string | string[]>({
      type: ['string', 'array'],
      ...listItem,
      items: { type: 'string', ...listItem },
      description,
    }),
  );

/** Keys for people and editors. They never reach a model or a fingerprint. */
export const remarks = { description: note('A note for people.'), why: note('Why this is here, for people.') };

export const descriptive = { ...remarks, $schema: text('The JSON Schema, for editors.') };
