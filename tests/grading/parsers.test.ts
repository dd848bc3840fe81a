import { stringify } from 'csv-stringify/sync';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseTable } from '../../src/documents/table.ts';
import { findJsonSpans } from '../../src/text/embedded-json.ts';
import { findNumbers } from '../../src/text/numbers/find.ts';

const check = (property) => fc.assert(property, { seed: 1, numRuns: 300 });
const formats = (locales, options) =>
  fc.constantFrom(...locales.split(' ').map((locale) => new Intl.NumberFormat(locale, options)));

test('an amount is read back however Intl writes it, and no part of it is', () => {
  const locales = 'en-US en-IN zh-CN de-CH de-DE fr-FR sv-SE pt-BR ar-EG bn-BD mr-IN';
  const money = formats(locales, { style: 'currency', currency: 'EUR' });
  check(
    fc.property(fc.integer({ min: -1e11, max: 1e11 }), money, (cents, format) => {
      expect(findNumbers(`The total is ${format.format(cents / 100)}.`)).toEqual([cents / 100]);
    }),
  );
});

test('a rounded figure is read with its scale', () => {
  const short = formats('en-US zh-CN zh-TW ja-JP ko-KR', { notation: 'compact' });
  const long = formats('en-US de-DE fr-FR ru-RU pt-BR hi-IN ar-EG pl-PL', {
    notation: 'compact',
    compactDisplay: 'long',
  });
  const power = fc.integer({ min: 2, max: 7 });
  check(
    fc.property(fc.integer({ min: 11, max: 99 }), power, fc.oneof(short, long), (digits, zeros, format) => {
      const text = format.format(digits * 10 ** zeros);
      expect(findNumbers(text), text).toEqual([digits * 10 ** zeros]);
    }),
  );
});

test('every number of a JSON list is read', () => {
  check(
    fc.property(fc.array(fc.oneof(fc.integer(), fc.double({ noNaN: true, noDefaultInfinity: true }))), (numbers) => {
      const json = JSON.stringify(numbers);
      expect(findNumbers(json)).toEqual(JSON.parse(json));
    }),
  );
});

const object = fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 3 }), { minKeys: 1 });
const prose = fc.constantFrom(
  '',
  'Result: ',
  ', note: fine',
  '\n```json\n',
  '\n```\n',
  'a "quote',
  ' {x} ',
  'in [0, 5) ',
);

test('JSON is found whole in any prose, and JSON that is cut off gives no value', () => {
  check(
    fc.property(object, prose, prose, fc.constantFrom(0, 2), fc.nat(), (value, before, after, indent, cut) => {
      const json = JSON.stringify(value, null, indent);
      expect(findJsonSpans(before + json + after)).toEqual([
        { text: json, start: before.length, value: JSON.parse(json) },
      ]);
      expect(findJsonSpans(before + json.slice(0, cut % json.length)).filter((span) => span.value)).toEqual([]);
    }),
  );
});

test('cells come back from a CSV file as a spreadsheet writes it', () => {
  const cell = fc
    .string({ unit: fc.constantFrom(...'a1é ,;\t|"\n{}[]:\\\''), minLength: 1 })
    .map((text) => text.trim() || 'a');
  const rows = fc.array(fc.record({ id: cell, prompt: cell, expected: cell }), { minLength: 1, maxLength: 4 });
  check(
    fc.property(rows, fc.constantFrom(',', ';', '\t'), fc.boolean(), (records, delimiter, quoted) => {
      const text = stringify(records, { header: true, delimiter, quoted });
      expect(parseTable('a.csv', text, ['id', 'prompt', 'expected']).map(({ value }) => value)).toEqual(records);
    }),
  );
});
