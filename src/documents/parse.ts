import { extname } from 'node:path';
import { errorMessage, UsageError } from '../core/errors.ts';
import { readProjectFile } from '../system/files/read.ts';
import { compileSchema } from '../text/json-schema.ts';
import { isMapping } from '../text/values.ts';
import { type Document, listItems } from './document.ts';
import { parseJson, parseJsonLines } from './json.ts';
import { parseYaml } from './yaml.ts';

const formats = new Map<string, string>([
  ['.yaml', 'yaml'],
  ['.yml', 'yaml'],
  ['.json', 'json'],
  ['.jsonl', 'jsonl'],
  ['.ndjson', 'jsonl'],
  ['.csv', 'table'],
  ['.tsv', 'table'],
]);

export const getFormat = (file: string) => formats.get(extname(file).toLowerCase());

const normalizeLineEnds = (text: string) => text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');

/** The one value of a YAML or JSON file: a config, a rubric, a script. Throws a UsageError. */
export function parseDocument(file: string, text: string): Document {
  if (getFormat(file) === 'json') return parseJson(file, normalizeLineEnds(text));
  const [first, second] = parseYaml(file, normalizeLineEnds(text));
  if (!second) return first ?? { file, value: null, name: '', locate: () => ({ line: 1 }) };
  throw new UsageError({
    file,
    line: second.locate([]).line,
    message: 'A second YAML document starts here.',
    fix: 'Remove the `---` line above it.',
  });
}

/**
 * The records of a file: the items of a list, the lines of JSONL or the rows of a table. Throws a UsageError.
 * A table's header is the row that names some of `columns`; a row maps snake_case headers to its filled cells.
 */
export async function parseDocuments(
  file: string,
  text: string,
  columns: string[] = [],
  foreign = false,
): Promise<Document[]> {
  if (text.trim() === '') return [];
  switch (getFormat(file)) {
    case 'yaml':
      return parseYaml(file, normalizeLineEnds(text)).flatMap(listItems);
    case 'json':
      return listItems(parseJson(file, normalizeLineEnds(text)));
    case 'jsonl':
      return parseJsonLines(file, normalizeLineEnds(text));
    case 'table':
      return (await import('./table.ts')).parseTable(file, normalizeLineEnds(text), columns, foreign);
    default:
      throw new UsageError({
        file,
        message: 'The name does not say what format the file is in.',
        fix: `Save it as one of: ${[...formats.keys()].join(', ')}.`,
      });
  }
}

/** Reads a user's JSON Schema file, and makes sure that it compiles. */
export async function readSchemaFile(root: string, file: string): Promise<Record<string, unknown>> {
  const { value } = parseDocument(file, readProjectFile(root, file));
  try {
    if (!isMapping(value)) throw new Error('it is not an object');
    await compileSchema(value);
    return value;
  } catch (error) {
    throw new UsageError({
      file,
      message: `This is not a valid JSON Schema: ${errorMessage(error)}.`,
      fix: 'Correct the schema, or name its draft in `$schema`.',
    });
  }
}
