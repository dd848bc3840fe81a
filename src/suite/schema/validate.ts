import { Ajv } from 'ajv';
import type { Static, TObject, TSchema } from 'typebox';
import { type Document, isMapping } from '../document.ts';
import { type Problem, UsageError } from '../problems.ts';
import { asMeant } from './as-meant.ts';
import { faultsOf } from './faults.ts';

// Every command pays for this at start-up. The schemas are our own, so a test checks them and no run does.
const ajv = new Ajv({
  allErrors: true,
  verbose: true,
  strict: false,
  strictNumbers: true,
  meta: false,
  validateSchema: false,
  code: { optimize: false },
});

function examine(schema: TSchema, document: Document) {
  const value = asMeant(schema, document);
  const check = ajv.compile(schema);
  return { value, faults: check(value) ? [] : faultsOf({ ...document, value }, check.errors ?? []) };
}

/** A document's value, typed. Throws a UsageError that holds every fault, each with its line and fix. */
export function validated<T extends TSchema>(schema: T, document: Document): Static<T> {
  const { value, faults } = examine(schema, document);
  if (faults.length > 0) throw new UsageError(faults.map(({ problem }) => problem));
  return value as Static<T>;
}

/** The keys of a mapping that have no fault, so that reading can go on. The faults are added to `problems`. */
export function soundKeys<T extends TObject>(schema: T, document: Document, problems: Problem[]): Partial<Static<T>> {
  const { value, faults } = examine(schema, document);
  for (const { problem } of faults) problems.push(problem);
  const faulty = new Set(faults.map(({ key }) => key));
  const entries = isMapping(value) ? Object.entries(value).filter(([key]) => !faulty.has(key)) : [];
  return Object.fromEntries(entries) as Partial<Static<T>>;
}
