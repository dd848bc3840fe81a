import Type, { type TProperties } from 'typebox';

/** An object in which an unknown key is an error. */
export const closed = <P extends TProperties>(properties: P, description?: string) =>
  Type.Object(properties, { additionalProperties: false, ...(description && { description }) });

export const text = (description: string) => Type.Optional(Type.String({ minLength: 1, description }));

/** Many lists hold globs, and the matcher throws on an endless one. */
export const listItem = { minLength: 1, maxLength: 10_000 };

export const texts = (description: string) => Type.Optional(Type.Array(Type.String(listItem), { description }));

export const flag = (description: string) => Type.Optional(Type.Boolean({ description }));

export const whole = (minimum: number, description: string) => Type.Optional(Type.Integer({ minimum, description }));

export const positive = (description: string) => Type.Optional(Type.Number({ exclusiveMinimum: 0, description }));

export const choice = <const V extends string>(values: readonly V[], description: string) =>
  Type.Optional(Type.Unsafe<V>({ type: 'string', enum: values, description }));
