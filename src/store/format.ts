import { Ajv } from 'ajv';
import type { Static, TSchema } from 'typebox';
import { type Problem, UsageError } from '../core/errors.ts';
import type { Document } from '../documents/document.ts';
import { parseJson } from '../documents/json.ts';
import { describeSchemaErrors } from '../documents/schema/messages.ts';
import { ajvOptions } from '../documents/schema/validate.ts';

interface FormatDefinition<S extends TSchema> {
  /** What messages call a file of this format, such as `report`. */
  name: string;
  /** The file's `format` number. Raise it only when an older release would misread the file. */
  version: number;
  /** It must allow unknown keys, so that a later release can add optional ones without a new version. */
  schema: S;
  /** What the user can do about a damaged file. */
  fix: string;
}

/**
 * One kind of file that passbar writes and reads back. `T` is invariant, so the compiler fails when a type and its
 * schema disagree. If it fails on a new key, make the key optional, because the files that users have do not have it.
 */
export interface StoredFormat<in out T> extends FormatDefinition<TSchema> {
  matches(value: unknown): value is T;
}

// This validator stops at the first error, because a damaged report could have the same one 100,000 times.
const ajv = new Ajv({
  ...ajvOptions,
  formats: { 'date-time': (text) => Date.parse(text) > 0 },
});

/** The schema is compiled on its first use, so a command pays only for the formats that it reads. */
export const defineFormat = <S extends TSchema>(definition: FormatDefinition<S>): StoredFormat<Static<S>> => ({
  ...definition,
  matches: (value): value is Static<S> => ajv.compile(definition.schema)(value),
});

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
  const problems = describeSchemaErrors(document, ajv.compile(format.schema).errors ?? []);
  throw refuse(problems.map((one) => ({ ...one, message: `This is not a valid ${format.name}. ${one.message}` })));
}
