import { expect, test } from 'vitest';
import { verdict } from '../../grading/grading.ts';
import { judgedProject } from '../calibration/judged-project.ts';

test('a judge that turns lenient is an alert although no case fell, and one that cannot answer is not measured', async () => {
  const { repo, api, judge, calibrate, truth } = await judgedProject();
  await calibrate(['label'], truth.join('\n'));
  await calibrate();
  await repo.cli(['baseline', '--note', 'First.', '--runs', '3'], { env: api.env });
  const night = async () => {
    const { code, report } = await repo.report(['drift'], { env: api.env });
    return [code, report.reasons.map((reason) => reason.code)];
  };
  expect(await night()).toEqual([0, []]);

  judge.reply = () => verdict('yes', 'yes');
  expect(await night()).toEqual([1, ['judge_drift']]);
  judge.reply = () => 'Fine by me.';
  expect(await night()).toEqual([3, expect.arrayContaining(['judge_not_checked'])]);
});
