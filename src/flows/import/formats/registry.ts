import { posix, relative, resolve } from 'node:path';
import { UsageError } from '../../../core/errors.ts';
import type { Document } from '../../../documents/document.ts';
import { getFormat, parseDocuments } from '../../../documents/parse.ts';
import { normalizePath } from '../../../system/files/paths.ts';
import { readUserFile } from '../../../system/files/read.ts';
import { datasetImporter } from './dataset.ts';
import { listLikelyColumns } from './dataset-fields.ts';
import type { ImportedCase, Importer, SourceOptions } from './importer.ts';
import { hasKey, ImportSource, NoCounterpart } from './importer.ts';
import { pluginEvalImporter } from './plugin-eval.ts';
import { skillCreatorImporter } from './skill-creator.ts';

const promptfooConfigName = /(^|\/)promptfooconfig[^/]*\.(ya?ml|json)$/;

const isPromptfooConfig = (document: Document) =>
  hasKey(document, 'prompts', 'providers', 'targets') &&
  hasKey(document, 'providers', 'tests', 'scenarios', 'defaultTest', 'redteam');

const isPromptfooTest = (document: Document) =>
  hasKey(document, 'assert', 'vars') || Object.keys(Object(document.value)).some((key) => key.startsWith('__expected'));

const promptfooImporter: Importer = {
  name: 'promptfoo',
  find: (paths) => paths.filter((path) => promptfooConfigName.test(path)),
  recognizes: ({ path, documents, options: { map = [] } }) =>
    map.every((pair) => pair.startsWith('prompt=')) &&
    documents.some(
      (document) => promptfooConfigName.test(path) || isPromptfooConfig(document) || isPromptfooTest(document),
    ),
  read: async (source) => (await import('./promptfoo/tests.ts')).readPromptfoo(source),
};

/** The first that recognizes a file reads it. Any file of records is a data set, so that importer comes last. */
const importers: Importer[] = [pluginEvalImporter, promptfooImporter, skillCreatorImporter, datasetImporter];

/** Finds the files and folders of other eval tools among a project's paths. */
export const findImportable = (paths: string[]): string[] => importers.flatMap((importer) => importer.find(paths));

export interface ReadSource {
  format: string;
  source: ImportSource;
  cases: ImportedCase[];
}

async function readSource(root: string, path: string, options: SourceOptions): Promise<ReadSource> {
  const source = new ImportSource(root, path, options);
  if (!source.isFolder(path)) {
    if (!getFormat(path)) {
      const message = /\.([cm]?[jt]s|py)$/.test(path)
        ? 'This is code, which an import never runs.'
        : 'This format cannot be imported.';
      throw new UsageError({ file: path, message, fix: 'Save its content as YAML, JSON, JSONL, CSV or TSV.' });
    }
    const text = readUserFile(resolve(root, path), path);
    source.documents = await parseDocuments(path, text, listLikelyColumns(options.map), true);
  }
  const importer = importers.find((one) => one.recognizes(source));
  const refuse = (error: unknown) => {
    if (!(error instanceof NoCounterpart)) throw error;
    throw new UsageError({ file: path, message: error.message, fix: 'Correct that, and import again.' });
  };
  if (importer) return { format: importer.name, source, cases: await importer.read(source).catch(refuse) };
  throw new UsageError({
    file: path,
    message: 'There are no records in this file.',
    fix: 'Name a file of tests or examples.',
  });
}

/** Reads a file, or every file of another eval tool in a folder. */
export async function readSources(root: string, typed: string, options: SourceOptions): Promise<ReadSource[]> {
  const path = normalizePath(relative(root, resolve(root, typed))).replace(/(^|\/)(case\.yaml|prompt\.md)$/, '') || '.';
  const top = new ImportSource(root, path, options);
  if (top.isFile(path)) return [await readSource(root, path, options)];
  if (!top.isFolder(path))
    throw new UsageError({ file: typed, message: 'There is no such file or folder.', fix: 'Correct the path.' });
  // One case of a plugin can be named alone, although the folder of all its cases is what is found.
  const found = findImportable(top.list(path)).map((one) => (posix.relative(path, one).startsWith('..') ? path : one));
  const sources = [];
  for (const one of new Set(found)) sources.push(await readSource(root, one, options));
  if (sources.length > 0) return sources;
  throw new UsageError({
    file: typed,
    message: 'This folder has no cases of promptfoo, `claude plugin eval` or skill-creator.',
    fix: 'To import a data set, name its file.',
  });
}
