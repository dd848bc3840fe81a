import { Ajv, type ErrorObject } from 'ajv';
import type { Static, TObject, TSchema } from 'typebox';
import { type Problem, UsageError } from '../../core/errors.ts';
import { findMeantKey, suggest } from '../../text/names.ts';
import { AmbiguousValue, isMapping } from '../../text/values.ts';
import { type Document, getPart, type Key, problemAt, showJson } from '../document.ts';
import { comparedMark } from './builders.ts';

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

/** The JSON Schema keywords that the schemas of passbar's own files use. */
interface Shape {
  type?: string | string[];
  description?: string;
  $comment?: string;
  /** Keys that people write here, and the key under which they belong. */
  misplaced?: { keys: string[]; under: string };
  properties?: Record<string, Shape>;
  patternProperties?: Record<string, Shape>;
  additionalProperties?: Shape | boolean;
  items?: Shape;
  anyOf?: Shape[];
  enum?: unknown[];
  const?: unknown;
}

const listTypes = ({ anyOf, type = [] }: Shape): string[] =>
  anyOf?.flatMap(listTypes) ?? (typeof type === 'string' ? [type] : type);

/** The shape, or the branch of its union, that takes values of a type. */
function findBranch(shape: Shape, type: string): Shape | undefined {
  if (shape.anyOf) return shape.anyOf.find((branch) => findBranch(branch, type));
  return shape.type === type || (Array.isArray(shape.type) && shape.type.includes(type)) ? shape : undefined;
}

/** The shape of a mapping's value under `key`. */
function shapeAt({ properties = {}, patternProperties = {}, additionalProperties }: Shape, key: string): Shape {
  const own = Object.hasOwn(properties, key) ? properties[key] : Object.values(patternProperties)[0];
  return own ?? (typeof additionalProperties === 'object' ? additionalProperties : {});
}

/**
 * A copy of a document's value with each scalar in the type that its place asks for. Where text is wanted, `007` and
 * `1280.00` stay as they were typed, not 7 and 1280; where it is not, `"3"` is a number and `yes` is true.
 */
function coerceTypes(schema: Shape, document: Document): unknown {
  const path: Key[] = [];

  function convertAt(key: Key, shape: Shape, value: unknown): unknown {
    path.push(key);
    const converted = convert(shape, value);
    path.pop();
    return converted;
  }

  function convert(shape: Shape, value: unknown): unknown {
    if (value === null || value === undefined) return value;
    if (value instanceof AmbiguousValue) return value;
    const isCompared = shape.$comment === comparedMark;
    if (Array.isArray(value)) {
      const items = isCompared ? shape : findBranch(shape, 'array')?.items;
      return items ? value.map((item, index) => convertAt(index, items, item)) : value;
    }
    if (isMapping(value)) {
      const mapping = isCompared ? { additionalProperties: shape } : findBranch(shape, 'object');
      if (!mapping) return value;
      // A spread makes even `__proto__` an own key, which can then be assigned like any other.
      const copy = { ...value };
      for (const key of Object.keys(copy)) copy[key] = convertAt(key, shapeAt(mapping, key), copy[key]);
      return copy;
    }
    if (isCompared && (typeof value === 'number' || typeof value === 'boolean')) {
      const { text = String(value) } = document.locate(path);
      return text === String(value) ? value : new AmbiguousValue(value, text);
    }
    if (!findBranch(shape, 'string')) return typeof value === 'string' ? parseText(value, shape) : value;
    if (typeof value === 'string') return value;
    const typed = document.locate(path).text ?? String(value);
    const fits =
      typeof value === 'boolean' ? findBranch(shape, 'boolean') : takesNumbers(shape) && typed === String(value);
    return fits ? value : typed;
  }

  return convert(schema, document.value);
}

const takesNumbers = (shape: Shape) => findBranch(shape, 'number') ?? findBranch(shape, 'integer');

function parseText(written: string, shape: Shape): unknown {
  const text = written.normalize('NFKC').replace('−', '-').trim();
  if (findBranch(shape, 'boolean') && /^(true|yes|y|1|false|no|n|0)$/i.test(text)) return /^[ty1]/i.test(text);
  return takesNumbers(shape) && /^[+-]?\d+(\.\d+)?(e[+-]?\d+)?$/i.test(text) ? Number(text) : written;
}

const typeNames: Record<string, string> = {
  string: 'text',
  number: 'a number',
  integer: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'keys with values',
};

const examples: Record<string, string> = {
  string: 'Write text, in quotes if it contains `: ` or starts with a symbol.',
  number: 'Write digits with a decimal point and no separators or unit, as in 1280.5.',
  integer: 'Write a whole number, as in 3.',
  boolean: 'Write true or false.',
  array: 'Write a list, as in [a, b], or one `- item` a line.',
  object: 'Write `key: value` pairs.',
};

const bounds: Record<string, string> = { '>=': 'at least', '>': 'more than', '<=': 'at most', '<': 'less than' };

/** ajv reports an error for every branch of a union. Only the branch of the value's own type is useful. */
function withoutOtherBranches(errors: ErrorObject[]): ErrorObject[] {
  const kept = errors.filter(
    ({ keyword, schemaPath }) => !(keyword === 'type' && /\/anyOf\/\d+\/type$/.test(schemaPath)),
  );
  const explained = ({ schemaPath, instancePath }: ErrorObject) =>
    kept.some(
      (other) =>
        other.schemaPath.startsWith(`${schemaPath}/`) && `${other.instancePath}/`.startsWith(`${instancePath}/`),
    );
  return kept.filter((error) => error.keyword !== 'anyOf' || !explained(error));
}

const partAt = (document: Document, pointer: string): Document =>
  pointer
    .split('/')
    .slice(1)
    .reduce(
      (part, step) =>
        getPart(part, Array.isArray(part.value) ? Number(step) : step.replaceAll('~1', '/').replaceAll('~0', '~')),
      document,
    );

function describe(part: Document, { keyword, params, parentSchema, message }: ErrorObject): Problem {
  const shape = parentSchema as Shape;
  const name = part.name ? `\`${part.name}\`` : 'This';
  const is = `${name} is ${part.value === null ? 'empty' : showJson(part.value)}`;
  const problem = (what: string, fix: string) => problemAt(part, what, fix);
  const choices = shape.enum ?? ('const' in shape ? [shape.const] : undefined);
  if (choices) return problem(`${is}, which is not a known value.`, suggest(part.value, choices.map(String)));
  switch (keyword) {
    case 'additionalProperties': {
      const key: string = params.additionalProperty;
      const known = Object.keys(shape.properties ?? {}).filter((one) => one !== '$schema');
      const fix = shape.misplaced?.keys.includes(key)
        ? `Move it to an item under \`${shape.misplaced.under}\`.`
        : suggest(key, known, findMeantKey);
      return problemAt(getPart(part, key), `Unknown key \`${key}\`${part.name && ` in ${name}`}.`, fix);
    }
    case 'required': {
      const key: string = params.missingProperty;
      return problem(
        `\`${getPart(part, key).name}\` is missing.`,
        `Add it. ${shape.properties?.[key]?.description ?? ''}`.trim(),
      );
    }
    case 'type':
    case 'anyOf': {
      const types = [...new Set(listTypes(shape))];
      const wanted = types.map((type) => typeNames[type] ?? type).join(' or ');
      return problem(`${is}, but must be ${wanted}.`, examples[types[0] ?? ''] ?? `Write ${wanted}.`);
    }
    case 'minLength':
    case 'minItems':
    case 'minProperties':
      return problem(
        params.limit > 1 ? `${is}, which is too short.` : `${name} is empty.`,
        `Fill it in. ${shape.description ?? ''}`.trim(),
      );
    default:
      return params.comparison
        ? problem(`${is}, which is out of range.`, `Make it ${bounds[params.comparison]} ${params.limit}.`)
        : problem(`${is}, but ${message}.`, shape.description ?? 'Correct the value.');
  }
}

/** ajv's errors in a user's words. A value that breaks two keywords in one way is reported once. */
export function describeSchemaErrors(document: Document, errors: ErrorObject[]): Problem[] {
  const problems = withoutOtherBranches(errors).map((error) => describe(partAt(document, error.instancePath), error));
  return [...new Map(problems.map((problem) => [problem.message, problem])).values()];
}
