import { expect, test } from 'vitest';
import { createSession } from '../../../src/core/session.ts';
import { rejudge } from '../../../src/flows/calibration/calibrate.ts';
import { checkCalibration } from '../../../src/flows/calibration/status.ts';
import { loadSuite } from '../../../src/suite/load.ts';
import { verdict } from '../../grading/grading.ts';
import { config, judgedProject, rubric } from './judged-project.ts';

async function calibrated() {
  const setup = await judgedProject();
  await setup.calibrate(['label'], setup.truth.join('\n'));
  expect(await setup.calibrate()).toMatchObject({ code: 0, stdout: expect.stringContaining('The judge is trusted.') });
  return setup;
}

const statusOf = async (repo) => checkCalibration(await loadSuite(repo.dir, 'evals'), false);
const saying = (text) => [expect.objectContaining({ code: 'calibration', message: expect.stringContaining(text) })];

test('a changed rubric expires the calibration and fails a check that requires it, until the labels are judged again', async () => {
  const { repo, api, calibrate } = await calibrated();
  expect(repo.json('evals/calibration.json')).toMatchObject({ format: 1, trusted: true, agreement: 1, kappa: 1 });
  repo.write({ ...config({ calibration: 'required' }), ...rubric('Does it give the amount?'), '.passbar': null });
  await repo.cli(['baseline', '--note', 'First.'], { env: api.env });

  const { code, report } = await repo.report(['check'], { env: api.env });
  expect(report.reasons).toEqual(saying('expired: the rubric evals/rubrics/note.yaml changed'));
  expect(code).toBe(1);
  expect((await calibrate()).code).toBe(0);
  expect(api.requests.at(-1).prompt).toContain('Does it give the amount?');
  expect((await repo.cli(['check'], { env: api.env })).code).toBe(0);
});

test('what a check is told of another judge, a new rubric, a script and no calibration', async () => {
  const { repo } = await calibrated();
  const recorded = repo.json('evals/calibration.json');
  expect(await statusOf(repo)).toEqual({ reasons: [], warnings: [] });

  repo.write(config({ judge: { type: 'anthropic', model: 'claude-haiku-5-5' } }));
  expect(await statusOf(repo)).toEqual({ reasons: [], warnings: saying('to anthropic claude-haiku-5-5') });
  repo.write({
    ...config(),
    'evals/rubrics/new.yaml': { version: 1, questions: ['Is it new?'] },
    'evals/cases/new.json': { id: 'new', prompt: 'Go.', rubric: 'evals/rubrics/new.yaml' },
  });
  expect((await statusOf(repo)).warnings).toEqual(saying('evals/rubrics/new.yaml'));
  const [first, ...rest] = repo.json('evals/cases/all.json');
  repo.write({ 'evals/cases/all.json': [{ ...first, must_mention: 'the amount' }, ...rest] });
  expect((await statusOf(repo)).warnings).toEqual(saying('expired: what the judge is asked about tone-1 changed'));
  repo.write({ 'evals/calibration.json': { ...recorded, scripted: true } });
  expect((await statusOf(repo)).warnings).toEqual(saying('scripted judge'));
  repo.write({ 'evals/calibration.json': null });
  expect(await statusOf(repo)).toEqual({ reasons: [], warnings: [] });
  repo.write(config({ calibration: 'required' }));
  expect((await statusOf(repo)).reasons).toEqual(saying('has no calibration'));
});

test('a judge that turns lenient has drifted, and is no longer trusted', async () => {
  const { repo, api, judge, calibrate } = await calibrated();
  const session = createSession({
    root: repo.dir,
    evals: 'evals',
    scripted: false,
    env: api.env,
    signal: new AbortController().signal,
    log: { note() {}, progress() {} },
  });
  const tonight = async () => rejudge(session, await loadSuite(repo.dir, 'evals'));
  expect(await tonight()).toMatchObject({ drifted: false, items: 10, changed: 0 });

  judge.reply = () => verdict('yes', 'yes');
  expect(await tonight()).toMatchObject({ drifted: true, before: 1, agreement: 8 / 10, changed: 2 });
  const { code, stdout } = await calibrate();
  expect(stdout).toMatch(/false pass {2}item-\w+ \(tone\)\n.*RUDE.*\n {2}The judge: Reason 1\./);
  expect(code).toBe(1);
  expect((await statusOf(repo)).warnings).toEqual(saying('not trusted: agreement is 80%'));

  judge.reply = () => 'Fine by me.';
  expect(await tonight()).toMatchObject({ drifted: false, items: 0, errors: 10, agreement: null });
});

test('with an unreadable verdict or no key, nothing is written', async () => {
  const { repo, judge, calibrate } = await calibrated();
  const recorded = repo.read('evals/calibration.json');
  judge.reply = (prompt) => (prompt.includes('RUDE') ? 'Hard to say.' : verdict('yes', 'yes'));
  expect(await calibrate()).toMatchObject({ code: 3, stdout: expect.stringContaining('contains no verdict') });
  expect(await repo.cli(['calibrate'])).toMatchObject({
    code: 3,
    stdout: expect.stringContaining('ANTHROPIC_API_KEY'),
  });
  expect(repo.read('evals/calibration.json')).toBe(recorded);
});
