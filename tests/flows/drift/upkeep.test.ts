import { expect, test } from 'vitest';
import { toy } from '../../support/toy.ts';

const update = (repo) => repo.report(['drift', '--update-baseline']);
const counts = (repo) =>
  Object.entries(repo.baseline().cases).map(([id, { passes, runs }]) => `${id} ${passes}/${runs}`);

test('an improvement is recorded only after several good nightly runs in a row', async () => {
  const repo = await toy({ cases: ['a', 'b'], plan: { a: 'wrong', b: 'wrong' } }).branch();
  for (const plan of [{}, { b: 'wrong' }, {}]) {
    repo.plan(plan);
    await update(repo);
    expect(counts(repo)).toEqual(['a 0/12', 'b 0/12']);
  }
  const { report } = await repo.report(['drift']);
  expect(report.warnings).toMatchObject([{ code: 'improved', message: expect.stringContaining('baseline --case a`') }]);
  expect(counts(repo)).toEqual(['a 0/12', 'b 0/12']);
  await update(repo);
  expect(counts(repo)).toEqual(['a 12/12', 'b 0/12']);
});

test('nothing that needs an approval is recorded', async () => {
  const config = { bars: { categories: { safety: '100%', tone: '90%' } } };
  const repo = await toy({ cases: ['gains', 'falls'], config }).branch();
  for (const id of ['gains', 'falls']) repo.setCase(id, { checks: [{ contains: 'o' }] });
  repo.setCase('waiver', { category: 'safety' });
  repo.setCase('under', { category: 'tone' });
  repo.setCase('fine', { category: 'tone' });
  repo.plan({ falls: [12], waiver: [12], under: [8, 9, 10, 11, 12] });
  const before = repo.baseline();
  await update(repo);

  const { gains, fine, ...others } = repo.baseline().cases;
  expect([fine.passes, gains.fingerprint === before.cases.gains.fingerprint]).toEqual([12, false]);
  expect({ ...repo.baseline(), cases: { ...others, gains: before.cases.gains } }).toEqual(before);
});

test("earlier nightly runs count toward a new case's attempts", async () => {
  const repo = await toy({ cases: ['a'] }).branch();
  repo.setCase('b');
  for (const _ of [1, 2]) expect((await repo.cli(['drift'])).code).toBe(0);
  repo.calls();
  await update(repo);
  expect(repo.calls().filter((call) => call.startsWith('b'))).toHaveLength(6);
  expect(counts(repo)).toEqual(['a 12/12', 'b 12/12']);
});
