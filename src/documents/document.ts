import { type LocatedValue, type Problem, UsageError } from '../core/errors.ts';

export type Key = string | number;

export type Document = LocatedValue;

/** A part of a document. Its value is undefined when there is no such part. */
export function getPart(document: Document, ...path: Key[]): Document {
  let { value, name } = document;
  for (const key of path) {
    value = value && typeof value === 'object' && Object.hasOwn(value, key) ? Reflect.get(value, key) : undefined;
    name += typeof key === 'number' ? `[${key}]` : `${name && '.'}${key}`;
  }
  return { file: document.file, value, name, locate: (rest) => document.locate([...path, ...rest]) };
}

/** The items of a list, each as a document of its own. Any other value is the only item. */
export const listItems = (document: Document): Document[] =>
  Array.isArray(document.value)
    ? document.value.map((_, index) => ({ ...getPart(document, index), name: '' }))
    : [document];

export function problemAt(document: Document, message: string, fix: string): Problem {
  const { file = document.file, line } = document.locate([]);
  return { file, line, message, fix };
}

/** Runs one step of reading. If the user's input is wrong, it records the problems (by default at `place`) and goes on. */
export async function collectProblems<T>(problems: Problem[], step: () => T | Promise<T>, place?: Document) {
  try {
    return await step();
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    for (const problem of error.problems) {
      problems.push(place && !problem.file ? problemAt(place, problem.message, problem.fix) : problem);
    }
    return undefined;
  }
}

/** A value as a message shows it. */
export function showJson(value: unknown): string {
  const text = typeof value === 'number' ? String(value) : (JSON.stringify(value) ?? 'nothing');
  return text.length > 80 ? `${text.slice(0, 77)}...` : text;
}
