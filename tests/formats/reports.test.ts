import { expect, test } from 'vitest';
import { parseBaseline } from '../../src/baseline/format.ts';
import { isRegradable } from '../../src/grading/regrade.ts';
import { comparisonFormat } from '../../src/store/comparison.ts';
import { formatReport, readReport } from '../../src/store/report.ts';
import { copySample } from './sample.ts';

test.each([
  ['gate-1', 'run.json'],
  ['gate-1', 'check.json'],
  ['gate-1', 'drift.json'],
  ['gate-1', 'regrade.json'],
  ['gate-1', 'shard-1.json'],
  ['every-feature-1', 'report.json'],
  ['updates-1', 'check.json'],
])('%s/%s opens whole, and its page can be written', async (name, file) => {
  const repo = copySample(name);
  const text = [...formatReport(await readReport(repo.path(file)))].join('');
  expect(JSON.parse(text)).toMatchObject(repo.json(file));
  expect((await repo.cli(['view', file, '--out', 'page.html'])).code).toBe(0);
});

test("the page of a check's report has the causes of its flips, the base's transcripts and its approval", async () => {
  const repo = copySample('gate-1');
  const { stderr } = await repo.cli(['view', 'check.json', '--out', 'page.html', '--history', 'history.json']);
  expect(stderr).toBe('');
  for (const text of ['"cause":"drift"', '"path":"agent/wrong.txt"', '"harness":"base"', 'The case is replaced.']) {
    expect(repo.read('page.html')).toContain(text);
  }
});

test('two stored reports give the comparison that was stored for them', async () => {
  const repo = copySample('gate-1');
  const { code, report } = await repo.report(['compare', 'run.json', 'check.json']);
  const { rows, reasons, ...stored } = repo.json('comparison.json');
  expect(code).toBe(1);
  expect(report).toMatchObject({ ...stored, rows, reasons: reasons.map(({ code, subject }) => ({ code, subject })) });
  expect([repo.json('comparison.json'), report].map(comparisonFormat.matches)).toEqual([true, true]);
});

test('stored shards merge with all their attempts and transcripts', async () => {
  const repo = copySample('gate-1');
  // The plan only proves that the machines of one run agree, so it may differ between releases.
  const { plan } = (await repo.report(['run', '--shard', '1/2'])).report.shard;
  const shards = ['shard-1.json', 'shard-2.json'];
  for (const file of shards) repo.edit(file, ({ shard }) => Object.assign(shard, { plan }));

  const { code, report } = await repo.report(['merge', ...shards]);
  const attemptsById = (rows) => Object.fromEntries(rows.map(({ id, attempts }) => [id, attempts]));
  expect(code).toBe(0);
  // These shards replaced an error of the agent, so each may have one attempt more than is used today.
  const stored = attemptsById(shards.flatMap((file) => repo.json(file).rows));
  for (const { id, attempts } of report.rows) expect(attempts).toEqual(stored[id].slice(0, 3));
  expect(repo.read(report.journal).trim().split('\n')).toHaveLength(15);
});

test('stored approvals survive a new recording, and a stored waiver still applies', async () => {
  const repo = copySample('gate-1');
  const recorded = repo.read('evals/baseline.json');
  expect((await repo.cli(['baseline', '--new'])).code).toBe(0);
  expect(parseBaseline(repo.read('evals/baseline.json'), 'baseline.json').approvals).toEqual(
    JSON.parse(recorded).approvals,
  );

  // Two failed attempts under a bar of 100% block a case, unless it is waived.
  repo.write({ 'agent/wrong.txt': 'waived 2\nwaived 5\n', 'evals/baseline.json': recorded });
  expect((await repo.cli(['check'])).code).toBe(0);
  repo.edit('evals/baseline.json', (baseline) => Object.assign(baseline, { approvals: [] }));
  const { report } = await repo.report(['check']);
  expect(report.reasons).toMatchObject([{ code: 'reproduced_miss', subject: 'waived' }]);
});

test('a history with a closed incident goes on', async () => {
  const repo = copySample('gate-1');
  const { nights, origin } = repo.json('history.json');
  expect((await repo.cli(['drift', '--history', 'history.json'])).code).toBe(0);
  const after = repo.json('history.json');
  expect(after.origin).toEqual(origin);
  expect(after.nights).toHaveLength(3);
  expect(after.nights).toEqual(
    expect.arrayContaining(nights.map(({ counts, ...night }) => expect.objectContaining(night))),
  );
});

test('a report says whether its rows left out the errors of the agent', async () => {
  const read = async (name, file) => (await readReport(copySample(name).path(file))).errors_not_counted;
  expect([await read('gate-1', 'run.json'), await read('updates-1', 'check.json')]).toEqual([true, undefined]);
});

test.each([
  ['the judge gave no verdict', true],
  ['the API is overloaded', false],
])('an error with no stage can be regraded only if it arose in grading (%s)', async (reason, regradable) => {
  const repo = copySample('gate-1');
  repo.edit('run.json', ({ rows }) => Object.assign(rows[0].attempts[0], { outcome: 'error', error: 'api', reason }));
  const { rows } = await readReport(repo.path('run.json'));
  expect(isRegradable(rows[0].attempts[0])).toBe(regradable);
});
