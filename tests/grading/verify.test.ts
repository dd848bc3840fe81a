import { expect, test } from 'vitest';
import { graded } from './grading.ts';

const returning = (result) => graded({ verify: 'v.js' }, 'Hi', { callModule: async () => result });

test.each([
  [{ pass: true }, { pass: true, score: 1 }],
  [
    { pass: true, score: 0.5, note: 'Half.' },
    { pass: true, score: 0.5, reason: '' },
  ],
  [
    { pass: false, note: 'No refund.' },
    { pass: false, score: 0, criterion: 'verify: v.js', reason: 'No refund.' },
  ],
])('a verifier that returns %j', async (result, grade) => {
  expect(await returning(result)).toMatchObject(grade);
});

test.each([
  undefined,
  null,
  true,
  'pass',
  {},
  { pass: 'false' },
  { pass: 1 },
  { pass: true, score: 7 },
  { pass: true, score: null },
])('a verifier that returns %j is an error', async (result) => {
  await expect(returning(result)).rejects.toMatchObject({ source: 'judge' });
});
