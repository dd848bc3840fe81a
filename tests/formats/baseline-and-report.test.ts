import { expect, test } from 'vitest';
import { copySuiteWithJudge } from './sample.ts';

test('a format 1 baseline opens whole, and is not stale for the suite it was recorded on', async () => {
  const repo = await copySuiteWithJudge();
  const { code, report } = await repo.report(['check']);
  expect([code, report.reasons]).toEqual([0, []]);
  expect(report.rows.map(({ id, baseline }) => [id, baseline.passes, baseline.runs])).toEqual([
    ['greeting', 4, 4],
    ['review', 3, 4],
  ]);

  const recorded = repo.json('evals/baseline.json');
  expect((await repo.cli(['baseline', '--new'])).code).toBe(0);
  const { agents, bars, judge } = recorded.policy;
  const policy = { baseline_runs: 4, bars, agents, judge };
  expect(repo.json('evals/baseline.json')).toEqual({ ...recorded, format: 2, policy });
});

test('a format 1 report opens in every command that reads reports', async () => {
  const repo = await copySuiteWithJudge();
  const { out } = await repo.report(['run']);
  for (const command of [
    ['compare', 'report.json', out],
    ['view', 'report.json', '--out', 'page.html'],
    ['regrade', 'report.json'],
    ['baseline', '--from', 'report.json'],
  ]) {
    expect((await repo.cli(command)).code, command[0]).toBe(0);
  }
  expect(repo.read('page.html')).toContain('greeting');
});

test.each([
  ['evals/baseline.json', ['check']],
  ['report.json', ['compare', 'report.json', 'report.json']],
  ['report.json', ['view', 'report.json']],
])('a newer %s says to upgrade (%j)', async (file, command) => {
  const repo = await copySuiteWithJudge();
  repo.write({ [file]: { format: 3, all: 'different' } });
  const { code, stderr } = await repo.cli(command);
  expect(code).toBe(2);
  expect(stderr).toContain('upgrade passbar');
});
