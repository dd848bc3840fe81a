import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findNumbers } from '../../src/text/numbers.ts';

test.each([
  ['25', [25]],
  ['-5', [-5]],
  ['5.5', [5.5]],
  ['5!', [5]],
  ['(5)', [5]],
  ['**5.00**', [5]],
  ['_5_ or `6`', [5, 6]],
  ['It is 5.', [5]],
  ['It is 1,280.00.', [1280]],
  ['It is 5. 3 were late.', [5, 3]],
  ['Wait...5', [5]],
  ['No.5', [5]],
  ['.5 or -.25', [0.5, -0.25]],
  ['合计 ¥1,280.00 元', [1280]],
  ['合计1280元，共3单。', [1280, 3]],
  ['余额-5元', [-5]],
  ['订单100，200', [100, 200]],
  ['１，２８０．５０', [1280.5]],
  ['－５', [-5]],
  ['orders 12, 80', [12, 80]],
  ['12 800', [12, 800]],
  ['1,2,3', [1, 2, 3]],
  ['1001,1002', [1001, 1002]],
  ['1,280, 640', [1280, 640]],
  ['1,234,567.89', [1234567.89]],
  ['12,34,567', [1234567]],
  ['1.280,50 €', [1280.5]],
  ['1\u202f280 and 1’280', [1280, 1280]],
  ['SO-1280', []],
  ['SO‑1280, SO–1280, ＳＯ－１２８０', []],
  ['SO1280 so_1280 v5 5a3f SO-1280-2', []],
  ['SO-1001: 1280', [1280]],
  ['2026-08-05, 2026/8/5, 5.8.2026, 2026-08, 2026-08-05T10:30:00Z', []],
  ['12:30, 1.2.3, 1/5, 555-123-4567', []],
  ['5-10 days', [5, 10]],
  ['5–10', [5, 10]],
  ['$5-$10, 5%-10%', [5, 10, 5, 10]],
  ['7 - 2', [7, 2]],
  ['- 5\n- 6', [5, 6]],
  ['total—5, total--6', [5, 6]],
  ['−5 –6', [-5, -6]],
  ['-$5, $-6, -¥1,280, −€ 7, -US$8, USD-9, -USD 10, -**11**', [-5, -6, -1280, -7, -8, -9, -10, -11]],
  ['+5', [5]],
  ['USD1280, 1280USD, 5kg, 3rd, 5-day, 50%', [1280, 1280, 5, 3, 5, 50]],
  ['1.28k, 1.1 million, 1280万, 1.28e3', [1280, 1_100_000, 12_800_000, 1280]],
  ['5 m²', [5]],
  ['1. Acme: 40\n2. Globex: 50', [40, 50]],
  ['5. That is the count.', [5]],
  ['{"total":1280,"ids":[7,8]}', [1280, 7, 8]],
])('%j holds %j', (text, numbers) => {
  expect(findNumbers(text)).toEqual(numbers);
});

test('an amount is read back however Intl writes it', () => {
  const formats = [
    ['en-US', 'USD'],
    ['en-IN', 'INR'],
    ['zh-CN', 'CNY'],
    ['de-CH', 'CHF'],
    ['en-GB', 'EUR'],
  ].map(([locale, currency]) => new Intl.NumberFormat(locale, { style: 'currency', currency }));
  fc.assert(
    fc.property(fc.integer({ min: -1e11, max: 1e11 }), fc.constantFrom(...formats), (cents, format) => {
      expect(findNumbers(`The total is ${format.format(cents / 100)}.`)).toEqual([cents / 100]);
    }),
    { seed: 1, numRuns: 500 },
  );
});
