import { posix } from 'node:path';
import type { Document } from '../../../../documents/document.ts';
import { getPart } from '../../../../documents/document.ts';
import { parseDocument } from '../../../../documents/parse.ts';
import { isMapping } from '../../../../text/values.ts';
import type { ImportSource } from '../importer.ts';
import { NoCounterpart, tryConversion } from '../importer.ts';
import { findFiles, isFileUrl, readFileValue, resolveValue } from './files.ts';
import type { Variables } from './templates.ts';
import { renderTemplate, UnknownValue } from './templates.ts';

/** `vars` is a mapping, or the paths of files that each have one. */
export function readVariables(source: ImportSource, test: Document): Variables {
  const parts = [resolveValue(source, getPart(test, 'vars')) ?? []].flat();
  const read = (part: unknown) =>
    isMapping(part)
      ? [part]
      : findFiles(source, `${part}`, test.file).map((file) => parseDocument(file, source.read(file)).value);
  return Object.assign({}, ...parts.flatMap(read));
}

const maxCombinations = 10_000;

/** A list of texts, or a glob, makes one test for each of its values. */
export function expandVariables(source: ImportSource, variables: Variables, from: string): Variables[] {
  return Object.entries(variables).reduce<Variables[]>(
    (combinations, [name, value]) => {
      const matches =
        isFileUrl(value) && /[*?{]/.test(value) && tryConversion(() => findFiles(source, value, from)).value;
      const files = matches
        ? matches.map((file) => `file://${posix.relative(posix.dirname(source.path), file)}`)
        : [value];
      const values = Array.isArray(value) && typeof value[0] === 'string' ? value : files;
      if (combinations.length * values.length > maxCombinations)
        throw new NoCounterpart('The variables make over 10,000 tests.');
      return combinations.flatMap((combination) => values.map((one) => ({ ...combination, [name]: one })));
    },
    [{}],
  );
}

function loadVariable(source: ImportSource, value: unknown, from: string): unknown {
  if (typeof value !== 'string') return value;
  if (value.startsWith('package:')) throw new NoCounterpart(`${value} is code, which an import never runs.`);
  if (!isFileUrl(value)) return value.replace(/\n$/, '');
  if (/\.ya?ml$/.test(value)) return JSON.stringify(readFileValue(source, value, from));
  return source.read(findFiles(source, value, from)[0] ?? '').trim();
}

const orUnknown = (get: () => unknown) => {
  const { value, lost } = tryConversion(get);
  return lost ? new UnknownValue(lost) : value;
};

/** Reads the files that variables name, and renders the variables that use others. `stored` are set while promptfoo runs. */
export function loadVariables(source: ImportSource, written: Variables, from: string, stored: string[]): Variables {
  const earlierAnswer = new UnknownValue(
    'The template uses the answer to an earlier test. Write the tests as the `turns` of one case.',
  );
  let variables: Variables = {
    env: new UnknownValue('The template reads an environment variable, whose value is never written into a case.'),
    ...Object.fromEntries(['_conversation', ...stored].map((name) => [name, earlierAnswer])),
    ...Object.fromEntries(
      Object.entries(written).map(([name, value]) => [name, orUnknown(() => loadVariable(source, value, from))]),
    ),
  };
  // A variable may use one that uses another.
  for (let round = 0; round < 3; round++) {
    const known = variables;
    const render = (value: unknown) =>
      typeof value === 'string' ? orUnknown(() => renderTemplate(value, known, true)) : value;
    variables = Object.fromEntries(Object.entries(known).map(([name, value]) => [name, render(value)]));
  }
  return variables;
}
