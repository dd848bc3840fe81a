import { expect, test } from 'vitest';
import { createSealer } from '../../src/store/sealed.ts';
import { copySample } from './sample.ts';

/** A suite with a sealed hold-out, and a history of format 1 whose last night opened an incident. */
const sample = () => copySample('drift-1');

const key = ['--key-file', 'throwaway-key.txt'];
const drift = ['drift', '--history', 'history.json', ...key];

test('a format 1 sealed file opens under the name that the baseline knows, and a format 1 history goes on', async () => {
  const repo = sample();
  const { code, report, stdout } = await repo.report(drift);
  expect([code, report.holdouts]).toMatchObject([0, { cases: 1, passing: 1, baseline: 1 }]);
  expect(stdout).toContain('The incident of 2026-12-25 is closed.');
  expect(
    repo
      .json('history.json')
      .nights.map(({ status }) => status)
      .sort(),
  ).toEqual(['alert', 'quiet', 'quiet']);

  await repo.cli(['holdout', 'promote', 'farewell', ...key]);
  expect(repo.read('evals/fixtures/farewell.diff')).toBe('+goodbye\n');
});

test('a history or sealed file of a newer format says to upgrade', async () => {
  const repo = sample();
  const encrypt = await createSealer(repo.dir, 'evals');
  repo.write({ 'history.json': { format: 2 }, 'evals/holdouts/newer.age': await encrypt({ format: 2 }) });
  for (const command of [drift, ['holdout', 'list', ...key]]) {
    expect(await repo.cli(command)).toMatchObject({ code: 2, stderr: expect.stringMatching(/upgrade passbar/i) });
  }
});
