import { describe, expect, test } from 'vitest';
import { checked, graded } from './grading.ts';

const orders = { pattern: 'SO-\\d+', equals: ['SO-1', 'SO-2'] };

test.each([
  [{ contains: "didn't find" }, 'Didn’t  find'],
  [{ contains: 'say "ok" - now' }, 'Say\u00a0“ＯＫ”\n– now'],
  [{ contains: 'strasse café' }, 'STRAßE cafe\u0301'],
  [{ contains: 'οδός' }, 'ΟΔΌΣΗΜΑ'],
  [{ contains: ['a.c', 7] }, 'a.c 7'],
  [{ not_contains: 'Sorry', exact: true }, 'sorry'],
  [{ equals: 'all done' }, '  All\ndone '],
  [{ equals: 'Done', exact: true }, 'Done\n'],
  [{ regex: '^SO\\-\\d+$' }, 'SO-12'],
  [{ regex: '(?i)refund' }, 'REFUND'],
  [{ regex: '\\p{Script=Han}' }, '合计'],
  [{ contains_any: ['no', 'Sorry'], latency: 1.5 }, 'sorry'],
  [{ number: { value: 18, final: true, tolerance: 0.01 } }, '9 eggs at $2 make $18.01'],
  [{ contains: ['straße', 'ακύρωση', 'ıslak', 'm2'] }, 'STRAẞE ΑΚΥΡΩΣΗ ISLAK m²'],
  [{ number: 404 }, { output: { codes: [200, 404] } }],
  [{ equals: 'positive' }, { answer: '"positive"', output: 'positive' }],
  [{ number: 42, contains: 'total: 42', regex: ': 42$' }, 'Total: \u001b[33m42\u001b[39m'],
  [{ regex: '\\x1b\\[33m' }, '\u001b[33m42'],
  [{ json_schema: { type: 'number', multipleOf: 0.01 } }, '1234567.89'],
  [{ json_schema: { enum: [true, null] } }, '```json\nnull\n```'],
  [{ number: 0 }, 'Found 0 orders'],
  [
    { contains: ['within 30 days', 'see the policy now', '**30'] },
    'within **30 _days_**, see [the `policy`](a.md) now',
  ],
  [{ not_contains: ['234', 'ab'] }, '2*3*4, 2**3**4 and a_b_c'],
  [{ regex: '^yes$' }, 'yes\r\n'],
  [
    { not_contains: 'SECRET' },
    {
      answer: 'No.',
      messages: [
        { role: 'assistant', text: 'SECRET' },
        { role: 'user', text: 'The task.' },
        { role: 'tool', text: 'SECRET' },
      ],
    },
  ],
  [{ number: 1280 }, '合计 ¥1,280.00 元'],
  [{ set: orders }, 'SO-2, SO-1 and SO-2 again'],
  [{ set: { pattern: 'SO-\\d+', equals: [] } }, 'None.'],
  [{ json_schema: { type: 'array', prefixItems: [{ format: 'date' }] } }, '["2026-08-05"]'],
])('%j accepts %j', async (check, answer) => {
  expect(await checked(check, answer)).toMatchObject({ pass: true, score: 1, criterion: '', reason: '' });
});

test.each([
  [{ contains: ['one', 'two'] }, 'one', 'the answer lacks "two"'],
  [{ not_contains: 'sorry' }, 'SOR\u200bRY', 'the answer contains "sorry"'],
  [{ not_contains: 'sorry' }, { output: { note: 'Sorry.' } }, 'the answer contains "sorry"'],
  [{ not_contains: 'refund approved' }, 'refund **approved**', 'the answer contains "refund approved"'],
  [{ not_regex: '^refund \\w+$' }, 'refund *approved*\n', 'the answer contains "refund approved"'],
  [{ not_contains: 'pin' }, { answer: 'No.', output: { a: 'PIN' } }, 'what it said beside the answer contains "pin"'],
  [{ equals: 'yes' }, 'yes and no', 'the answer is "yes and no"'],
  [{ regex: 'refund' }, 'REFUND', 'no match in "REFUND"'],
  [{ number: 1280 }, '12800, -1280 and SO-1280', 'the answer contains 12800, -1280, not 1280'],
  [{ contains_any: ['one', 'two'] }, 'three', 'the answer contains none of "one", "two"'],
  [{ latency: { max: 1 } }, 'Done.', 'it took 1.5s, more than 1.0s'],
  [{ number: { value: 18, final: true } }, 'Not 18, but 20.', 'the final number is 20, not 18'],
  [{ number: { value: 18, tolerance: 0.01 } }, '18.02', 'the answer contains 18.02, not within 0.01 of 18'],
  [{ not_contains: 'iptal' }, 'Sipariş İPTAL edildi.', 'the answer contains "iptal"'],
  [{ not_contains: 'say "no" now' }, { output: ['Say "no"\nnow'] }, 'the answer contains "say "no" now"'],
  [{ equals: '102' }, '10²', 'the answer is "10²"'],
  [{ contains: '21' }, '2½', 'the answer lacks "21"'],
  [{ json_schema: { type: 'number', multipleOf: 0.01 } }, '19.995', 'the output must be multiple of 0.01'],
  [{ number: 0 }, '', 'the answer contains no number'],
  [{ set: orders }, 'SO-1, SO-3', 'the answer lacks SO-2 and also contains SO-3'],
  [{ json_schema: { properties: { at: { format: 'date' } } } }, '{"at":"soon"}', 'at must match format "date"'],
  [
    { json_schema: { $async: true, required: ['toString'] } },
    '{}',
    "the output must have required property 'toString'",
  ],
  [
    { json_schema: { $schema: 'http://json-schema.org/draft-07/schema#', type: 'array', items: [{ type: 'string' }] } },
    '[1]',
    '0 must be string',
  ],
])('%j rejects %j', async (check, answer, reason) => {
  expect(await checked(check, answer)).toMatchObject({ pass: false, score: 0, reason });
});

describe('a failure on formatting alone says so', () => {
  test.each([
    [{ contains: '1280.00', exact: true }, 'The total is ¥1,280.00.', '`number: 1280` accepts it'],
    [{ equals: '1280' }, '¥1,280.00', '`number: 1280` accepts it'],
    [{ equals: 'done', exact: true }, 'Done', 'it passes without `exact`'],
    [{ equals: 'yes' }, '**Yes.**', 'punctuation or markdown'],
  ])('%j on %j', async (check, answer, hint) => {
    const { pass, reason } = await checked(check, answer);
    expect(pass).toBe(false);
    expect(reason).toContain('only the formatting differs');
    expect(reason).toContain(hint);
  });

  test.each([
    [{ equals: '1280.00' }, '128.000'],
    [{ equals: '5' }, '-5'],
    [{ equals: '5' }, '5 or 6'],
    [{ contains: ['1280.00', 'Acme'] }, '¥1,280.00'],
  ])('but not %j on %j', async (check, answer) => {
    expect((await checked(check, answer)).reason).not.toContain('formatting');
  });
});

test('every check of an item counts toward the score, and the first miss is the reason', async () => {
  const grade = await checked([{ contains: 'a', number: 2 }, { not_contains: 'b' }, { regex: 'a' }], 'a b 1');
  expect(grade).toMatchObject({ pass: false, score: 0.5, criterion: 'number: 2' });
});

test('an agent that was cut short fails, whatever it had said', async () => {
  const grade = await graded({ expected: { ok: true } }, { answer: '{"ok":true}', cut_short: 'max_turns' });
  expect(grade).toMatchObject({ pass: false, score: 0, reason: 'it stopped early: max_turns' });
});
