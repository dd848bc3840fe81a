import { expect, test } from 'vitest';
import { codes, toy } from '../support/toy.ts';

const until = (day) => ({ quarantine: { reason: 'Flaky.', until: day } });
const merge = (repo) => repo.git('branch', '-f', 'main', repo.commit());

/** The case `a` is set aside on main, and then fails. */
async function start({ day = '2999-01-01', cases = ['a', 'b'] } = {}) {
  const repo = await toy({ cases, config: { bars: { default: '100%', overall: '90%' } } }).branch();
  repo.setCase('a', until(day));
  expect((await repo.cli(['baseline', '--new'])).code).toBe(1);
  await repo.succeed(['baseline', '--new', '--note', 'Tracked elsewhere.']);
  merge(repo);
  repo.plan({ a: 'wrong' });
  repo.calls();
  return repo;
}

test.each([[['check', '--base', 'main']], [['drift']]])('in %j it is shown, and breaks no bar', async (command) => {
  const repo = await start();
  const { code, report } = await repo.report(command);
  expect([code, report.overall.rate, repo.calls().length]).toEqual([0, 1, 6]);
  expect(report.quarantined).toMatchObject([{ id: 'a', state: 'active', counts: { passes: 0, runs: 3 } }]);

  repo.plan({ a: [11] });
  expect((await repo.report(command)).report.quarantined).toMatchObject([{ state: 'active' }]);
  repo.plan({ other: 'wrong' });
  expect((await repo.report(command)).report.quarantined).toMatchObject([{ state: 'recovered', counts: { runs: 12 } }]);

  repo.plan({ a: 'wrong', b: 'wrong' });
  expect(codes((await repo.report(command)).report).join()).toMatch(/ b\b/);
});

test.each([[['check', '--base', 'main']], [['drift']]])('in %j an expired one guards again', async (command) => {
  const repo = await start({ day: '2020-01-01' });
  const { code, report } = await repo.report(command);
  expect([code, report.quarantined[0].state]).toEqual([1, 'expired']);
});

test('a later date is a weakening, and an earlier date or another reason is none', async () => {
  const repo = await start();
  repo.setCase('a', until('2999-01-02'));
  expect((await repo.check()).report.reasons.map(({ problem }) => problem)).toEqual([
    'a needs approval: the end of its quarantine went from 2999-01-01 to 2999-01-02.',
  ]);
  repo.setCase('a', { quarantine: { reason: 'Slow.', until: '2998-01-01' } });
  expect((await repo.check()).code).toBe(0);
});

test('a recording keeps its counts, so it is held to them once it is released', async () => {
  const repo = await start();
  await repo.succeed(['baseline']);
  expect(repo.baseline().cases.a.passes).toBe(12);
  merge(repo);
  repo.setCase('a');
  expect(codes((await repo.check()).report)).toContain('flip a');
});

test('it does not block as the only case either', async () => {
  const repo = await start({ cases: ['a'] });
  expect((await repo.check()).report).toMatchObject({ verdict: 'pass', quarantined: [{ counts: { passes: 0 } }] });
});

test('it ends the nightly incident about its case', async () => {
  const repo = await toy().branch();
  repo.plan({ a: 'wrong' });
  expect((await repo.cli(['drift'])).code).toBe(1);
  repo.setCase('a', until('2999-01-01'));
  expect((await repo.cli(['drift'])).code).toBe(0);
});

test.each(['2027-02-30', '1 March 2027', '2027-3-1'])('%s is no date', async (day) => {
  const { code, stderr } = await toy({ cases: [{ id: 'a', ...until(day) }] }).cli(['validate']);
  expect([code, stderr]).toEqual([2, expect.stringMatching(/a\.json:\d+.*is not a date/)]);
});

test('in shards it is shown and breaks no bar, and another case still blocks', async () => {
  const repo = await start();
  async function merged() {
    const files = [];
    for (const shard of ['1/2', '2/2'])
      files.push((await repo.report(['check', '--base', 'main', '--shard', shard])).out);
    return (await repo.report(['merge', ...files])).report;
  }
  expect(await merged()).toMatchObject({ verdict: 'pass', quarantined: [{ id: 'a', counts: { passes: 0, runs: 3 } }] });
  expect(repo.calls()).toHaveLength(6);
  repo.plan({ a: 'wrong', b: 'wrong' });
  expect(codes(await merged())).toContain('reproduced_miss b');
});
