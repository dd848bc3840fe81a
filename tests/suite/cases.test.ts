import { symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { buildPrompt } from '../../src/suite/cases/prompt.ts';
import { loadSuite } from '../../src/suite/load.ts';
import { project } from '../support/project.ts';
import { config, judged, load, oneCase, problemsOf, refusal, suiteProject } from './suites.ts';

test('every problem in every file is reported at once, each on its line', async () => {
  const problems = await problemsOf(null, {
    'evals/passbar.yaml': `${config}run: 3\n`,
    'evals/cases/a.yaml':
      '- id: a\n  prompt: hi\n  check:\n    - contains: hi\n- id: b\n  agent: ecko\n  prompt: hi\n  checks:\n    - number: lots\n    - regex: "("\n',
    'evals/cases/b.json': '[\n  {"id": "c",\n   "prompt": "hi"\n   "expected": 1}\n]',
    'evals/cases/deep/er/c.jsonl': '{"id":"a","prompt":"x","expected":1}\n\n{"id":\n{"id":"d"}\n',
    'evals/cases/d.json': '{\n  "id": "b",\n  "input_diff": "gone.diff",\n  "expected": 1\n}',
  });
  expect(problems.toSorted()).toEqual(
    [
      /^evals\/cases\/a.yaml:10: `checks\[1\]`: .*regular expression/,
      /^evals\/cases\/a.yaml:3: Unknown key `check`.\n.*Did you mean `checks`/,
      /^evals\/cases\/a.yaml:6: Unknown agent "ecko".\n.*Did you mean `echo`/,
      /^evals\/cases\/a.yaml:9: `checks\[0\].number` is "lots", but must be a number/,
      /^evals\/cases\/b.json:4: This is not valid JSON/,
      /^evals\/cases\/d.json:1: Duplicate id "b": it is also used at evals\/cases\/a.yaml:5/,
      /^evals\/cases\/d.json:3: The file "gone.diff" does not exist/,
      /^evals\/cases\/deep\/er\/c.jsonl:3: This is not valid JSON/,
      /^evals\/passbar.yaml:3: Unknown key `run`.\n.*Did you mean `runs`/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
});

test.each([
  [{ expected: undefined }, /nothing to grade it by/],
  [{ expected: null, checks: [], must_mention: [] }, /nothing to grade it by/],
  [{ expected: {} }, /checks nothing/],
  [{ id: undefined }, /has no `id`/],
  [{ case_id: 'b' }, /same key/],
  [{ prompt: undefined }, /asks the agent nothing/],
  [{ prompt: '  ' }, /asks the agent nothing/],
  [{ agent: 'constructor' }, /Unknown agent/],
  [{ must_mention: ['x'] }, /no `judge`.*`contains`/s],
  [{ unacceptable: 'x' }, /no `judge`.*`not_contains`/s],
  [{ contains: 'x' }, /Unknown key `contains`.*under `checks`/s],
  [{ checks: [{}] }, /names no check/],
  [{ checks: [{ contains: null }] }, /`checks\[0\].contains` is empty/],
  [{ checks: [{ contain: 'x' }] }, /Did you mean `contains`/],
  [{ checks: [{ tool_calls: { mx: 3 } }] }, /Unknown key `mx` in `checks\[0\].tool_calls`.*`max`/s],
  [{ checks: [{ tool_calls: 'few' }] }, /must be a whole number or keys/],
  [{ checks: [{ json_schema: { type: 'objekt' } }] }, /json_schema/],
  [{ checks: [{ json_schema: 'gone.json' }] }, /"gone.json" does not exist/],
  [{ workspace: 'evals/passbar.yaml' }, /is not a folder/],
  [{ verify: 'evals' }, /is not a file/],
  [{ prompt: {} }, /either `file` or `text`/],
])('a case with %j is refused', async (change, message) => {
  expect(await problemsOf({ ...oneCase, ...change })).toEqual([expect.stringMatching(message)]);
});

test('a suite with no cases is refused', async () => {
  for (const cases of [null, [], '# none yet\n'])
    expect((await problemsOf(cases))[0]).toContain('no cases in evals/cases/');
});

test('with two agents, a case must name one', async () => {
  const problems = await problemsOf(oneCase, { 'evals/passbar.yaml': `${config}  other: { type: opencode }` });
  expect(problems).toEqual([expect.stringContaining('one of: echo, other')]);
});

describe('prompts', () => {
  const templated = (prompt) => ({
    'evals/passbar.yaml': { agents: { a: { type: 'command', command: ['cat'], prompt } } },
  });
  const sent = ({ config, cases: [first] }) => buildPrompt(config.agents[first.agent], first);

  test("a case's text is never a template", async () => {
    const text = "{{x}} {{prompt}} {# $& $1 $' {% if %}";
    const suite = await load(
      { ...oneCase, prompt: text, inputs: { x: '{{prompt}}' } },
      templated('<{{ prompt }}|{{x}}> {"a":{"b":1}}'),
    );
    expect(sent(suite)).toBe(`<${text}|{{prompt}}> {"a":{"b":1}}`);
  });

  test('with no template, the prompt and the diff are sent one after the other', async () => {
    expect(sent(await load({ ...oneCase, input_diff: 'a b.diff' }, { 'a b.diff': '-x\r\n+y\r\n' }))).toBe(
      'hi\n\n-x\n+y\n',
    );
    expect(sent(await load({ ...oneCase, input_diff: '-x\n+y\n' }))).toBe('hi\n\n-x\n+y\n');
  });

  test('a placeholder that the case cannot fill is an error, and an input that is never sent a warning', async () => {
    expect(await problemsOf(oneCase, templated('{{prompt}} {{constructor}}'))).toEqual([
      expect.stringContaining('Add `inputs.constructor`'),
    ]);
    expect((await load(oneCase, templated('Go.'))).warnings).toMatchObject([
      { message: expect.stringContaining('never sent') },
    ]);
  });

  test("a plain input is a file only under the suite's folder", async () => {
    const inputs = {
      a: './evals/fixtures/a.md',
      b: 'src/b.ts',
      c: { file: 'src/b.ts' },
      d: { text: 'evals/fixtures/a.md' },
    };
    const files = { ...templated('{{prompt}} {{a}} {{b}} {{c}} {{d}}'), 'evals/fixtures/a.md': 'A', 'src/b.ts': 'B' };
    const suite = await load({ ...oneCase, inputs }, files);
    expect(sent(suite)).toBe('hi A src/b.ts B evals/fixtures/a.md');
    expect(suite.warnings).toMatchObject([{ fix: expect.stringContaining('{ file: src/b.ts }') }]);
    expect(await problemsOf({ ...oneCase, inputs: { ...inputs, a: 'evals/fixtures/b.md' } }, files)).toEqual([
      expect.stringContaining('does not exist'),
    ]);
  });
});

describe('rubrics', () => {
  const files = (rubric) => ({ 'evals/passbar.yaml': judged, 'r.yaml': rubric });
  const cases = ['a', 'b'].map((id) => ({ id, prompt: 'hi', rubric: 'r.yaml' }));

  test('examples name the questions that they miss', async () => {
    const suite = await load(
      cases,
      files(
        'version: 1.10\nquestions:\n  sum: Sum?\n  tone: Polite?\nexamples:\n  - answer: a\n  - { answer: b, misses: [tone], why: Rude. }\n  - { answer: c, misses: [1] }',
      ),
    );
    expect(suite.cases[0].rubric).toMatchObject({
      version: '1.10',
      bar: 0.8,
      questions: ['Sum?', 'Polite?'],
      examples: [{ answers: [true, true] }, { answers: [true, false], why: 'Rude.' }, { answers: [false, true] }],
    });
  });

  test('a fault is reported once, in the rubric, however many cases share it', async () => {
    expect(
      await problemsOf(
        cases,
        files('version: 1\nquestions: { tone: Polite? }\nexamples:\n  - { answer: b, misses: [tne] }'),
      ),
    ).toEqual([expect.stringMatching(/^r.yaml:4: .*Did you mean `tone`/s)]);
  });
});

describe('a path that leaves the project is refused', () => {
  test.each(['../secret', '/etc/hostname', 'evals/../../secret', '..\\secret'])('%s', async (input_diff) => {
    expect(await problemsOf({ ...oneCase, input_diff })).toEqual([expect.stringContaining('outside the project')]);
  });

  test.each([
    ['a fixture', 'link', 'secret', { input_diff: 'link' }],
    ['a folder on the way', 'link', '', { input_diff: 'link/secret' }],
    ['a link to nothing yet', 'link', 'absent', { input_diff: 'link' }],
    ['a file in a workspace', 'repo/link', 'secret', { workspace: 'repo' }],
    ['a case file', 'evals/cases/link.yaml', 'secret', {}],
  ])('through a symlink: %s', async (_, link, target, change) => {
    const user = suiteProject({ ...oneCase, ...change }, { 'repo/a': '' });
    symlinkSync(project({ secret: 'private' }).path(target), user.path(link));
    expect(await refusal(loadSuite(user.dir, 'evals'))).toEqual([expect.stringContaining('outside the project')]);
  });

  test('and so is an absolute path into it', async () => {
    const user = suiteProject(null, { 'a.diff': '' });
    user.write({ 'evals/cases/a.json': { ...oneCase, input_diff: user.path('a.diff') } });
    expect(await refusal(loadSuite(user.dir, 'evals'))).toEqual([expect.stringContaining('Write a.diff.')]);
  });

  test('but not a symlink that stays inside, or a name that starts with two dots', async () => {
    const user = suiteProject({ ...oneCase, input_diff: 'link' }, { '..real': 'text' });
    symlinkSync('..real', user.path('link'));
    expect((await loadSuite(user.dir, 'evals')).cases[0].inputs.input_diff).toBe('text');
  });
});
