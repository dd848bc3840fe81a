import { expect, test } from 'vitest';
import { runAgainst } from '../agents/anthropic-project.ts';
import { checked } from '../grading/grading.ts';
import { row, toy } from '../support/toy.ts';

test("time that runs out while waiting as the API asked is the API's error", async () => {
  const { code, rows } = await runAgainst(() => ({ status: 429, retry_after: 3600 }), { config: { timeout: 2 } });
  expect(code).toBe(3);
  expect(rows.one.attempts.at(-1)).toMatchObject({ error: 'api', reason: expect.stringContaining('429') });
});

test("a request that never answers is the API's error, and is replaced", async () => {
  const { code, rows } = await runAgainst(({ number }) => (number === 1 ? { fault: 'hang' } : 'ok'), {
    config: { timeout: 3 },
  });
  expect([code, rows.one.attempts.map(({ outcome, error }) => error ?? outcome)]).toEqual([0, ['api', 'pass']]);
});

test('a budget in minutes ends attempts that are under way', async () => {
  const { code, report } = await toy({ plan: { a: 'hang' }, config: { budget: { minutes: 0.02 } } }).report(['run']);
  expect(code).toBe(3);
  expect(report.reasons[0].code).toBe('budget');
  expect(row(report, 'a')).toMatchObject({ status: 'not_run', attempts: [] });
});

test.each([
  ['^(a+)+$', 60],
  ['a*a*a*a*b', 5000],
])('%s backtracks without end, and is an error of grading', async (regex, length) => {
  await expect(checked({ regex }, `${'a'.repeat(length)}!`)).rejects.toMatchObject({
    source: 'judge',
    message: expect.stringContaining('took more than 2 s'),
  });
});
