import { UsageError } from '../../../core/errors.ts';
import type { Document } from '../../../documents/document.ts';
import { getPart, listItems, showJson } from '../../../documents/document.ts';
import { getFormat } from '../../../documents/parse.ts';
import { normalizeName, suggest } from '../../../text/names.ts';
import { quoteForShell } from '../../../text/shell.ts';
import { isMapping } from '../../../text/values.ts';
import { shorten } from '../../../text/wording.ts';
import type { Chat } from './chat.ts';
import { inlinedSystemNote, inlineSystem, isChat, readChat, requireWholeChat, splitChat } from './chat.ts';
import type { FieldMap, Row } from './dataset-fields.ts';
import {
  convertField,
  findField,
  getAnswer,
  guessType,
  isAsking,
  labelKeys,
  listFields,
  parseCell,
  parseFieldMap,
  proposeFieldMap,
  readValue,
  toText,
} from './dataset-fields.ts';
import type { ImportedCase, Importer, ImportSource } from './importer.ts';
import { convertAssertion, getPlace, NoCounterpart, tryConversion } from './importer.ts';

/** A line that is only a list of messages gets a name for that list, and the JSON in a table's cells is parsed. */
function listRows({ documents, path }: ImportSource): Document[] {
  const [first] = documents;
  const values = documents.map(({ value }) => value);
  const wrap = (document: Document, messages: unknown) => ({
    ...document,
    value: { messages },
    locate: () => document.locate([]),
  });
  if (first && isChat(values)) return [wrap(first, values)];
  return documents.map((document) => {
    if (isChat(document.value)) return wrap(document, document.value);
    if (getFormat(path) !== 'table') return document;
    return {
      ...document,
      value: Object.fromEntries(Object.entries(Object(document.value)).map(([name, cell]) => [name, parseCell(cell)])),
    };
  });
}

/** Records may be nested, as in `data[].paragraphs[].qas[]`. The rows are at the first depth that asks something. */
function findRows(rows: Row[], map: FieldMap | undefined): Row[] {
  const asking = (map ?? proposeFieldMap(rows)).filter(([key]) => isAsking(key));
  if (asking.length > 0 && asking.every(([, field]) => rows.some((row) => findField(row, field).length > 0)))
    return rows;
  const isList = ({ value }: Document) => Array.isArray(value) && value.some(isMapping);
  const inner = rows.flatMap(([document, ...outer]) => {
    const fields = document && isMapping(document.value) ? Object.entries(document.value) : [];
    const [list, other] = fields.filter(([name]) => document && isList(getPart(document, name)));
    if (!document || !list || other) return [];
    const parent = { ...document, value: Object.fromEntries(fields.filter((field) => field !== list)) };
    return listItems(getPart(document, list[0])).map((item) => [item, parent, ...outer]);
  });
  return inner.length > 0 ? findRows(inner, map) : rows;
}

function refuseWithoutMap({ path }: ImportSource, rows: Row[]): never {
  const proposed = proposeFieldMap(rows);
  const map: FieldMap = [
    ...(proposed.some(([key]) => isAsking(key)) ? [] : [['prompt', 'FIELD'] as [string, string]]),
    ...proposed,
    ...(proposed.some(([key]) => !isAsking(key) && !labelKeys.includes(key))
      ? []
      : [['expected', 'FIELD'] as [string, string]]),
  ];
  const samples = listFields(rows)
    .slice(0, 30)
    .map((field) => `\n    ${shorten(field, 40)}: ${showJson(findField(rows[0] ?? [], field)[0]?.value)}`);
  const flags = map.map(([key, field]) => `--map ${quoteForShell(`${key}=${field}`)}`);
  throw new UsageError({
    file: path,
    message: `A data set needs \`--map\`, so nothing was written. Its first row is:${samples.join('')}`,
    fix: `${proposed.length === 0 && getFormat(path) === 'table' ? 'A table needs a header row. ' : ''}Check this proposal, and run it: passbar import ${quoteForShell(path)} ${flags.join(' ')}`,
  });
}

function checkFields(source: ImportSource, rows: Row[], map: FieldMap): void {
  const fields = listFields(rows);
  const file = source.path;
  for (const [, field] of map) {
    if (rows.some((row) => findField(row, field).length > 0)) continue;
    throw new UsageError({ file, message: `No row has the field \`${field}\`.`, fix: suggest(field, fields) });
  }
  if (!map.some(([key]) => isAsking(key))) {
    throw new UsageError({ file, message: 'The map does not say what to ask.', fix: 'Add `--map prompt=<field>`.' });
  }
  const used = new Set(map.flatMap(([, field]) => [field, field.replace(/[.[].*/, '')].map(normalizeName)));
  const unused = fields.filter((field) => !used.has(normalizeName(field)));
  if (unused.length > 0) source.note({ file, line: 1 }, `These fields are not in the map: ${unused.join(', ')}.`, true);
}

const listValues = (row: Row, field: string) =>
  findField(row, field)
    .map(readValue)
    .filter((value) => value !== undefined);

const listMapped = (row: Row, map: FieldMap, ...keys: string[]) =>
  map.flatMap(([key, field]) => (keys.includes(key) ? listValues(row, field) : []));

const withoutBlanks = (value: unknown) =>
  Array.isArray(value) ? value.filter((item) => `${item ?? ''}`.trim() !== '') : value;

function readRowChat(row: Row, map: FieldMap): Chat {
  const values = listMapped(row, map, 'messages', 'prompt');
  if (!listMapped(row, map, 'messages').every(isChat))
    throw new NoCounterpart('The field for `messages` is not a list of chat messages.');
  const items = values.flatMap((value) => (isChat(value) ? value : { role: 'user', content: toText(value) }));
  const chat = readChat(items);
  // The calls that led to the closing reply are a part of the answer, and not of the question.
  const last = chat.messages.findLastIndex(({ role }) => role === 'user');
  return requireWholeChat({
    ...chat,
    omitted: chat.omitted.filter(({ after, kind }) => after < last || kind !== 'tool'),
  });
}

function readAsking(row: Row, map: FieldMap, chat: Chat) {
  const turns = listMapped(row, map, 'turns').flat().map(toText);
  const named = map.filter(([key]) => key.startsWith('inputs.'));
  const inputs = Object.fromEntries(
    named.map(([key, field]) => [key.slice('inputs.'.length), listValues(row, field).map(toText).join('\n')]),
  );
  const { messages, prompt } = chat.messages.length > 0 ? splitChat(chat) : { messages: [], prompt: turns.shift() };
  if (!prompt && !Object.values(inputs).some(Boolean)) throw new NoCounterpart('The row has nothing to ask.');
  return { messages, prompt, turns, inputs: named.length > 0 ? inputs : undefined };
}

function readRows(source: ImportSource, rows: Row[], map: FieldMap): ImportedCase[] {
  const chats = rows.map((row) => tryConversion(() => readRowChat(row, map)));
  const systems = new Set(chats.flatMap(({ value }) => (value?.messages.length ? [value.system] : [])));
  const [system] = systems.size === 1 ? systems : [];
  const agent = system ? { name: 'assistant', system } : undefined;
  return rows.map((row, index) => {
    const document = row[0] as Document;
    const { value: chat, lost: chatLost } = chats[index] ?? {};
    const isInlined = chat?.system !== undefined && !system && chat.messages.length > 0;
    if (isInlined) source.note(document, inlinedSystemNote);
    const { value: asking, lost = chatLost } = tryConversion(
      () => chat && readAsking(row, map, isInlined ? inlineSystem(chat) : chat),
    );
    const assertions = map.flatMap(([key, field]) => {
      const values = listValues(row, field)
        .map(getAnswer)
        .map(withoutBlanks)
        .filter((value) => [value ?? []].flat().length > 0);
      if (isAsking(key) || labelKeys.includes(key) || values.length === 0) return [];
      const typed = key === 'expected' ? values.map((value) => guessType(value, source.path)) : values;
      return convertAssertion(findField(row, field)[0] ?? document, () =>
        convertField(key, typed, (message) => source.note(document, message)),
      );
    });
    const [name, category, tags, difficulty, description] = labelKeys.map((key) =>
      listMapped(row, map, key).flat().map(toText),
    );
    return {
      place: getPlace(document),
      name: name?.[0]?.trim(),
      title:
        name?.[0] ??
        chat?.messages
          .findLast(({ role }) => role === 'user')
          ?.text.split('\n\n')
          .at(-1) ??
        asking?.prompt ??
        Object.values(asking?.inputs ?? {}).join(' '),
      identity: asking ?? document.value,
      keys: { ...asking, category: category?.[0], tags, difficulty: difficulty?.[0], description: description?.[0] },
      assertions,
      agent,
      lost,
    };
  });
}

export const datasetImporter: Importer = {
  name: 'data set',
  find: () => [],
  recognizes: ({ documents }) => documents.some(({ value }) => isMapping(value) || isChat(value)),
  async read(source) {
    const map = source.options.map && parseFieldMap(source.options.map);
    const rows = findRows(
      listRows(source).map((document) => [document]),
      map,
    );
    if (!map) refuseWithoutMap(source, rows);
    // With nothing else to grade by, a conversation is graded by its own closing reply.
    const chat = map.find(
      ([key, field]) => isAsking(key) && rows.some((row) => listValues(row, field).some(isChat)),
    )?.[1];
    if (chat && map.every(([key]) => isAsking(key) || labelKeys.includes(key))) {
      map.push(...proposeFieldMap(rows).filter(([key, field]) => field === chat && !isAsking(key)));
    }
    checkFields(source, rows, map);
    return readRows(source, rows, map);
  },
};
