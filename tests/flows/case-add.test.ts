import { expect, test } from 'vitest';
import { loadSuite } from '../../src/suite/load.ts';
import { config, oneCase, suiteProject } from '../suite/suites.ts';

const caseIn = async (user, id) => (await loadSuite(user.dir, 'evals')).cases.find((one) => one.id === id);

test('a prompt becomes the first case of a suite, and the printed command baselines it', async () => {
  const user = suiteProject(null);
  const prompt = '订单 #007: {{x}}\n- total?';
  const { stdout } = await user.cli([
    'case',
    'add',
    '--prompt',
    prompt,
    '--contains',
    '007',
    '--check',
    'regex: total',
    '--category',
    'no',
  ]);
  expect(await caseIn(user, '订单-007-x-total')).toMatchObject({
    category: 'no',
    inputs: { prompt },
    checks: [{ contains: '007' }, { regex: 'total' }],
    origin: expect.stringMatching(/^written on \d{4}/),
  });
  const command = /passbar (.*)/.exec(stdout)[1].split(' ');
  expect((await user.cli(command)).code).toBe(0);
  expect(Object.keys(user.json('evals/baseline.json').cases)).toEqual(['订单-007-x-total']);
});

test("a commit's diff becomes a fixture, without the suite's own changes or a key", async () => {
  const user = suiteProject(oneCase, { 'a.test.js': 'test("a");\n' });
  user.commit();
  user.write({ 'a.test.js': '// dummy-key-0123456789\n', 'evals/notes.md': 'the verdict is FAIL' });
  const commit = user.commit('Fix the flaky test');
  const env = { ANTHROPIC_API_KEY: 'dummy-key-0123456789' };
  await user.cli(['case', 'add', '--commit', 'HEAD', '--expected', '{verdict: FAIL}'], { env });
  const added = await caseIn(user, 'fix-the-flaky-test');
  expect(added).toMatchObject({ expected: { verdict: 'FAIL' }, files: ['evals/fixtures/fix-the-flaky-test.diff'] });
  expect(added.origin).toContain(commit.slice(0, 7));
  expect(added.inputs.input_diff).toContain('-test("a");');
  expect(added.inputs.input_diff).not.toMatch(/FAIL|dummy-key/);
});

test('the same diff file twice overwrites nothing, and an id cannot choose the folder', async () => {
  const user = suiteProject(oneCase, { 'change.patch': '-a\r\n+b\r\n', 'evals/fixtures/change.diff': 'mine' });
  for (const id of [[], [], ['../../change']])
    await user.cli(['case', 'add', ...id, '--diff', 'change.patch', '--expected', '007']);
  expect(user.read('evals/fixtures/change.diff')).toBe('mine');
  for (const id of ['change', 'change-2', '../../change']) {
    expect(await caseIn(user, id)).toMatchObject({ expected: '007', inputs: { input_diff: '-a\n+b\n' } });
  }
});

test('a stored attempt that passed wrongly becomes a stricter case, with its answer as a bad sample', async () => {
  const user = suiteProject({
    id: 'refund',
    category: 'tone',
    prompt: 'Refunded, plus a voucher.',
    checks: [{ contains: 'refunded' }],
  });
  await user.cli(['run']);
  await user.cli(['case', 'add', 'no-voucher', '--from', 'refund', '--attempt', '2', '--not-contains', 'voucher']);
  expect(await caseIn(user, 'no-voucher')).toMatchObject({
    category: 'tone',
    checks: [{ contains: 'refunded' }, { not_contains: 'voucher' }],
    samples: { bad: ['Refunded, plus a voucher.'] },
    origin: expect.stringContaining('attempt 2 of refund'),
  });
  expect((await user.cli(['case', 'add', '--from', 'refnd'])).stderr).toContain('Did you mean `refund`?');
});

test('a copy of a case keeps its setup, and both readings of a value', async () => {
  const user = suiteProject(
    `{ id: a, prompt: '{"v": "1.10"}', setup: touch x, expected: { v: 1.10 }, checks: [{ file: x }] }`,
    { 'evals/cases/b.csv': 'id,prompt,expected.v\nb,"{""v"": ""500""}",500\n' },
  );
  await user.cli(['run', '--runs', '1']);
  for (const id of ['a', 'b']) await user.cli(['case', 'add', `${id}2`, '--from', id, '--contains', 'v']);
  expect((await user.cli(['run', '--runs', '1', '--case', 'a2', '--case', 'b2'])).code).toBe(0);
});

test("one agent's work becomes a diff for another to review", async () => {
  const user = suiteProject(
    {
      id: 'fix',
      agent: 'fixer',
      prompt: 'Fix it.',
      workspace: 'repo',
      checks: [{ diff: { not_touches: ['a.test.js'] } }],
    },
    {
      'evals/passbar.yaml': `${config}  fixer: { type: command, command: [rm, a.test.js], cwd: workspace }`,
      'repo/a.test.js': 'test("a");\n',
    },
  );
  const { out } = await user.report(['run', '--runs', '1']);
  await user.cli(['case', 'add', 'review', '--from', 'fix', '--report', out, '--agent', 'echo', '--contains', 'FAIL']);
  expect((await caseIn(user, 'review')).inputs).toEqual({ input_diff: expect.stringContaining('-test("a");') });
});

test.each([
  [['--contains', 'x'], 'Give --from, --trace, --diff, --commit or --prompt'],
  [['--diff', 'a.diff'], 'Add --expected'],
  [['--diff', 'a.diff', '--must-mention', 'x'], 'no `judge`'],
  [['a', '--prompt', 'hi', '--contains', 'x'], 'evals/cases/a.json:1: The id "a" is taken'],
  [['--commit', 'nowhere', '--contains', 'x'], 'is not a commit'],
  [['--from', 'a'], 'Run `passbar run` first'],
  [['--prompt', 'hi', '--attempt', '2', '--contains', 'x'], 'only with --from'],
])('case add %j writes nothing', async (flags, message) => {
  const user = suiteProject(oneCase, { 'a.diff': '-a\n' });
  user.commit();
  expect(await user.cli(['case', 'add', ...flags])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(message),
  });
  expect(user.git('status', '--porcelain')).toBe('');
});
