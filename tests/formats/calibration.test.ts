import { expect, test } from 'vitest';
import { copySuiteWithJudge } from './sample.ts';

/** The sample suite, with the labels and calibration that format 1 wrote for it. */
const sample = () => copySuiteWithJudge('calibration-1');

test('a format 1 calibration is still current, and its labels give the same figures again', async () => {
  const repo = await sample();
  const { report } = await repo.report(['check']);
  const said = report.warnings.filter(({ code }) => code === 'calibration').map(({ message }) => message);
  expect(said).toEqual([expect.stringMatching(/^The judge is not trusted: trust takes 10 labelled items, not 1\./)]);

  const recorded = repo.json('evals/calibration.json');
  expect((await repo.cli(['calibrate'])).code).toBe(1);
  const again = repo.json('evals/calibration.json');
  expect(again).toMatchObject({ ...recorded, trusted: false, recorded: expect.any(String) });
});

test.each([
  ['evals/calibration.json', 'check'],
  ['evals/labels.jsonl', 'calibrate'],
])('a newer %s says to upgrade', async (file, command) => {
  const { code, stderr } = await (await sample()).write({ [file]: '{"format": 2}' }).cli([command]);
  expect(code).toBe(2);
  expect(stderr).toContain('upgrade passbar');
});
