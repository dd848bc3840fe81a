import { UsageError } from '../../../core/errors.ts';
import { type Document, showJson } from '../../../documents/document.ts';
import { getFormat } from '../../../documents/parse.ts';
import { normalizeName, suggest } from '../../../text/names.ts';
import { quoteForShell } from '../../../text/shell.ts';
import { isMapping } from '../../../text/values.ts';
import { shorten } from '../../../text/wording.ts';
import { type Chat, inlinedSystemNote, inlineSystem, isChat, readChat, requireWholeChat, splitChat } from './chat.ts';
import type { FieldMap, Row } from './dataset-fields.ts';
import {
  convertField,
  findField,
  getAnswer,
  isAsking,
  labelKeys,
  listFields,
  parseFieldMap,
  proposeFieldMap,
  readGradingCell,
  readValue,
  refuseMissingValue,
  toText,
} from './dataset-fields.ts';
import { findCell, findRows } from './dataset-rows.ts';
import type { ImportedCase, Importer, ImportSource } from './importer.ts';
import { convertAssertion, getPlace, greeting, greetingNote, NoCounterpart, tryConversion } from './importer.ts';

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

/** A cell is sent as it is written, unless it is a conversation. */
function listAsked(row: Row, field: string): unknown[] {
  const values = listValues(row, field);
  refuseMissingValue(values);
  return values.map((value) => (isChat(value) ? value : (findCell(row, field) ?? value)));
}

/** Writes the parts of a goal, such as a persona and what it knows, on lines of their own. */
const describeGoal = (value: unknown): string[] =>
  isMapping(value)
    ? Object.entries(value).flatMap(([key, part]) =>
        isMapping(part) ? describeGoal(part) : part === null || part === '' ? [] : `${key}: ${toText(part)}`,
      )
    : [value].flat().map(toText);

const withoutBlanks = (value: unknown) =>
  Array.isArray(value) ? value.filter((item) => `${item ?? ''}`.trim() !== '') : value;

function readRowChat(row: Row, map: FieldMap): Chat {
  const values = map.flatMap(([key, field]) => (key === 'messages' || key === 'prompt' ? listAsked(row, field) : []));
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
    named.map(([key, field]) => [key.slice('inputs.'.length), listAsked(row, field).map(toText).join('\n')]),
  );
  refuseMissingValue([...turns, ...listMapped(row, map, 'user.goal')]);
  const goal = listMapped(row, map, 'user.goal').flatMap(describeGoal).join('\n');
  const opening = () => turns.shift() ?? (goal && named.length === 0 ? greeting : undefined);
  const { messages, prompt } = chat.messages.length > 0 ? splitChat(chat) : { messages: [], prompt: opening() };
  if (!prompt && !Object.values(inputs).some(Boolean)) throw new NoCounterpart('The row has nothing to ask.');
  return { messages, prompt, turns, inputs: named.length > 0 ? inputs : undefined, ...(goal && { user: { goal } }) };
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
      const place = findField(row, field)[0] ?? document;
      // A list or an object is parsed already. A pattern or an exact text only looks like one.
      const isText = typeof place.value === 'string' || key === 'regex' || key === 'equals';
      const cell = isText && !isChat(place.value) ? findCell(row, field) : undefined;
      return convertAssertion(place, () =>
        convertField(key, cell ? [readGradingCell(cell, key, place)] : values, (message) =>
          source.note(document, message),
        ),
      );
    });
    if (asking?.user && asking.prompt === greeting) source.note(document, greetingNote);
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
        asking?.user?.goal ??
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
    const rows = findRows(source, map);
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
