import { Ajv } from 'ajv';
import { type Problem, UsageError } from '../core/errors.ts';
import type { Document } from '../documents/document.ts';
import { parseJson } from '../documents/json.ts';
import { ajvOptions, describeSchemaErrors, validateDocument } from '../documents/schema/validate.ts';
import generated from './schemas.json' with { type: 'json' };
import type { StoredTypes } from './stored-types.ts';

interface FormatDefinition {
  /** What messages call a file of this format, such as `report`. */
  name: string;
  /** The file's `format` number. Raise it only when an older release would misread the file. */
  version: number;
  /** What the user can do about a damaged file. */
  fix: string;
}

/** One kind of file that passbar writes and reads back. */
export interface StoredFormat<T> extends FormatDefinition {
  key: keyof StoredTypes;
  matches(value: unknown): value is T;
}

// This validator stops at the first error, because a damaged report could have the same one 100,000 times.
const ajv = new Ajv({
  ...ajvOptions,
  formats: { 'date-time': (text) => Date.parse(text) > 0 },
});

const schemas = new Map<string, object>();

/** Writes out each `$ref`, because the code that converts values and words errors does not follow them. */
function getSchema(key: keyof StoredTypes): object {
  const definitions: Record<string, object> = generated.definitions;
  const expand = (_key: string, value: { $ref?: string } | null): unknown => {
    if (!value?.$ref) return value;
    const { $ref, ...own } = value;
    return expand('', { ...definitions[$ref.replace('#/definitions/', '')], ...own });
  };
  const schema = schemas.get(key) ?? JSON.parse(JSON.stringify(generated.properties[key], expand));
  schemas.set(key, schema);
  return schema;
}

/** The schema is compiled on its first use, so a command pays only for the formats that it reads. */
export const defineFormat = <K extends keyof StoredTypes>(
  key: K,
  definition: FormatDefinition,
): StoredFormat<StoredTypes[K]> => ({
  ...definition,
  key,
  matches: (value): value is StoredTypes[K] => ajv.compile(getSchema(key))(value),
});

/** Validates a file that people also edit by hand, and lists every error. */
export const validateStored = <K extends keyof StoredTypes>(key: K, document: Document) =>
  validateDocument(getSchema(key), document) as StoredTypes[K];

export const upgradeFix = 'Please upgrade passbar.';

const readVersion = (value: unknown): unknown => (value as { format?: unknown } | null | undefined)?.format;

export function isNewerFormat<T>({ version }: StoredFormat<T>, value: unknown): boolean {
  const found = readVersion(value);
  return typeof found === 'number' && found > version;
}

export function refuseNewerFormat<T>(format: StoredFormat<T>, { file, value }: Document): void {
  if (!isNewerFormat(format, value)) return;
  const message = `This file has format ${readVersion(value)}, and this passbar reads up to format ${format.version}.`;
  throw new UsageError({ file, message, fix: upgradeFix });
}

/** Finding the line of each value takes longer than parsing, so it is done only when an error needs a line. */
export function parseLargeJson(file: string, text: string): Document {
  let located: Document | undefined;
  const locate: Document['locate'] = (path) => {
    located ??= parseJson(file, text);
    return located.locate(path);
  };
  try {
    return { file, name: '', value: JSON.parse(text), locate };
  } catch {
    // The slower parser throws an error that has the line.
    return parseJson(file, text);
  }
}

/** Parses and validates a file that only passbar writes. An error may quote the file, so this is not for secrets. */
export function parseStored<T>(format: StoredFormat<T>, text: string, file: string): T {
  const refuse = (problems: Problem[]) => new UsageError(problems.map((problem) => ({ ...problem, fix: format.fix })));
  let document: Document;
  try {
    document = parseLargeJson(file, text);
  } catch (error) {
    throw error instanceof UsageError ? refuse(error.problems) : error;
  }
  refuseNewerFormat(format, document);
  if (format.matches(document.value)) return document.value;
  const problems = describeSchemaErrors(document, ajv.compile(getSchema(format.key)).errors ?? []);
  throw refuse(problems.map((one) => ({ ...one, message: `This is not a valid ${format.name}. ${one.message}` })));
}
