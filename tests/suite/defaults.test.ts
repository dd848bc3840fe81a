import { expect, test } from 'vitest';
import { listQuestions } from '../../src/grading/judge/prompt.ts';
import { openHoldouts } from '../../src/suite/holdouts/open.ts';
import { loadSuite } from '../../src/suite/load.ts';
import { codes, toy } from '../support/toy.ts';
import { config, contentOf, judged, load, problemsOf, suiteProject } from './suites.ts';

test('a case with defaults is the case with them written in', async () => {
  const agents = `${config}  other: { type: command, command: [cat], prompt: '{{a}} {{b}}' }\n`;
  const shared = await load(
    `defaults: { category: file, inputs: { a: one, b: two }, checks: [{ contains: 007 }, { tool_called: get }] }
cases:
  - { id: a, category: own, inputs: { b: three }, tags: [y], checks: [{ tool_called: get }] }
  - { id: b, category: null }`,
    {
      'evals/passbar.yaml': `${agents}defaults: { agent: other, category: config, tags: x, checks: [{ latency: 5 }] }`,
    },
  );
  const common = { agent: 'other', checks: [{ latency: 5 }, { contains: '007' }, { tool_called: 'get' }] };
  const written = await load(
    [
      { ...common, id: 'a', category: 'own', inputs: { a: 'one', b: 'three' }, tags: ['x', 'y'] },
      { ...common, id: 'b', category: 'file', inputs: { a: 'one', b: 'two' }, tags: ['x'] },
    ],
    { 'evals/passbar.yaml': agents },
  );
  expect(contentOf(shared)).toEqual(contentOf(written));
  expect(shared.cases.map(({ source }) => source.line)).toEqual([3, 4]);
});

test('a mistake in the defaults is reported once, where it was written', async () => {
  const files = { 'evals/passbar.yaml': `${config}defaults:\n  checks:\n    - regex: (\n  smok: true\n` };
  expect(await problemsOf('- { id: a, prompt: a }\n- { id: b, prompt: b }', files)).toEqual([
    expect.stringMatching(/^evals\/passbar.yaml:5: .*Invalid regular/),
    expect.stringMatching(/^evals\/passbar.yaml:6: Unknown key `smok`/),
  ]);
});

test.each([
  ['defaults: { id: a }\ncases: [{ id: b, prompt: b, expected: b }]', 'cannot have a default'],
  ['defaults: { smoke: true }\n---\n{ id: b, prompt: b, expected: b }', 'has no `cases` beside it'],
  ['{ id: a, prompt: a, checks: [{ latency: 5000 }] }', 'could never fail'],
])('%j is refused', async (cases, message) => {
  expect(await problemsOf(cases)).toEqual([expect.stringContaining(message)]);
});

test('a default check guards every case, and removing it needs an approval', async () => {
  const defaults = { checks: [{ not_regex: '^no' }] };
  const cases = [{ id: 'a', expected: null, checks: [{ contains_any: ['ok', 'no'] }] }];
  const repo = await toy({ cases, config: { defaults } }).branch();
  repo.plan({ a: 'wrong' });
  expect(codes((await repo.check()).report)).toContain('flip a');
  repo.configure({ defaults: undefined });
  expect(codes((await repo.check()).report).join()).toMatch(/weakening/);
});

test('a rubric is a file, one statement or a list of them', async () => {
  const files = { 'evals/passbar.yaml': judged, 'my rubric': 'version: 1\nquestions: [Is it short?]' };
  const rubrics = [
    'my rubric',
    'It names package.json',
    '语气礼貌/简洁',
    ['polite', 'Is it short?'],
    'x '.repeat(3000),
  ];
  const { cases } = await load(
    rubrics.map((rubric, id) => ({ id, prompt: 'hi', rubric })),
    files,
  );
  expect(cases.slice(0, 4).map((one) => listQuestions(one).map(({ criterion }) => criterion))).toEqual([
    ['Is it short?'],
    ['rubric: It names package.json'],
    ['rubric: 语气礼貌/简洁'],
    ['rubric: polite', 'rubric: Is it short?'],
  ]);
  expect(new Set(cases.map(({ fingerprint }) => fingerprint)).size).toBe(5);
  for (const rubric of ['rubrics/tone.yaml', 'evals/my tone.yaml', 'tone']) {
    expect(await problemsOf({ id: 'a', prompt: 'hi', rubric }, files)).toEqual([expect.stringContaining(rubric)]);
  }
});

test('a number that is also in the prompt gets a warning, unless it must be final', async () => {
  const prompt = 'Janet has 18 eggs.';
  const { warnings } = await load([
    { id: 'a', prompt, checks: [{ number: 18 }] },
    { id: 'b', prompt, expected: 18, checks: [{ number: { value: 18, final: true } }, { number: 9 }] },
  ]);
  expect(warnings).toMatchObject([{ message: expect.stringContaining('the number 18 is also in') }]);
});

test('a sealed hold-out keeps its defaults, its inline rubric and both readings of a cell', async () => {
  const repo = suiteProject(undefined, {
    'evals/passbar.yaml': `${judged}defaults: { rubric: [It is polite] }`,
    'evals/holdouts/a.csv': 'id,prompt,tool_called.name,tool_called.Arguments.amount\nsecret,hi,pay,500',
  });
  const key = /AGE-SECRET-KEY-\S+/.exec((await repo.cli(['holdout', 'keygen'])).stdout)[0];
  expect((await repo.cli(['holdout', 'seal'])).code).toBe(0);
  repo.write({ 'evals/passbar.yaml': judged });
  const { cases, close } = await openHoldouts(await loadSuite(repo.dir, 'evals'), key);
  await close();
  expect(cases).toMatchObject([
    { statements: ['It is polite'], checks: [{ tool_called: { arguments: { amount: { readings: ['500', 500] } } } }] },
  ]);
});
