import { expect, test } from 'vitest';
import { check, compare, run, UsageError } from '../../src/index.ts';
import { cleanEnv } from '../support/project.ts';
import { codes, ids, toy } from '../support/toy.ts';

test('the library reports a failure, and takes one value for a filter', async () => {
  const repo = toy({ cases: ['good', 'bad'], config: { runs: 1 } });
  const options = { cwd: repo.dir, env: cleanEnv(repo.home) };
  const before = await run(options);
  repo.plan({ bad: 'wrong' });
  expect(codes(await compare(before, await run(options)))).toEqual(['flip bad']);
  expect(ids(await run({ ...options, case: 'good' }))).toEqual(['good']);
  expect((await check({ ...options, signal: AbortSignal.abort() })).verdict).toBe('inconclusive');
});

test('bad options reject with a UsageError', async () => {
  const { dir: cwd } = toy();
  for (const runs of [0, 1.5, Number.NaN]) await expect(run({ cwd, runs })).rejects.toThrow(UsageError);
  await expect(compare({ rows: [{ id: 'a', pass: true }] }, undefined)).rejects.toThrow(UsageError);
});
