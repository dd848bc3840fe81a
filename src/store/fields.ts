// These are the parts of a schema that several stored formats have in common.

import Type, { type Static, type TSchema } from 'typebox';
import type { Weakening } from '../core/baseline.ts';
import type { Label } from '../core/calibration.ts';
import type { Reason } from '../core/reason.ts';

export const string = Type.String();
export const strings = Type.Array(string);
export const number = Type.Number();
export const boolean = Type.Boolean();
export const wholeNumber = Type.Integer({ minimum: 0 });
export const optionalTrue = Type.Optional(Type.Literal(true));

/** A list of types gives one clear error, where a union would give one error for each of its branches. */
export const nullable = <T extends TSchema & { type: string }>(schema: T) =>
  Type.Unsafe<Static<T> | null>({ ...schema, type: [schema.type, 'null'] });

export const oneOf = <const V extends string | null>(...values: V[]) => Type.Unsafe<V>({ enum: values });

export const mapOf = <T extends TSchema>(value: T) =>
  Type.Unsafe<Record<string, Static<T>>>({ type: 'object', additionalProperties: value });

/** Any text is accepted, because a later release may add values that this one only has to show. */
const openEnum = <V extends string>() => Type.Unsafe<V>(string);

export const verdict = oneOf('pass', 'fail', 'inconclusive');

export const label = Type.Unsafe<Label>({ type: 'string', enum: ['pass', 'fail'] });

export const reasonKeys = {
  code: openEnum<Reason['code']>(),
  subject: string,
  message: string,
  problem: Type.Optional(string),
  fix: Type.Optional(string),
};

export const reasons = Type.Array(Type.Object(reasonKeys));

export const versionKeys = { models: mapOf(strings), cli_versions: mapOf(strings), rubric_versions: mapOf(string) };

export const weakenings = Type.Array(
  Type.Object({ kind: openEnum<Weakening['kind']>(), subject: string, before: string, after: string }),
);

export const approvalKeys = {
  by: string,
  at: string,
  note: Type.String({ pattern: '\\S' }),
  run_url: Type.Optional(string),
  accepted: weakenings,
};

export const attemptSpend = Type.Object({ tokens: number, usd: nullable(number), duration_ms: number });
