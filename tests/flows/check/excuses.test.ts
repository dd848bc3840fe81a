// Each test is a way in which the base, a recording or an approval could excuse a change that it says nothing about.

import { expect, test } from 'vitest';
import { codes, row, toy } from '../../support/toy.ts';

const merge = (repo) => repo.git('branch', '-f', 'main', repo.commit());
const twoInFive = Array.from({ length: 70 }, (_, attempt) => attempt).filter((attempt) => attempt % 5 < 2);

test('a case that the change adds and records cannot drift, although the base fails it', async () => {
  const repo = await toy({ plan: { d: 'wrong' }, config: { on_drift: 'warn' } }).branch();
  repo.plan({});
  repo.setCase('d');
  await repo.succeed(['baseline', '--new']);
  repo.plan({ d: 'wrong', reworded: true });
  const { report } = await repo.check();
  expect([codes(report), row(report, 'd').cause]).toEqual([['flip d'], 'unknown']);
});

test('recording a merged case at a lower rate does not hide its fall, and the advice accepts it', async () => {
  const repo = await toy({ cases: ['a'] }).branch();
  repo.setCase('d');
  merge(repo);
  repo.plan({ d: twoInFive });
  await repo.succeed(['baseline', '--new']);
  const { report, stdout } = await repo.check();
  expect([codes(report), row(report, 'd').cause]).toEqual([['flip d'], 'pr']);
  expect(stdout.replace(/\s+/g, ' ')).toContain('passbar baseline --note "why" --accept d');
  await repo.succeed(['baseline', '--note', 'why', '--accept', 'd']);
  expect((await repo.check()).code).toBe(0);
});

test('an approval of something else leaves the case on trial beside the base', async () => {
  const repo = await toy({ cases: ['a'], plan: { a: 'wrong' } }).branch();
  repo.plan({});
  merge(repo);
  repo.plan({ a: 'wrong' });
  repo.setCase('a', { category: 'other' });
  await repo.succeed(['baseline', '--new', '--note', 'Moved.', '--accept', 'none']);
  expect(codes((await repo.check()).report)).toEqual(['flip a']);
});

test('a case that the base edited and did not record must pass where the base cannot run', async () => {
  const repo = await toy({ cases: ['a'] }).branch();
  repo.setCase('a', { prompt: 'Say ok, please.' });
  merge(repo);
  repo.plan({ a: 'wrong' });
  repo.write({ 'agent/yarn.lock': 'new' });
  expect(codes((await repo.check()).report)).toEqual(['weakening a']);
});
