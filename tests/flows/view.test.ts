import { expect, test } from 'vitest';
import { blocked, report } from '../report/sample-reports.ts';
import { project } from '../support/project.ts';

test('with no report yet, view says how to get one', async () => {
  const { code, stderr } = await project().cli(['view']);
  expect([code, stderr]).toEqual([2, expect.stringContaining('passbar run')]);
});

test('view takes the latest report, exits 0 whatever its verdict, and says when the journal is gone', async () => {
  const user = project({
    '.passbar/reports/20261201.json': report({ version: 'older-run' }),
    '.passbar/reports/20261202.json': blocked(undefined, { version: 'newer-run', journal: 'gone.jsonl' }),
  });
  const { code, stdout, stderr } = await user.cli(['view']);
  expect([code, stderr]).toEqual([0, expect.stringContaining('gone.jsonl is missing')]);
  expect(stdout).toContain(user.path('.passbar/views/report.html'));
  expect(user.read('.passbar/views/report.html')).toContain('newer-run');
});

test('a history that is named must exist', async () => {
  const { code, stderr } = await project({ 'r.json': report() }).cli(['view', 'r.json', '--history', 'nights.json']);
  expect([code, stderr]).toEqual([2, expect.stringContaining('nights.json: no such file')]);
});

test('the page never overwrites a report', async () => {
  const user = project({ 'r.json': report() });
  expect((await user.cli(['view', 'r.json', '--out', './r.json'])).code).toBe(2);
  expect(user.json('r.json').format).toBe(1);
});
