import { type Document, getPart, type Key, listItems } from '../../../documents/document.ts';
import { parseJson } from '../../../documents/json.ts';
import { getFormat } from '../../../documents/parse.ts';
import { tryReading } from '../../../system/imports/file-tree.ts';
import { isMapping, toMapping } from '../../../text/values.ts';
import { isChat } from './chat.ts';
import { type FieldMap, findField, isAsking, proposeFieldMap, type Row } from './dataset-fields.ts';
import type { ImportSource } from './importer.ts';

// Finds the rows of a data set, however its file is laid out.

const pythonWords: Record<string, string> = { True: 'true', False: 'false', None: 'null' };

/** pandas saves a list in a cell as Python prints it. */
const pythonToJson = (cell: string): string =>
  cell.replace(/"(?:[^"\\]|\\.)*"|'((?:[^'\\]|\\.)*)'|\w+/g, (token, text?: string) => {
    if (text === undefined) return Object.hasOwn(pythonWords, token) ? `${pythonWords[token]}` : token;
    return `"${text.replace(/\\.|"/g, (part) => ({ "\\'": "'", '"': '\\"' })[part] ?? part)}"`;
  });

/** A cell has no type, so it may spell a list or an object. */
function parseCells(row: Document): Document {
  const cells = Object.entries(row.value as Record<string, string>).map(([name, cell]) => {
    const json = /^[[{]/.test(cell) ? tryReading(() => parseJson(row.file, pythonToJson(cell))) : undefined;
    return { name, value: json ? json.value : cell, json };
  });
  const locate = ([name, ...rest]: Key[]) => ({
    line: row.locate([]).line,
    text: cells.find((cell) => cell.name === name)?.json?.locate(rest).text,
  });
  return { ...row, value: Object.fromEntries(cells.map(({ name, value }) => [name, value])), locate };
}

/** Returns the text of a table's cell, if the field is a whole one. */
export function findCell(row: Row, field: string): string | undefined {
  const written = row.at(-1) as Document;
  return getFormat(written.file) === 'table' ? (findField([written], field)[0]?.value as string) : undefined;
}

/** Makes a record of parts that stand elsewhere in the file. */
function gather(table: Document, paths: [name: string, path: Key[]][]): Document {
  const byName = new Map(paths);
  const value = Object.fromEntries(paths.map(([name, path]) => [name, getPart(table, ...path).value]));
  const locate = ([name = paths[0]?.[0], ...rest]: Key[]) => table.locate([...(byName.get(`${name}`) ?? []), ...rest]);
  return { ...table, value, locate };
}

const listKeys = (value: unknown): string[] => (typeof value === 'object' && value ? Object.keys(value) : []);

/** pandas and other tools may save a whole table as one object: by column, by row, or as `columns` and `data`. */
function splitTable(table: Document, asked: string[]): Document[] | undefined {
  const fields = toMapping(table.value);
  const { columns, data } = fields;
  if (Array.isArray(columns) && Array.isArray(data) && data.every(Array.isArray)) {
    return data.map((_, row) =>
      gather(
        table,
        columns.map((name, at) => [`${name}`, ['data', row, at]]),
      ),
    );
  }
  const names = Object.keys(fields);
  const parts = Object.values(fields);
  const hasColumn = asked.some((field) => findField([table], field).length > 0);
  const numbered = parts.filter((part) => isMapping(part) && /^\d+$/.test(listKeys(part)[0] ?? ''));
  const isGrid = parts.every((part) => listKeys(part).join() === listKeys(parts[0]).join());
  const isByColumn = isGrid && hasColumn && !parts.some(isChat) && !('turns' in fields);
  const index = [...new Set((isByColumn ? parts : numbered.length > 1 ? numbered : []).flatMap(listKeys))];
  if (index.length > 0) {
    return index.map((row) =>
      gather(
        table,
        names.map((name) => [name, [name, row]]),
      ),
    );
  }
  return !hasColumn && names.length > 1 && parts.every(isMapping)
    ? names.map((name) => getPart(table, name))
    : undefined;
}

const listAsked = (rows: Row[], map: FieldMap | undefined): string[] =>
  (map ?? proposeFieldMap(rows)).flatMap(([key, field]) => (isAsking(key) ? field : []));

/** Records may be nested, as in `data[].paragraphs[].qas[]`. The rows are at the first depth that asks something. */
function descendToRows(rows: Row[], map: FieldMap | undefined): Row[] {
  const asked = listAsked(rows, map);
  if (asked.length > 0 && asked.every((field) => rows.some((row) => findField(row, field).length > 0))) return rows;
  const isList = ({ value }: Document) => Array.isArray(value) && value.some(isMapping);
  const inner = rows.flatMap(([document, ...outer]) => {
    const fields = Object.entries(toMapping(document?.value));
    const [list, other] = fields.filter(([name]) => document && isList(getPart(document, name)));
    if (!document || !list || other) return [];
    const parent = { ...document, value: Object.fromEntries(fields.filter((field) => field !== list)) };
    return listItems(getPart(document, list[0])).map((item) => [item, parent, ...outer]);
  });
  return inner.length > 0 ? descendToRows(inner, map) : rows;
}

/** A record that is only a list of messages gets a name for that list. */
const nameChat = (document: Document): Document =>
  isChat(document.value) ? gather(document, [['messages', []]]) : document;

function listRecords({ documents, path }: ImportSource, map: FieldMap | undefined): Row[] {
  if (getFormat(path) === 'table') return documents.map((row) => [parseCells(row), row]);
  const [first, second] = documents;
  const values = documents.map(({ value }) => value);
  if (first && isChat(values)) return [[{ ...first, value: { messages: values }, locate: () => first.locate([]) }]];
  const split = first && !second && getFormat(path) === 'json' && splitTable(first, listAsked([[first]], map));
  return (split || documents).map((document) => [nameChat(document)]);
}

export const findRows = (source: ImportSource, map: FieldMap | undefined): Row[] =>
  descendToRows(listRecords(source, map), map);
