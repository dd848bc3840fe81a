import { expect, test } from 'vitest';
import { createSealer } from '../../src/store/sealed.ts';
import { copySample, copySuiteWithJudge } from './sample.ts';

const lineOf = (text, part) => text.slice(0, text.indexOf(part)).split('\n').length;

const copyCalibrated = () => copySuiteWithJudge('calibration-1');

const copyGate = () => copySample('gate-1');

const regrade = ['regrade', 'run.json'];
const drift = ['drift', '--history', 'history.json'];

test.each([
  ['run.json', regrade, '"outcome":"fail"', '"outcome":"bad"', '`rows[4].attempts[1].outcome` is "bad"'],
  ['run.json', ['view', 'run.json'], '"attempts":[', '"attempts":[null,', '`rows[0].attempts[0]` is empty'],
  ['run.json', ['baseline', '--from', 'run.json'], '"runs":3', '"runs":"3"', '`rows[0].runs` is "3"'],
  ['run.json', regrade, '"cost": {', '"cost": 1, "was": {', '`cost` is 1'],
  ['run.json', regrade, '"id":"flipped",', '"id":"flipped"', 'not valid JSON'],
  ['run.json', ['compare', 'run.json', 'check.json'], '"attempts":[', '"attempts":[null,', '`rows[0].attempts[0]`'],
  ['shard-1.json', ['merge', 'shard-1.json'], '"of": 2', '"of": 0', '`shard.of` is 0'],
  ['history.json', drift, '"at":"2026', '"at":"never', '`nights[0].at` is "never'],
  ['history.json', drift, '[7,8]', '[7]', '`origin.9dd45b5363` is [7]'],
  ['evals/baseline.json', ['check'], '"bot": [', '"bot": [[],', '`models.bot[0]` is []'],
  ['evals/baseline.json', ['check'], '"runs": 3', '"is_default": { "runs": 7 }', '`policy.is_default.runs` is 7'],
  ['evals/calibration.json', ['check'], '"models": []', '"models": 7', '`judge.models` is 7'],
  ['evals/labels.jsonl', ['calibrate'], '"labels"', '"lables"', '`labels` is missing'],
])('a damaged %s gives the line and a fix (%j, %s)', async (file, command, sound, damaged, message) => {
  const repo = /calibration|labels/.test(file) ? await copyCalibrated() : copyGate();
  const text = repo.read(file);
  repo.write({ [file]: text.replace(sound, damaged) });
  const { code, stderr } = await repo.cli(command);
  expect(code).toBe(2);
  for (const part of [`${file}:${lineOf(text, sound)}: `, message, '\n  fix: ']) expect(stderr).toContain(part);
});

test.each(['', 'null', '[]', '{"format": 1, "mode": "run", "rows": [{}]}'])('%j is not a report', async (text) => {
  const { code, stderr } = await copyGate().write({ 'run.json': text }).cli(regrade);
  expect(code).toBe(2);
  expect(stderr).toMatch(/run\.json:1: This is not .*\n {2}fix: Name a report/);
});

test('a report with more passes than runs is not recorded', async () => {
  const repo = copyGate();
  repo.edit('run.json', ({ rows }) => Object.assign(rows[0], { passes: 4 }));
  const { code, stderr } = await repo.cli(['baseline', '--from', 'run.json', '--note', 'why']);
  expect([code, stderr]).toEqual([2, expect.stringContaining('drifted has more passes than runs')]);
});

test('compare says so when it is given a comparison', async () => {
  const { code, stderr } = await copyGate().cli(['compare', 'comparison.json', 'run.json']);
  expect([code, stderr]).toEqual([2, expect.stringContaining('This is a comparison, not a report.')]);
});

test('keys that a later release adds do not stop a file from opening', async () => {
  const repo = await copyCalibrated();
  const addKey = (file, ...before) =>
    repo.write({ [file]: before.reduce((text, key) => text.replaceAll(key, `"later": [1], ${key}`), repo.read(file)) });
  addKey('evals/baseline.json', '"format"', '"confirm"', '"passes"', '"note"');
  addKey('evals/calibration.json', '"format"', '"human"');
  addKey('evals/labels.jsonl', '"format"');
  addKey('report.json', '"format"', '"status"', '"outcome"');
  addKey('journal.jsonl', '"harness"', '"outcome"', '"messages"');
  for (const command of [['check'], ['regrade', 'report.json'], ['calibrate', 'export', 'sheet.csv']]) {
    const { code, stderr } = await repo.cli(command);
    expect([code, stderr], command[0]).toEqual([0, expect.not.stringContaining('Skipped')]);
  }
});

test.each([
  ['a case that is text', { format: 1, case: 'SECRET', files: {} }],
  ['a workspace that is a list', { format: 1, case: { workspace: ['SECRET'] }, files: {} }],
  ['a file with no content', { format: 1, case: {}, files: { SECRET: { SECRET: 'SECRET' } } }],
  ['a format that is text', { format: 'SECRET', case: {}, files: {} }],
  ['a newer format', { format: 424242, SECRET: 'SECRET' }],
])('the error for a sealed file with %s does not quote it', async (_, content) => {
  const repo = copySample('drift-1');
  repo.write({ 'evals/holdouts/other.age': await (await createSealer(repo.dir, 'evals'))(content) });
  const { code, stdout, stderr } = await repo.cli(['holdout', 'list', '--key-file', 'throwaway-key.txt']);
  expect([code, stderr]).toEqual([2, expect.stringMatching(/not a valid sealed hold-out|newer format/)]);
  expect(stdout + stderr).not.toMatch(/SECRET|424242/);
});
