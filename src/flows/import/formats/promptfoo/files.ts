import { posix } from 'node:path';
import { isDynamicPattern } from 'tinyglobby';
import { type Document, getPart, listItems } from '../../../../documents/document.ts';
import { getFormat, parseDocuments } from '../../../../documents/parse.ts';
import { isMapping } from '../../../../text/values.ts';
import { listLikelyColumns } from '../dataset-fields.ts';
import { getText, type ImportSource, NoCounterpart, tryConversion } from '../importer.ts';

// Follows the `$ref` and `file://` references of a promptfoo config.

export const isFileUrl = (value: unknown): value is `file://${string}` =>
  typeof value === 'string' && value.startsWith('file://');

/** Lists the files that a path or a glob names. It starts at the config's folder, or else at that of the file it is in. */
export function findFiles(source: ImportSource, reference: string, from: string): string[] {
  const path = reference.replace(/^file:\/\//, '');
  if (/^[\w-]+:\/\//.test(path))
    throw new NoCounterpart(`An import downloads nothing. Save the data from ${path.split(':')[0]}:// as a file.`);
  if (/^(exec|package):|\.([cm]?[jt]s|py|rb|sh|go)(:[\w.]+)?$/.test(path)) {
    throw new NoCounterpart(`${path} is code, which an import never runs.`);
  }
  if (/\.(png|jpe?g|gif|webp|bmp|svg|pdf|mp[34]|wav|m4a|webm|xlsx?)(#.*)?$/i.test(path))
    throw new NoCounterpart(`${path} is not a text file.`);
  if (posix.isAbsolute(path)) return [path];
  const folders = [source.path, from].map((file) => posix.dirname(file));
  const match = (folder: string) =>
    isDynamicPattern(path) ? source.list(folder, path) : [posix.join(folder, path)].filter(source.isFile);
  return folders.map(match).find((files) => files.length > 0) ?? [posix.join(posix.dirname(source.path), path)];
}

/** Reads a file as data if it is YAML or JSON, and as text otherwise. */
export function readFileValue(source: ImportSource, reference: string, from: string): unknown {
  const [file = ''] = findFiles(source, reference, from);
  const value = /^(yaml|json)$/.test(getFormat(file) ?? '') ? source.parse(file).value : source.read(file).trim();
  source.grow(JSON.stringify(value).length);
  return value;
}

/** Returns what a `$ref` points to. One that leads nowhere may belong to a JSON Schema, so it stays. */
export function dereference(source: ImportSource, document: Document, depth = 0): Document {
  const reference = getText(document, '$ref');
  if (reference === undefined || depth > 20) return document;
  const [path = '', pointer = ''] = reference.split('#');
  const { value: file } = tryConversion(() => {
    const [name = ''] = path ? findFiles(source, path, document.file) : [document.file];
    return name === source.path && source.documents.length === 1 ? source.documents[0] : source.parse(name);
  });
  const steps = pointer
    .split('/')
    .slice(1)
    .map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
  const target = file && getPart(file, ...steps);
  if (target?.value === undefined) return document;
  source.grow(JSON.stringify(target.value).length);
  const { $ref: _, ...own } = Object(document.value);
  return dereference(
    source,
    isMapping(target.value) ? { ...target, value: { ...target.value, ...own } } : target,
    depth + 1,
  );
}

/** Returns a value with every `$ref` inside it followed. */
export function resolveValue(source: ImportSource, written: Document, depth = 0): unknown {
  if (depth > 40) throw new NoCounterpart('A `$ref` refers to itself.');
  const document = dereference(source, written);
  if (!JSON.stringify(document.value)?.includes('"$ref"')) return document.value;
  const resolve = (part: Document) => resolveValue(source, part, depth + 1);
  if (Array.isArray(document.value)) return listItems(document).map(resolve);
  if (!isMapping(document.value)) return document.value;
  return Object.fromEntries(Object.keys(document.value).map((key) => [key, resolve(getPart(document, key))]));
}

/** Lists the items of a key such as `tests`, through lists, `$ref`s and files. What cannot be read is returned as its path. */
export async function expandItems(source: ImportSource, written: Document, depth = 0): Promise<Document[]> {
  const document = dereference(source, written);
  const { value } = document;
  if (value === undefined || value === null) return [];
  const path = typeof value === 'string' ? value : getText(document, 'path');
  const isFile = path !== undefined && (isFileUrl(path) || getFormat(path) !== undefined);
  if ((!isFile && !Array.isArray(value)) || depth > 10) return [document];
  const items = [isFile ? [] : listItems(document)];
  const { value: files } = tryConversion(() =>
    (isFile ? findFiles(source, path, document.file) : []).map((file) => [file, source.read(file)] as const),
  );
  if (!files) return [document];
  for (const [file, text] of files) {
    source.grow(text.length);
    items.push(await parseDocuments(file, text, listLikelyColumns(), true));
  }
  const expanded = [];
  for (const item of items.flat())
    expanded.push(getFormat(item.file) === 'table' ? [item] : await expandItems(source, item, depth + 1));
  return expanded.flat();
}

/** Says why `expandItems` returned a path or a `$ref` as it was. */
export function explainUnread(source: ImportSource, item: Document): string | undefined {
  const path =
    typeof item.value === 'string'
      ? item.value
      : (getText(item, '$ref') ?? (getFormat(item.file) === 'table' ? undefined : getText(item, 'path')));
  if (path === undefined) return isMapping(item.value) ? undefined : 'This is not a mapping.';
  const { lost } = tryConversion(() =>
    (path.startsWith('#') ? [] : findFiles(source, path, item.file)).map(source.read),
  );
  return lost ?? `${path} leads to nothing that can be read.`;
}

/** A cell that starts with one of these is an assertion of that type. Any other is the text that the answer must equal. */
const types = `agent-rubric answer-relevance bleu classifier i?contains(-all|-any)? contains-(html|json|sql|xml)
  context-(faithfulness|recall|relevance) conversation-relevance cost equals factuality finish-reason g-eval gleu guardrails
  is-(html|json|refusal|sql|xml|valid-[a-z-]+) javascript latency levenshtein llm-rubric meteor model-graded-(closedqa|factuality)
  moderation perplexity(-score)? pi python regex rouge-[lns] ruby search-rubric similar(:cosine|:dot|:euclidean)? skill-used
  starts-with tool-call-f1 trace-[a-z-]+ trajectory:[a-z-]+ webhook word-count fn eval grade`.split(/\s+/);

const typedCell = new RegExp(
  `^(?<type>(not-)?(${types.join('|')}))(\\((?<threshold>[\\d.]+)\\))?(:(?<value>.*))?$`,
  's',
);

const aliases: Record<string, string> = { fn: 'javascript', eval: 'javascript', grade: 'llm-rubric' };

function parseAssertion(cell: string) {
  const { type, threshold, value } = typedCell.exec(cell)?.groups ?? {};
  if (!type || (type in aliases && value === undefined)) return { type: 'equals', value: cell };
  return { type: aliases[type] ?? type, value: value?.trim(), threshold: threshold && Number(threshold) };
}

/** Returns the test that a row of a table stands for. Columns are variables, unless they start with two underscores. */
export function convertRow(row: Document): Document {
  const cells = Object.entries(row.value as Record<string, string>);
  const special = cells.filter(([name, cell]) => name.startsWith('__') && cell.trim());
  const listCells = (pattern: RegExp) =>
    special.flatMap(([name, cell]) => (pattern.test(name) ? [[name.replace(pattern, ''), cell] as const] : []));
  const own = Object.fromEntries(listCells(/^__(?!expected|metadata:|config:__expected\d*:threshold$)/));
  const { prefix, suffix, threshold, metric, ...others } = own;
  const assert = listCells(/^__expected/).map(([, cell], index) => {
    const [set] = listCells(new RegExp(`^__config:__expected${index === 0 ? '1?' : index + 1}:threshold$`));
    return { ...parseAssertion(cell.trim()), ...(set && { threshold: Number(set[1]) }), metric };
  });
  const metadata = listCells(/^__metadata:/).map(([name, cell]) =>
    name.endsWith('[]')
      ? [name.slice(0, -2), cell.split(/(?<!\\),/).map((item) => item.trim().replaceAll('\\,', ','))]
      : [name, cell],
  );
  const value = {
    ...others,
    vars: Object.fromEntries(cells.filter(([name]) => !name.startsWith('__'))),
    assert,
    threshold: threshold && Number(threshold),
    metadata: Object.fromEntries(metadata),
    options: { prefix, suffix },
  };
  return { ...row, value: JSON.parse(JSON.stringify(value)) };
}
