import { expect, test } from 'vitest';
import { httpServer } from '../support/http-server.ts';
import { toy } from '../support/toy.ts';

test('a baseline holds its totals, policy and one sorted entry for each case', async () => {
  const repo = toy({ cases: ['b', { id: 'a', category: 'tone' }, 'c'], plan: { b: [1], c: 'wrong' } });
  await repo.succeed(['baseline']);
  expect(repo.baseline()).toMatchObject({
    format: 2,
    scripted: false,
    overall: '2/3',
    by_category: { basic: '1/2', tone: '1/1' },
    models: { toy: ['claude-sonnet-5-6'] },
    per_attempt: { tokens: 1100, usd: 0.003 },
    policy: { agents: { toy: { type: 'module', harness: ['agent/**'] } } },
    approvals: [],
  });
  const cases = Object.entries(repo.baseline().cases);
  expect(cases.map(([id, { passes, checks }]) => [id, passes, Object.values(checks)])).toEqual([
    ['a', 12, expect.arrayContaining(['12/12'])],
    ['b', 11, expect.arrayContaining(['11/12'])],
    ['c', 0, expect.arrayContaining(['0/12'])],
  ]);
  expect((await repo.cli(['run'])).stderr).toMatch(/9 attempts of 3 cases\. Estimate: .*\$0\.027/);
});

test('a first baseline under its bars needs a note, and no names', async () => {
  const repo = toy({ plan: { a: 'wrong' }, config: { bars: { overall: '90%' } } });
  expect((await repo.cli(['baseline', '--note', '  '])).code).toBe(1);
  expect(repo.has('evals/baseline.json')).toBe(false);
  await repo.succeed(['baseline', '--note', 'A known gap.']);
});

test('a refused measurement is kept, and the command that is printed records it with no model call', async () => {
  const repo = await toy().branch();
  repo.plan({ a: [1, 2, 3, 4, 5] });
  const refused = await repo.cli(['baseline']);
  expect(refused.code).toBe(1);
  const [, from] = /--from (\S+)/.exec(refused.stderr);
  repo.calls();
  repo.git('config', 'user.name', 'maintainer');
  await repo.succeed(['baseline', '--from', from, '--accept', 'a', '--note', 'Cheaper model.']);
  expect(repo.calls()).toEqual([]);
  expect(repo.approvals()).toMatchObject([
    {
      by: 'maintainer',
      note: 'Cheaper model.',
      accepted: [{ kind: 'lower_rate', subject: 'a', before: '12/12', after: '7/12' }],
    },
  ]);

  repo.setCase('a', { prompt: 'Another question.' });
  const outdated = await repo.cli(['baseline', '--from', from, '--note', 'Again.']);
  expect(outdated.code).toBe(2);
  expect(outdated.stderr).toContain('Case a has changed');
});

test('an incomplete measurement is never recorded, from a report either', async () => {
  const repo = toy({ plan: { a: 'crash', b: 'crash' } });
  const { code, out } = await repo.report(['baseline', '--note', 'Anyway.']);
  expect(code).toBe(3);
  expect((await repo.cli(['baseline', '--from', out, '--note', 'Anyway.'])).code).toBe(3);
  expect(repo.has('evals/baseline.json')).toBe(false);
});

test("the agent's errors are recorded, and count as attempts that did not pass", async () => {
  const repo = toy({ plan: { b: 'crash' } });
  const { code, out, stderr } = await repo.report(['baseline']);
  expect([code, stderr]).toEqual([0, expect.stringContaining('b ended in an error in 12 of 12 attempts')]);
  const recorded = repo.baseline();
  expect([recorded.overall, recorded.cases.b]).toMatchObject(['2/3', { passes: 0, runs: 12, errors: 12 }]);
  expect((await repo.cli(['baseline', '--from', out])).code).toBe(0);
  expect(repo.baseline().cases).toEqual(recorded.cases);
  expect((await repo.cli(['check'])).code).toBe(0);
});

test('--new measures only new cases and adds only their lines, so two such branches merge', async () => {
  const repo = await toy({ cases: ['b', 'd', 'f'] }).branch();
  repo.setCase('c');
  await repo.succeed(['baseline', '--new']);
  expect(new Set(repo.calls().map((call) => call[0]))).toEqual(new Set(['c']));
  expect(repo.git('diff', '--numstat', 'evals/baseline.json')).toMatch(/^\d+\t0/);
  repo.commit();
  repo.git('switch', '-q', 'main');
  repo.setCase('e');
  await repo.succeed(['baseline', '--new']);
  repo.commit();
  repo.git('merge', '-q', 'change');
  expect(Object.keys(repo.baseline().cases).sort()).toEqual(['b', 'c', 'd', 'e', 'f']);
  expect((await repo.cli(['check'])).code).toBe(0);
});

test('--resolve settles a conflict by case id, and keeps the approvals of both sides', async () => {
  const repo = await toy().branch();
  repo.setCase('y');
  repo.plan({ a: [1] });
  await repo.succeed(['baseline', '--accept', 'a', '--note', 'Ours.']);
  repo.commit();
  repo.git('switch', '-q', 'main');
  repo.setCase('z');
  repo.write({ 'evals/cases/b.json': null });
  await repo.succeed(['baseline', '--note', 'Theirs.']);
  repo.commit();
  repo.git('switch', '-q', 'change');
  expect((await repo.cli(['baseline', '--resolve'])).code).toBe(2);
  expect(() => repo.git('merge', 'main')).toThrow();
  expect((await repo.cli(['check'])).stderr).toContain('passbar baseline --resolve');

  repo.calls();
  await repo.succeed(['baseline', '--resolve']);
  expect(repo.calls()).toEqual([]);
  const [{ cases }, approvals] = [repo.baseline(), repo.approvals()];
  expect(
    Object.entries(cases)
      .map(([id, { passes }]) => `${id} ${passes}`)
      .sort(),
  ).toEqual(['a 11', 'c 12', 'y 12', 'z 12']);
  expect(approvals.map(({ note }) => note)).toEqual(['Ours.', 'Theirs.']);
  repo.commit('merge');
  expect((await repo.check()).code).toBe(0);
});

test('a recording that its budget stops shows "not measured", and no rate', async () => {
  const repo = toy({ config: { concurrency: 1, baseline_runs: 2, budget: { usd: 0.007 }, bars: { default: '80%' } } });
  const { code, report, stdout } = await repo.report(['baseline']);
  expect([code, report.rows[0].runs > 0]).toEqual([3, true]);
  expect(report.overall).toMatchObject({ rate: null, result: 'not_measured' });
  expect(stdout).toMatch(/^basic +3 +80% +– +– +not measured/m);
});

test('a refused recording with a case that always ends in an error can be accepted from its report', async () => {
  const repo = await toy({ config: { baseline_runs: 2 } }).branch();
  repo.plan({ a: 'crash' });
  const { code, out } = await repo.report(['baseline', '--note', 'Known.', '--accept', 'none']);
  expect(code).toBe(1);
  await repo.succeed(['baseline', '--from', out, '--note', 'Known.', '--accept', 'a']);
});

test('a recording keeps what another one wrote while it was measuring', async () => {
  let onRequest = () => {};
  const { url } = await httpServer(() => {
    onRequest();
    return { text: 'ok' };
  });
  const repo = toy({ cases: ['a'], config: { agents: { shop: { type: 'http', url } } } });
  await repo.succeed(['baseline']);
  const first = repo.read('evals/baseline.json');
  for (const id of ['b', 'c']) repo.setCase(id, {});
  await repo.succeed(['baseline', '--case', 'c']);
  const other = repo.read('evals/baseline.json');
  repo.write({ 'evals/baseline.json': first });

  onRequest = () => repo.write({ 'evals/baseline.json': other });
  await repo.succeed(['baseline', '--case', 'b']);

  expect(Object.keys(repo.baseline().cases).sort()).toEqual(['a', 'b', 'c']);
});
