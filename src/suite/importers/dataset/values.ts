import type { Document } from '../../../documents/document.ts';
import { getFormat } from '../../../documents/parse.ts';
import { parseOrUndefined } from '../../../text/embedded-json.ts';
import { findNumbers } from '../../../text/numbers/find.ts';
import { escapeRegex } from '../../../text/pattern-syntax.ts';
import { isMapping } from '../../../text/values.ts';
import { type GradingKeys, NoCounterpart } from '../importer.ts';
import { markedResult } from './field-map.ts';

/** A cell has no type, so it may spell a list or an object. */
export function parseCell(cell: unknown): unknown {
  return (typeof cell === 'string' && /^[[{]/.test(cell) && parseOrUndefined(cell)) || cell;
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

/** `18` in a cell is a number, but `007` and `1.10` would change as numbers. */
export const guessType = (value: unknown, file: string): unknown =>
  getFormat(file) === 'table' &&
  typeof value === 'string' &&
  /^-?[\d.]{1,15}$/.test(value) &&
  String(Number(value)) === value
    ? Number(value)
    : value;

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
  const [number, second] = findNumbers(markedResult.exec(text)?.[1] ?? text);
  if (number === undefined || second !== undefined)
    throw new NoCounterpart('The field for `number` is not one number.');
  return { checks: [{ number: { value: number, final: true } }] };
}
