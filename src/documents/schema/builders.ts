import Type, { type Static, type TProperties, type TSchema } from 'typebox';

/** An object in which an unknown key is an error. */
export const closed = <P extends TProperties>(properties: P, description?: string) =>
  Type.Object(properties, { additionalProperties: false, ...(description && { description }) });

export const text = (description: string) => Type.Optional(Type.String({ minLength: 1, description }));

/** Many lists contain globs, and the matcher throws on a very long one. */
const listItem = { minLength: 1, maxLength: 10_000 };

export const texts = (description: string) => Type.Optional(Type.Array(Type.String(listItem), { description }));

export const flag = (description: string) => Type.Optional(Type.Boolean({ description }));

export const wholeNumber = (minimum: number, description: string) =>
  Type.Optional(Type.Integer({ minimum, description }));

export const positive = (description: string) => Type.Optional(Type.Number({ exclusiveMinimum: 0, description }));

export const choice = <const V extends string>(values: readonly V[], description: string) =>
  Type.Optional(Type.Unsafe<V>({ type: 'string', enum: values, description }));

export const mappingOf = <T extends TSchema>(values: T, description: string) =>
  Type.Unsafe<Record<string, Static<T>>>({ type: 'object', additionalProperties: values, description });

export const comparedMark = 'compared';

/** Any value that is compared with an agent's. A scalar in it also keeps the spelling that it was typed with. */
export const wantedValue = (description: string) => Type.Unknown({ description, $comment: comparedMark });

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
export const remarks = {
  description: note('A note for people.'),
  why: note('The reason for this entry, as a note for people.'),
};

export const descriptive = { ...remarks, $schema: text('The JSON Schema, for editors.') };
