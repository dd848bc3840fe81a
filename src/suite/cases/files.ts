import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import type { Problem } from '../../core/errors.ts';
import type { Config } from '../../core/suite.ts';
import { collectProblems, type Document, getPart, listItems, problemAt } from '../../documents/document.ts';
import { getFormat, parseDocuments } from '../../documents/parse.ts';
import { validProperties } from '../../documents/schema/validate.ts';
import { resolveInProject } from '../../system/files/paths.ts';
import { isFolder, listFilesUnder, readProjectFile, readUserFile } from '../../system/files/read.ts';
import { isMapping } from '../../text/values.ts';
import { applyDefaults, readDefaults } from './defaults.ts';
import { caseListSchema } from './schema.ts';
import { caseColumns, readCaseRows } from './table-row.ts';

/** A record is one case, or a list of them under `cases`. */
function listCases(record: Document, problems: Problem[]): Document[] {
  if (!isMapping(record.value)) return [record];
  if ('cases' in record.value) {
    const { cases } = validProperties(caseListSchema, record, problems);
    const defaults = readDefaults(record, problems);
    return cases ? listItems(getPart(record, 'cases')).map((item) => applyDefaults(item, defaults)) : [];
  }
  if (!('defaults' in record.value)) return [record];
  const fix = 'Put the cases in a list under `cases`, beside `defaults`.';
  problems.push(problemAt(getPart(record, 'defaults'), '`defaults` has no `cases` beside it.', fix));
  return [];
}

/** The raw cases in a file's text, with the file's and the config's defaults. What cannot be read is added to `problems`. */
export async function parseCases(file: string, text: string, problems: Problem[], config?: Config) {
  const records = (await collectProblems(problems, () => parseDocuments(file, text, caseColumns))) ?? [];
  const cases =
    getFormat(file) === 'table'
      ? await readCaseRows(records, problems)
      : records.flatMap((record) => listCases(record, problems));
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
