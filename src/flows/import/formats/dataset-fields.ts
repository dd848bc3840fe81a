import Type from 'typebox';
import { UsageError } from '../../../core/errors.ts';
import { type Document, getPart, listItems } from '../../../documents/document.ts';
import { validateDocument } from '../../../documents/schema/validate.ts';
import { keepBothTypes } from '../../../suite/cases/format.ts';
import { readCell } from '../../../suite/cases/table-row.ts';
import { normalizeName, suggest } from '../../../text/names.ts';
import { escapeRegex } from '../../../text/pattern.ts';
import { isMapping, listReadings } from '../../../text/values.ts';
import { isChat, readChat } from './chat.ts';
import { type GradingKeys, NoCounterpart, tryConversion } from './importer.ts';

/** Each pair is a key of a case, and the field of a row that fills it. */
export type FieldMap = [key: string, field: string][];

const askingKeys = ['prompt', 'messages', 'turns', 'user.goal'];
export const labelKeys = ['id', 'category', 'tags', 'difficulty', 'description'];
const gradingKeys =
  'expected number equals contains contains_any not_contains regex must_mention unacceptable rubric'.split(' ');

export const isAsking = (key: string): boolean => askingKeys.includes(key) || key.startsWith('inputs.');

export function parseFieldMap(pairs: string[]): FieldMap {
  const expected = pairs.filter((pair) => /^expected[=.]/.test(pair));
  if (expected.length > 1 && expected.some((pair) => pair.startsWith('expected='))) {
    throw new UsageError({
      message: '`expected` is mapped twice.',
      fix: 'Map it once, or map its parts as `expected.NAME`.',
    });
  }
  return pairs.map((pair) => {
    const [, key = '', field = ''] = /^([^=]+)=(.+)$/.exec(pair) ?? [];
    const known = [...askingKeys, ...labelKeys, ...gradingKeys];
    if (known.includes(key) || /^(inputs|expected)\.[^.]+$/.test(key)) return [key, field];
    const fix = key
      ? suggest(key, [...known, 'inputs.NAME', 'expected.NAME'])
      : 'Write it as in `--map prompt=question`.';
    throw new UsageError({ message: `\`--map ${pair}\` does not start with a key of a case.`, fix });
  });
}

/** What data sets call these things. The likeliest name comes first. */
const usualNames = {
  context: 'context passage body article story document',
  prompt: 'prompt question query instruction problem input inputs task request text sentence user',
  expected: `expected expectedoutput expectedanswer bestanswer finalanswer answer answers target ideal gold groundtruth reference
    referenceanswer label labels output completion response solution intent`,
  goal: 'goal usergoal userscenario scenario',
  category: 'category subject topic',
  difficulty: 'difficulty level',
};

const listNames = (key: keyof typeof usualNames) => usualNames[key].split(/\s+/);

/** The names by which a table's header can be told from the titles above it. */
export const listLikelyColumns = (pairs: string[] = []): string[] => [
  ...pairs.map((pair) =>
    pair
      .replace(/^.*?=/, '')
      .toLowerCase()
      .replace(/[\s-]+/g, '_'),
  ),
  ...listNames('prompt'),
  ...listNames('expected'),
];

/** A row is a record, followed by the records that it is nested in. That of a table ends with its cells as text. */
export type Row = Document[];

function descend(document: Document, path: string): Document[] {
  const { value } = document;
  if (path === '') return [document];
  if (Array.isArray(value)) {
    const [, index, rest = ''] = /^(\d+)(?:\.(.*))?$/.exec(path) ?? [];
    return index
      ? descend(getPart(document, Number(index)), rest)
      : listItems(document).flatMap((item) => descend(item, path));
  }
  // A name may contain a dot itself, so the longest start of the path that names a field is used.
  const steps = path.split('.');
  const keys = Object.keys(isMapping(value) ? value : {});
  for (let length = steps.length; length > 0; length--) {
    const name = steps.slice(0, length).join('.');
    const key = keys.includes(name) ? name : keys.find((one) => normalizeName(one) === normalizeName(name));
    if (key !== undefined) return descend(getPart(document, key), steps.slice(length).join('.'));
  }
  return [];
}

/** Finds a field such as `answers.text` or `turns[0]`. A path through a list finds the field in each item. */
export const findField = (row: Row, field: string): Document[] =>
  row.map((document) => descend(document, field.replace(/\[(\d+)\]/g, '.$1'))).find((found) => found.length > 0) ?? [];

export const listFields = (rows: Row[]): string[] => [
  ...new Set(rows.flatMap((row) => row.flatMap(({ value }) => Object.keys(isMapping(value) ? value : {})))),
];

/** Returns the answer that a field gives. That of a chat is its closing reply. */
export function getAnswer(value: unknown): unknown {
  if (!isChat(value)) return value;
  const last = tryConversion(() => readChat(value)).value?.messages.at(-1);
  return last?.role === 'assistant' ? last.text : undefined;
}

/** GSM8K and its relatives show the working, and then the result after four number signs. */
const markedResult = /\n#### *(-?[\d,]*\.?\d+)\s*$/;

/** No agent repeats a whole sentence word for word, so a judge has to grade such answers. */
function chooseGradingKey(answers: unknown[]): string {
  const isSentence = (answer: unknown) =>
    typeof answer === 'string' && !markedResult.test(answer) && answer.split(/\s+/).length > 6;
  return answers.filter(isSentence).length > answers.length / 2 ? 'must_mention' : 'expected';
}

export function proposeFieldMap(allRows: Row[]): FieldMap {
  const rows = allRows.slice(0, 100);
  const fields = listFields(rows);
  const listValues = (field: string) => rows.flatMap((row) => findField(row, field).map(({ value }) => value));
  const find = (key: keyof typeof usualNames) =>
    listNames(key).flatMap((name) => fields.filter((field) => normalizeName(field) === name))[0];
  const chat = fields.find((field) => listValues(field).some(isChat));
  const asking: [string, string | undefined][] = chat
    ? [['messages', chat]]
    : [
        ['prompt', find('prompt') && find('context')],
        ['prompt', find('prompt')],
        ['prompt', find('prompt') === 'instruction' ? fields.find((field) => field === 'input') : undefined],
        ['user.goal', find('prompt') ? undefined : find('goal')],
        ['turns', fields.find((field) => field === 'turns')],
      ];
  // In a data set for classification, the category is the answer.
  const named = find('expected') ?? chat ?? (fields.length === 2 ? find('category') : undefined);
  const answer = named && listValues(`${named}.text`).length > 0 && named !== chat ? `${named}.text` : named;
  const answers = answer ? listValues(answer).flatMap((value) => getAnswer(value) ?? []) : [];
  const others: typeof asking = [
    [chooseGradingKey(answers), answers.length > 0 ? answer : undefined],
    ['category', find('category')],
    ['difficulty', find('difficulty')],
  ];
  return [...asking, ...others].filter((pair): pair is [string, string] => pair[1] !== undefined);
}

/** Returns a field's value, or undefined if it is empty. A number that would lose digits stays text. */
export function readValue(field: Document): unknown {
  const { value } = field;
  if (typeof value === 'string' && value.trim() === '') return undefined;
  if (typeof value !== 'number') return value ?? undefined;
  const { text = '' } = field.locate([]);
  return /^-?(0\w|\d{16})/.test(text) ? text : value;
}

export const toText = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value));

/** What a spreadsheet or pandas writes where a value is missing, or a formula failed. */
const missingValue = /^\s*(#(N\/A|DIV\/0!|REF!|VALUE!|NAME\?|NUM!|NULL!|SPILL!|CALC!|ERROR!)|NaN|nan|NaT|<NA>)\s*$/;

export function refuseMissingValue(value: unknown): void {
  const mark = [value].flat().find((one) => typeof one === 'string' && missingValue.test(one));
  if (mark) throw new NoCounterpart(`\`${mark}\` marks a missing value or a failed formula. Correct the row.`);
}

/** Reads as a case file is read. What that would refuse loses only its own row. */
function readStrictly<T>(read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    throw new NoCounterpart(error.problems.map(({ message, fix }) => `${message} ${fix}`).join(' '));
  }
}

export function readGradingCell(cell: string, key: string, place: Document): unknown {
  const { value } = readStrictly(() => readCell(cell.trim(), key, place));
  return listReadings(keepBothTypes(key, value))[0];
}

function convertExpected(values: unknown[], note: (message: string) => void): GradingKeys {
  const [first] = values;
  const marked = typeof first === 'string' && markedResult.exec(first)?.[1];
  if (marked) {
    note('The answer ends in `#### <number>`, so only the final number is checked.');
    return { checks: [{ number: { value: Number(marked.replaceAll(',', '')), final: true } }] };
  }
  const texts = values.flat();
  if (!texts.every((text) => typeof text === 'string')) return { expected: values.length > 1 ? values : first };
  const choices = [...new Set(texts.map((text) => text.trim()))];
  if (choices.length < 2) return { expected: choices[0] };
  note('A list of texts is read as alternatives: the answer must be one of them.');
  return { checks: [{ regex: `(?i)^\\s*(${choices.map(escapeRegex).join('|')})\\s*$` }] };
}

/** Turns the values of a field into the grading that its key stands for. */
export function convertField(key: string, values: unknown[], note: (message: string) => void): GradingKeys {
  refuseMissingValue(key === 'equals' ? [] : values.flat());
  if (key === 'expected') return convertExpected(values, note);
  if (key.startsWith('expected.'))
    return { expected: { [key.slice('expected.'.length)]: values.length > 1 ? values : values[0] } };
  if (values.flat().some(isMapping)) throw new NoCounterpart(`\`${key}\` needs text, and the field is an object.`);
  const texts = [...new Set(values.flat().map(toText))];
  if (['must_mention', 'unacceptable', 'rubric'].includes(key)) return { [key]: texts };
  if (key.includes('contains')) return { checks: [{ [key]: texts.length > 1 ? texts : texts[0] }] };
  const [text = '', other] = texts;
  if (other !== undefined) throw new NoCounterpart(`\`${key}\` needs one value, and the field has several.`);
  if (key !== 'number') return { checks: [{ [key]: text }] };
  const written = markedResult.exec(text)?.[1]?.replaceAll(',', '') ?? text;
  const document = { file: '', name: key, value: written, locate: () => ({ line: 1 }) };
  return {
    checks: [{ number: { value: readStrictly(() => validateDocument(Type.Number(), document)), final: true } }],
  };
}
