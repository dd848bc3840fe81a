import { expect, test } from 'vitest';
import { loadSuite } from '../../../src/suite/load.ts';
import { codes, ids, toy } from '../../support/toy.ts';

const config = { baseline_runs: 3, confirm: 0 };

const verify = { module: 'evals/verify.mjs', with: { file: 'evals/gold/a.txt' }, files: 'evals/gold' };

const files = {
  'evals/verify.mjs': `import { readFileSync } from 'node:fs'; import { same } from '../lib/same.mjs';
    export default ({ answer, with: { file } }) => ({ pass: same(answer, readFileSync(file, 'utf8')) });`,
  'evals/gold/a.txt': 'ok',
  'lib/same.mjs': 'export const same = (a, b) => a === b;',
};

const verified = (written = verify, more = {}) =>
  toy({ config, cases: [{ id: 'a', expected: undefined, verify: written }, 'b'], files: { ...files, ...more } });

test('data that a verifier reads is part of its case, and project code that it imports runs the case', async () => {
  const repo = await verified().branch();
  repo.write({ 'lib/same.mjs': 'export const same = () => false;' });
  const { report } = await repo.check(['--reuse']);
  expect([report.verdict, ids(report), report.reused]).toEqual(['fail', ['a'], 0]);

  repo.git('checkout', '.');
  repo.plan({ a: 'wrong' }).write({ 'evals/gold/a.txt': 'no' });
  expect(codes((await repo.check()).report)).toContain('weakening a');
});

test('`with` and `files` enter the fingerprint only when they are set', async () => {
  const { module } = verify;
  const forms = [module, { module }, { module, with: 1 }, { module, with: 2 }, { module, files: ['evals/gold/*.txt'] }];
  const suites = await Promise.all(forms.map((form) => loadSuite(verified(form).dir, 'evals')));
  const fingerprints = suites.map(({ cases }) => cases[0].fingerprint);
  expect(fingerprints.map((each) => fingerprints.indexOf(each))).toEqual([0, 0, 2, 3, 4]);
});

test.each([
  ['evals/v.rb', /a\.json:\d+: The verifier "evals\/v\.rb" is not a JavaScript, TypeScript or Python module/],
  [{ ...verify, files: 'evals/gold/b.txt' }, /"evals\/gold\/b\.txt" does not exist/],
  [{ ...verify, files: 'evals/gold/*.json' }, /does not name files/],
  [{ ...verify, files: '../a.txt' }, /leads outside the project/],
  [{ module: verify.module, file: 'a' }, /Did you mean `files`/],
])('`verify: %j` is refused', async (written, message) => {
  await expect(loadSuite(verified(written, { 'evals/v.rb': '' }).dir, 'evals')).rejects.toThrow(message);
});

test('a sealed hold-out keeps its `with`, and finds its data in the project', async () => {
  const secret = {
    id: 'secret',
    prompt: 'Say ok.',
    verify: { ...verify, with: { file: 'evals/fixtures/s.txt' }, files: 'evals/fixtures/s.txt' },
  };
  const repo = verified(verify, { 'evals/holdouts/s.json': secret, 'evals/fixtures/s.txt': 'ok' });
  const key = /AGE-SECRET-KEY-\w+-?\w+/.exec((await repo.succeed(['holdout', 'keygen'])).stdout)[0];
  await repo.succeed(['holdout', 'seal']);
  await repo.cli(['baseline'], { env: { PASSBAR_HOLDOUT_KEY: key } });
  expect(Object.values(repo.baseline().holdouts)).toEqual([{ passes: 3, runs: 3, errors: 0 }]);
});

const aliased = {
  'package.json': { imports: { '#rule': './evals/rule.mjs' } },
  'evals/rule.mjs': "export default (text) => text.includes('ok');",
  'evals/lenient.mjs': 'export default () => true;',
  'evals/verify.mjs': "import rule from '#rule'; export default ({ answer }) => ({ pass: rule(answer) });",
};

test('a file that a verifier imports through an alias is in no fingerprint, and still needs an approval', async () => {
  const repo = await verified(verify.module, aliased).branch();
  repo.plan({ a: 'wrong' }).write({ 'package.json': { imports: { '#rule': './evals/lenient.mjs' } } });
  expect(codes((await repo.check()).report)).toEqual(['weakening evals/rule.mjs']);

  repo.git('checkout', '.');
  repo.write({ 'evals/rule.mjs': aliased['evals/lenient.mjs'] });
  const { report } = await repo.check();
  expect([ids(report), codes(report)]).toEqual([['a'], ['weakening evals/rule.mjs']]);
  const { fingerprint } = repo.baseline().cases.a;
  await repo.succeed(['baseline', '--new', '--base', 'main', '--note', 'On purpose.']);
  expect([(await repo.check()).code, repo.baseline().cases.a.fingerprint]).toEqual([0, fingerprint]);
});

test('so does a file that a judge imports through an alias', async () => {
  const judge = `import rule from '#rule';
    export default () => ({ output: { answers: [{ evidence: '', answer: rule('ok') ? 'yes' : 'no' }] } });`;
  const repo = await toy({
    config: { ...config, judge: { type: 'module', module: 'judge.mjs' } },
    cases: [{ id: 'a', must_mention: 'ok' }, 'b'],
    files: { ...aliased, 'judge.mjs': judge },
  }).branch();
  repo.write({ 'evals/rule.mjs': aliased['evals/lenient.mjs'] });
  const { report } = await repo.check();
  expect([ids(report), codes(report)]).toEqual([['a'], ['weakening evals/rule.mjs']]);
});
