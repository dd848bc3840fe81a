import { expect, test } from 'vitest';
import { listJournals, readJournal } from '../../src/store/journal.ts';
import { copySample } from './sample.ts';

const parseLines = (text) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

/** The sample with only the journal of `run.json`, dated now, because older attempts are never reused. */
function withRecentJournal(change = (lines) => lines) {
  const repo = copySample('gate-1');
  const { journal } = repo.json('run.json');
  const lines = parseLines(repo.read(journal)).map((entry) => JSON.stringify({ ...entry, at: new Date() }));
  repo.write({ '.passbar': null, [journal]: `${change(lines).join('\n')}\n` });
  return { repo, journal };
}

test.each(['gate-1', 'every-feature-1', 'updates-1'])('the journals of %s open whole', async (name) => {
  const repo = copySample(name);
  const files = listJournals(repo.dir);
  const entries = [];
  for (const file of files) {
    for await (const entry of readJournal({ root: repo.dir, log: { note: expect.fail } }, file)) entries.push(entry);
  }
  expect(entries).toEqual(parseLines(files.map(repo.read).join('')));
});

test('--reuse takes every graded attempt from a stored journal', async () => {
  const { repo } = withRecentJournal();
  const { report } = await repo.report(['run', '--reuse', '--runs', '3']);
  expect([report.reused, report.cost.agent.tokens]).toEqual([14, 0]);
});

test('regrade reads the transcripts of a stored journal', async () => {
  const repo = copySample('gate-1');
  // Only the journal has the arguments of a tool call.
  for (const id of ['drifted', 'flipped']) {
    const check = 'checks: [{ tool_called: { name: look, arguments: { at: drifted } } }]\n';
    repo.write({ [`evals/cases/${id}.yaml`]: repo.read(`evals/cases/${id}.yaml`) + check });
  }
  const { report } = await repo.report(['regrade', 'run.json']);
  expect(report.rows.filter(({ pass }) => !pass).map(({ id }) => id)).toEqual(['flipped']);
  expect(report.warnings.map(({ code }) => code)).not.toContain('no_journal');
});

test('case add makes a case from an attempt in a stored journal', async () => {
  const repo = copySample('gate-1');
  const { code } = await repo.cli(['case', 'add', 'copy', '--from', 'flipped', '--report', 'check.json']);
  expect(code).toBe(0);
  expect(repo.read('evals/cases/copy.yaml')).toMatch(/attempt 1 of flipped on 2026-12-26 \(fail\)/);
});

test.each([
  ['is torn', (line) => line.slice(0, 200), 'killed'],
  ['is not an object', () => 'null', 'killed'],
  ['has no attempt', (line) => JSON.stringify({ ...JSON.parse(line), attempt: undefined }), 'killed'],
  ['has an unknown outcome', (line) => line.replace('"outcome":"pass"', '"outcome":"good"'), 'killed'],
  ['has a damaged transcript', (line) => line.replace('"tool_calls":[', '"tool_calls":[7,'), 'killed'],
  ['has a newer format', (line) => line.replace('{', '{"format":2,'), 'upgrade passbar'],
])('a journal line that %s is not reused, and is reported', async (_, damage, advice) => {
  const { repo, journal } = withRecentJournal((lines) => lines.with(2, damage(lines[2])));
  const { code, report, stderr } = await repo.report(['run', '--reuse', '--runs', '3']);
  expect([code, report.reused]).toEqual([0, 13]);
  expect(stderr).toMatch(new RegExp(`warning: ${journal}:3: Skipped 1 line .*${advice}`));
});

test.each([[['regrade', 'run.json']], [['view', 'run.json']], [['case', 'add', 'copy', '--from', 'flipped']]])(
  '%j reports the journal lines that it skips',
  async (command) => {
    const { repo, journal } = withRecentJournal((lines) => [...lines, '', '{"case":"flipped","harness":"head"}', '7']);
    const { code, stderr } = await repo.cli(command);
    expect(code).toBe(0);
    expect(stderr).toContain(`${journal}:18: Skipped 2 lines`);
  },
);
