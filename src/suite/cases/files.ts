import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Problem } from '../../core/errors.ts';
import type { Config } from '../../core/suite.ts';
import type { Document, Key } from '../../documents/document.ts';
import { collectProblems, getPart, listItems, problemAt } from '../../documents/document.ts';
import { getFormat, parseDocuments } from '../../documents/parse.ts';
import { validProperties } from '../../documents/schema/validate.ts';
import { resolveInProject } from '../../system/files/paths.ts';
import { isFolder, listFilesUnder, readProjectFile, readUserFile } from '../../system/files/read.ts';
import { isMapping } from '../../text/values.ts';
import { caseListSchema } from './schema.ts';
import { caseColumns, readCaseRows } from './table-row.ts';

/** Under these keys a case adds to the defaults. Under any other, its own value takes their place. */
const addedLists = ['checks', 'must_mention', 'unacceptable', 'tags'];

const isSet = (value: unknown) => value !== undefined && value !== null;

const listKeys = ({ value }: Document) =>
  Object.entries(isMapping(value) ? value : {}).flatMap(([key, part]) => (isSet(part) ? key : []));

/** Builds one document from parts of others. Each part still points to where it was written. */
function combine(whole: Document, parts: [Key, Document][], isList = false): Document {
  const byKey = new Map(parts);
  const entries = parts.map(([key, { value }]) => [key, value]);
  return {
    ...whole,
    value: isList ? entries.map(([, value]) => value) : Object.fromEntries(entries),
    locate(path) {
      const part = path[0] === undefined ? undefined : byKey.get(path[0]);
      return part ? { file: part.file, ...part.locate(path.slice(1)) } : whole.locate(path);
    },
  };
}

const toItems = (list: Document): Document[] =>
  Array.isArray(list.value) ? list.value.map((_, index) => getPart(list, index)) : [list];

function mergeKey(key: string, own: Document, shared: Document): Document {
  if (!isSet(own.value)) return shared;
  if (!isSet(shared.value)) return own;
  if (key === 'inputs' && isMapping(own.value) && isMapping(shared.value)) {
    return mergeMappings(own, shared, (_, one, other) => (isSet(one.value) ? one : other));
  }
  if (!addedLists.includes(key)) return own;
  // The same `tool_called` twice would ask for two calls.
  const ownItems = toItems(own);
  const added = toItems(shared).filter(({ value }) => !ownItems.some((item) => isDeepStrictEqual(item.value, value)));
  return combine(own, [...[...added, ...ownItems].entries()], true);
}

function mergeMappings(own: Document, shared: Document, merge: typeof mergeKey): Document {
  const keys = [...new Set([...listKeys(own), ...listKeys(shared)])];
  return combine(
    own,
    keys.map((key) => [key, merge(key, getPart(own, key), getPart(shared, key))]),
  );
}

/** Returns the case as if the defaults had been written in it. So a change to the defaults edits the case. */
export const applyDefaults = (testCase: Document, defaults: Document | undefined): Document =>
  defaults && isMapping(testCase.value) ? mergeMappings(testCase, defaults, mergeKey) : testCase;

/** Returns one case for each agent of a list. Each keeps a list, of one agent, since that decides its id. */
export function splitByAgent(testCase: Document): Document[] {
  const agents = getPart(testCase, 'agent');
  if (!Array.isArray(agents.value) || agents.value.length < 2) return [testCase];
  const others = listKeys(testCase).map((key): [Key, Document] => [key, getPart(testCase, key)]);
  return toItems(agents).map((agent) => combine(testCase, [...others, ['agent', combine(agent, [[0, agent]], true)]]));
}

/** Returns the `defaults` of a config or a case file. Their other keys are validated with each case. */
export function readDefaults(parent: Document, problems: Problem[]): Document | undefined {
  const defaults = getPart(parent, 'defaults');
  if (!isMapping(defaults.value)) return undefined;
  const id = listKeys(defaults).find((key) => key === 'id' || key === 'case_id');
  if (!id) return defaults;
  problems.push(problemAt(getPart(defaults, id), `\`${id}\` cannot have a default.`, 'Give each case its own.'));
  return undefined;
}

/** A record is one case, or a list of them under `cases`. */
function listCases(document: Document, problems: Problem[]): Document[] {
  if (!isMapping(document.value)) return [document];
  if ('cases' in document.value) {
    const { cases } = validProperties(caseListSchema, document, problems);
    const defaults = readDefaults(document, problems);
    return cases ? listItems(getPart(document, 'cases')).map((item) => applyDefaults(item, defaults)) : [];
  }
  if (!('defaults' in document.value)) return [document];
  const fix = 'Put the cases in a list under `cases`, beside `defaults`.';
  problems.push(problemAt(getPart(document, 'defaults'), '`defaults` has no `cases` beside it.', fix));
  return [];
}

/** The raw cases in a file's text, with the file's and the config's defaults. What cannot be read is added to `problems`. */
export async function parseCases(file: string, text: string, problems: Problem[], config?: Config) {
  const documents = (await collectProblems(problems, () => parseDocuments(file, text, caseColumns))) ?? [];
  const cases =
    getFormat(file) === 'table'
      ? await readCaseRows(documents, problems)
      : documents.flatMap((document) => listCases(document, problems));
  return cases.map((testCase) => applyDefaults(testCase, config?.defaults));
}

/** The raw cases of every case file below a folder, in the order of their paths. */
export async function readCaseFolder(root: string, folder: string, config?: Config) {
  const problems: Problem[] = [];
  const warnings: Problem[] = [];
  const documents: Document[][] = [];
  const files = await collectProblems(problems, () =>
    isFolder(resolveInProject(root, folder)) ? listFilesUnder(root, folder) : [],
  );
  for (const file of files ?? []) {
    // Hidden files, and the lock files of spreadsheets.
    if (/\/(\.|~\$)[^/]*$/.test(file)) continue;
    if (getFormat(file)) {
      // The folder is inside the project, so only a symlink can lead out of it.
      const path = join(root, file);
      const read = () => (lstatSync(path).isFile() ? readUserFile(path, file) : readProjectFile(root, file));
      const text = await collectProblems(problems, read);
      const problemsBefore = problems.length;
      const cases = await parseCases(file, text ?? '', problems, config);
      if (text !== undefined && cases.length === 0 && problems.length === problemsBefore) {
        warnings.push({
          file,
          message: 'This file contains no case.',
          fix: 'Save it again with its cases, or remove it.',
        });
      }
      documents.push(cases);
    } else if (/\.(xlsx?|ods|numbers|toml|json[5c]|(csv|json|ya?ml)\.txt)$/i.test(file)) {
      warnings.push({
        file,
        message: 'Cases in this format are not read.',
        fix: 'Save it as .csv, .yaml, .json or .jsonl.',
      });
    } else if (isFolder(join(root, file))) {
      problems.push({
        file,
        message: 'This is a symlink to a folder, whose cases would not be read.',
        fix: 'Move the cases here.',
      });
    }
  }
  return { documents: documents.flat(), problems, warnings };
}
