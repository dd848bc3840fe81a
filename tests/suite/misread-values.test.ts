import { expect, test } from 'vitest';
import { decodeReadings, encodeReadings } from '../../src/text/values.ts';
import { graded } from '../grading/grading.ts';
import { load, problemsOf } from './suites.ts';

const yaml = (keys) => `id: a\nprompt: hi\n${keys}\n`;
const csv = (text) => ({ 'evals/cases/a.csv': text });

test.each([
  ['expected: { zip: 02139 }', '02139 is read as 2139'],
  ['checks: [{ tool_not_called: { name: t, arguments: { account: [00417] } } }]', '00417 is read as 417'],
  ['expected: { id: 1234567890123456789 }', '1234567890123456789 has more digits'],
  ['expected: { to: 0x52908400098527886E0F7030069857D2E4169EE7 }', 'has more digits'],
  ['expected: { commit: 123e4567 }', 'is read as Infinity'],
  ['checks: [{ number: 1234567890123456789 }]', 'has more digits'],
  ['checks:\n  - contains: posted in #billing', '"#billing" as a comment'],
  ['expected:\n  name: #billing', '"#billing" as a comment'],
])('%j is refused', async (keys, message) => {
  expect(await problemsOf(yaml(keys))).toEqual([expect.stringContaining(message)]);
});

test('a comment that cuts no text is accepted', async () => {
  await load(
    yaml('category: a #old\nchecks:\n  - contains: a # note\n  - tool_called: b #note\n  - equals: "c" #note'),
  );
});

test.each([
  ['1.10', 1.1],
  ['0x1F', 31],
  ['+4930123', 4930123],
  ['1e3', 1000],
  ['True', true],
])('%s matches its value and its spelling, with the fingerprint of its value', async (typed, value) => {
  const [[testCase], [plain]] = await Promise.all(
    [typed, value].map(async (text) => (await load(yaml(`expected: { a: ${text} }`))).cases),
  );
  expect(testCase.fingerprint).toBe(plain.fingerprint);
  const sealed = decodeReadings(encodeReadings(testCase));
  const passes = async (a) => (await graded(sealed, { output: { a } })).pass;
  expect([await passes(typed), await passes(value), await passes(String(value))]).toEqual([true, true, false]);
});

test('a cell matches a number and its text, with the fingerprint of its text', async () => {
  const header = 'id,prompt,tool_called.name,tool_called.arguments.amount';
  const written = { id: 'b', prompt: 'hi', checks: [{ tool_called: { name: 'pay', arguments: { amount: '500' } } }] };
  const [cell, text] = (await load(written, csv(`${header}\na,hi,pay,500`))).cases;
  expect(cell.fingerprint).toBe(text.fingerprint);
  const passes = async (amount) => (await graded(cell, { tool_calls: [{ name: 'pay', arguments: { amount } }] })).pass;
  expect([await passes(500), await passes('500'), await passes(50)]).toEqual([true, true, false]);
});

test.each([
  ['question,__expected\nhi,contains: Lisbon', /__expected.*passbar import/s],
  ['id,prompt,expected\na,hi,{"a":1,"b":2}', /:2: The JSON in the `expected` cell.*in quotes/s],
  ['id,prompt,contains,why\na,"hi, [you",["a","b"]', /:2: The JSON in the `contains` cell/],
  ['id,prompt,contains,why\na,hi,[1,2]', /:2: The JSON in the `contains` cell/],
])('the table %j is refused', async (text, message) => {
  expect((await problemsOf(null, csv(text))).at(-1)).toMatch(message);
});

test('a mistake that every row repeats is one problem, with a count', async () => {
  const rows = Array.from({ length: 1319 }, (_, n) => JSON.stringify({ question: `${n}?`, answer: n }));
  expect(await problemsOf(null, { 'evals/cases/a.jsonl': rows.join('\n') })).toEqual([
    expect.stringMatching(/:1: Unknown key `question`. This occurs 1,319 times, next at line 2 and line 3.*`prompt`/s),
    expect.stringMatching(/:1: Unknown key `answer`. This occurs 1,319 times.*`expected`/s),
  ]);
});

test.each([
  ['input: a', 'prompt'],
  ['Question: a', 'prompt'],
  ['check: []', 'checks'],
  ['checks: [{ tool_call: a }]', 'tool_called'],
  ['checks: [{ contains_none: a }]', 'not_contains'],
  ['unexpected: a', undefined],
  ['acceptable: a', undefined],
  ['checks: [{ not_equals: a }]', undefined],
  ['checks: [{ number_of_words: 3 }]', undefined],
])('for %j the suggestion is %s', async (keys, meant) => {
  const [problem] = await problemsOf(yaml(keys));
  expect(/Did you mean `(\w+)`/.exec(problem)?.[1]).toBe(meant);
});
