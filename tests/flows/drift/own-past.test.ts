import { expect, test } from 'vitest';
import { codes, toy, toyCase } from '../../support/toy.ts';

const night = async (repo) => codes((await repo.report(['drift'])).report);

test.each(['unrecorded', 'improved'])(
  'an %s case that passed and now always fails alerts until it passes',
  async (kind) => {
    const repo = toy({ cases: ['a', 'b'], plan: { x: 'wrong' } });
    if (kind === 'improved') repo.setCase('x');
    await repo.branch(kind === 'improved' ? ['--note', 'known', '--accept', 'all'] : []);
    repo.setCase('x');
    repo.plan({});
    expect(await night(repo)).toEqual([]);
    repo.plan({ x: 'wrong' });
    expect(await night(repo)).toEqual(['flip x']);
    expect(await night(repo)).toEqual(['flip x']);
    repo.plan({});
    expect(await night(repo)).toEqual([]);
  },
);

test('a check that fell in a failing case has not recovered while it fails', async () => {
  const cases = ['a', toyCase('x', { expected: undefined, checks: [{ contains: 'never' }, { contains: 'ok' }] })];
  const repo = await toy({ cases }).branch(['--note', 'known', '--accept', 'all']);
  repo.plan({ x: 'wrong' });
  expect(await night(repo)).toEqual(['flip x']);
  // The gate clears the check after these passes, and the attempts that follow show that it is not back.
  repo.plan({ x: [4, 5, 6, 7, 8, 9, 10, 11, 12] });
  expect(await night(repo)).toEqual(['not_recovered x']);
  repo.plan({});
  expect(await night(repo)).toEqual([]);
});
