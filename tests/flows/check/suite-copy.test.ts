import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { withSuiteCopy } from '../../../src/flows/baseline/suite-copy.ts';
import { openBase } from '../../../src/project/revision.ts';
import { getPolicy } from '../../../src/suite/fingerprints.ts';
import { loadSuite } from '../../../src/suite/load.ts';
import { toy } from '../../support/toy.ts';

const verify = (files) => ({ verify: { module: 'evals/verify.mjs', files } });
const judge = (harness) => ({ judge: { type: 'module', module: 'judge/main.mjs', harness } });
const files = {
  'unread.md': 'No suite reads this.',
  'data/one.txt': '1',
  'data/two.txt': '2',
  'data/inner/three.txt': '3',
  'evals/verify.mjs': 'export default () => true;',
  'judge/main.mjs': "import './rules.mjs';",
  'judge/rules.mjs': '',
};

const summarize = (suite) => [getPolicy(suite), suite.cases.map(({ fingerprint }) => fingerprint)];

/** Commits a suite, makes a change, and reads the commit's suite from a small copy. */
async function readBack(testCase, config, change, prepare = (_repo) => {}) {
  const repo = toy({ cases: ['a', { id: 'b', ...testCase }], config, files });
  prepare(repo);
  repo.commit();
  const wanted = summarize(await loadSuite(repo.path('.'), 'evals'));
  change(repo);
  const [base, head] = [await openBase(repo.path('.'), 'HEAD'), await loadSuite(repo.path('.'), 'evals')];
  const found = await withSuiteCopy(base, head, async (suite) => ({ summary: summarize(suite), ...suite.project }));
  return { wanted, found };
}

test.each([
  ['a case', verify('data/*.txt'), {}, (repo) => repo.setCase('a', { expected: 'fine' })],
  ['the config', {}, judge(['data/**']), (repo) => repo.configure({ runs: 5 })],
  ['a fixture', { workspace: 'data' }, {}, (repo) => repo.write({ 'data/one.txt': null, 'data/new.txt': '4' })],
])("after a change to %s, a few files give the base's suite", async (_, testCase, config, change) => {
  const { wanted, found } = await readBack(testCase, config, change);
  expect(found.summary).toEqual(wanted);
  expect(found.paths).not.toContain('unread.md');
});

test.each([
  ['a file', { prompt: { file: 'data/one.txt' } }, {}, (repo) => repo.setCase('b')],
  ['more of a folder', { workspace: 'data' }, {}, (repo) => repo.setCase('b', { workspace: 'data/inner' })],
  ['a wider glob', verify('data/*.txt'), {}, (repo) => repo.setCase('b', verify('data/one.*'))],
  ["a judge's wider glob", {}, judge(['data/**']), (repo) => repo.configure(judge(['data/inner/**']))],
  ["a judge's import", {}, judge(), (repo) => repo.write({ 'judge/main.mjs': '' })],
  ['other code for a verifier', verify(), {}, (repo) => repo.write({ 'evals/verify.mjs': 'export default () => 1;' })],
])('a few files are not trusted when only the base reads %s', async (_, testCase, config, change) => {
  expect((await readBack(testCase, config, change)).found).toBeUndefined();
});

test("a few files are not trusted when they lack a link's target", async () => {
  const link = (repo) => symlinkSync('../one.txt', repo.path('data/inner/link.txt'));
  const { found } = await readBack(
    { workspace: 'data/inner' },
    {},
    (repo) => repo.setCase('a', { expected: 'fine' }),
    link,
  );
  expect(found).toBeUndefined();
});
