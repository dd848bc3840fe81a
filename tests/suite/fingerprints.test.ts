import { expect, test } from 'vitest';
import { loadSuite } from '../../src/suite/load.ts';
import { judged, load, suiteProject } from './suites.ts';

const base = {
  id: 'a',
  prompt: 'Fix it.',
  input_diff: 'evals/fixtures/a.diff',
  workspace: 'evals/fixtures/repo',
  expected: { verdict: 'FAIL', risk: 'high' },
  checks: [{ contains: 'x' }, { json_schema: 'evals/schema.json' }],
  verify: 'evals/verify.ts',
  rubric: 'evals/rubric.yaml',
  must_mention: ['x'],
  judge_reads: 'diff',
};

const files = {
  'evals/passbar.yaml': judged,
  'evals/fixtures/a.diff': '-a\n+b\n',
  'evals/fixtures/repo/a.js': 'one\ntwo\n',
  'evals/fixtures/repo/logo.png': Buffer.from('\0\n'),
  'evals/schema.json': '{\n"type": "object"\n}',
  'evals/verify.ts': "import rule from './rule.js';\nimport '../src/app.ts';\nexport default rule;\n",
  'evals/rule.ts': 'export default () => ({ pass: false });\n',
  'evals/rubric.yaml': 'version: 1\nquestions:\n  a: Right?\n  b: Short?\n',
  'src/app.ts': '',
};

const fingerprint = async (change = {}, changedFiles = {}) =>
  (await load({ ...base, ...change }, { ...files, ...changedFiles })).cases[0].fingerprint;

const savedOnWindows = Object.fromEntries(
  Object.entries(files).map(([file, text]) => [
    file,
    typeof text === 'string' ? `\uFEFF${text.replaceAll('\n', '\r\n')}` : text,
  ]),
);

test.each([
  ['a CRLF checkout', {}, savedOnWindows],
  ['key order', { expected: { risk: 'high', verdict: 'FAIL' } }],
  ['descriptive keys', { description: 'd', difficulty: 'hard', origin: 'o', tags: ['t'], why: 'w', $schema: 's' }],
  ['a remark on a check', { checks: [{ contains: 'x', why: 'w' }, base.checks[1]] }],
  ['what selects the case', { id: 'b', category: 'c', smoke: true, covers: ['src/**'], samples: { good: 'x' } }],
  ['a synonym', { judge_reads: 'actions', must_mention: 'x' }],
  ['a moved fixture', { input_diff: 'b.diff' }, { 'b.diff': '-a\n+b\n' }],
  [
    "a rubric's layout",
    {},
    { 'evals/rubric.yaml': 'description: d\nquestions: [Short?, Right?]\nversion: "1"\nbar: 80%' },
  ],
  ['project code that the verifier imports', {}, { 'src/app.ts': 'changed' }],
])('a fingerprint ignores %s', async (_, change, changedFiles = {}) => {
  expect(await fingerprint(change, changedFiles)).toBe(await fingerprint());
});

test.each([
  ['the prompt', { prompt: 'Fix it!' }],
  ['the expected value', { expected: { verdict: 'FAIL' } }],
  ['a check', { checks: [base.checks[1]] }],
  ['a statement', { must_mention: [], unacceptable: ['x'] }],
  ['what the judge reads', { judge_reads: 'trace' }],
  ['a fixture', {}, { 'evals/fixtures/a.diff': '-a\n+c\n' }],
  ['a new file in the workspace', {}, { 'evals/fixtures/repo/.hidden': '' }],
  ['the bytes of a binary file', {}, { 'evals/fixtures/repo/logo.png': Buffer.from('\0\r\n') }],
  ['a schema file', {}, { 'evals/schema.json': { type: 'array' } }],
  ['the verifier', {}, { 'evals/verify.ts': 'export default () => ({ pass: true });' }],
  ['what the verifier imports from the suite', {}, { 'evals/rule.ts': 'export default () => ({ pass: true });' }],
  ["the rubric's bar", {}, { 'evals/rubric.yaml': `${files['evals/rubric.yaml']}bar: 50%` }],
  ["the rubric's anchors", {}, { 'evals/rubric.yaml': `${files['evals/rubric.yaml']}examples: [{ answer: x }]` }],
])('a fingerprint covers %s', async (_, change, changedFiles = {}) => {
  expect(await fingerprint(change, changedFiles)).not.toBe(await fingerprint());
});

test('a file that git ignores does not change the fingerprint of a workspace', async () => {
  const user = suiteProject(base, { ...files, '.gitignore': '*.pyc\n' });
  user.commit();
  user.write({ 'evals/fixtures/repo/a.pyc': 'cache' });
  expect((await loadSuite(user.dir, 'evals')).cases[0].fingerprint).toBe(await fingerprint());
});
