import { Ajv, type ErrorObject } from 'ajv';
import type { Static, TObject, TSchema } from 'typebox';
import { type Problem, UsageError } from '../../core/errors.ts';
import { isMapping } from '../../text/values.ts';
import { type Document, getPart } from '../document.ts';
import { coerceTypes, type Shape } from './coerce.ts';
import { describeSchemaErrors } from './messages.ts';

// Every command pays for this at start-up. The schemas are our own, so a test checks them and no run does.
export const ajvOptions = {
  verbose: true,
  strict: false,
  strictNumbers: true,
  meta: false,
  validateSchema: false,
  code: { optimize: false },
};

const ajv = new Ajv({ ...ajvOptions, allErrors: true });

/** Takes one of passbar's own schemas, and compiles it on its first use. */
export function listSchemaErrors(schema: object, value: unknown): ErrorObject[] {
  const check = ajv.compile(schema);
  return check(value) ? [] : (check.errors ?? []);
}

function findProblems(schema: object, document: Document): Problem[] {
  const errors = listSchemaErrors(schema, document.value);
  return errors.length > 0 ? describeSchemaErrors(document, errors) : [];
}

/** A document's value, typed. Throws a UsageError that lists every problem, each with its line and fix. */
export function validateDocument<T extends TSchema>(schema: T, document: Document): Static<T> {
  const value = coerceTypes(schema, document);
  const problems = findProblems(schema, { ...document, value });
  if (problems.length > 0) throw new UsageError(problems);
  return value as Static<T>;
}

/**
 * Returns the valid keys of a mapping, so that reading can go on. The problems of the others are added to `problems`.
 * Each key's schema is compiled when the key is first met: most suites use few of them.
 */
export function validProperties<T extends TObject>(
  schema: T,
  document: Document,
  problems: Problem[],
): Partial<Static<T>> {
  const coerced = { ...document, value: coerceTypes(schema, document) };
  const note = (found: Problem[]) => {
    for (const problem of found) problems.push(problem);
  };
  note(findProblems(keysOnly(schema), coerced));
  const valid: Record<string, unknown> = {};
  for (const key of isMapping(coerced.value) ? Object.keys(coerced.value) : []) {
    if (!Object.hasOwn(schema.properties, key)) continue;
    const part = getPart(coerced, key);
    const inPart = findProblems(schema.properties[key] ?? {}, part);
    if (inPart.length === 0) valid[key] = part.value;
    else note(inPart);
  }
  return valid as Partial<Static<T>>;
}

const outlines = new WeakMap<TObject, object>();

/** A mapping's schema with no demands on the values. */
function keysOnly(schema: TObject): object {
  const described = ([key, { description }]: [string, Shape]) => [key, { description }];
  const outline = outlines.get(schema) ?? {
    ...schema,
    properties: Object.fromEntries(Object.entries(schema.properties).map(described)),
  };
  outlines.set(schema, outline);
  return outline;
}
