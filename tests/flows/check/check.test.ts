import { expect, test } from 'vitest';
import { codes, ids, row, toy, toyAgent } from '../../support/toy.ts';

test('a harmless edit passes and a harmful one fails, committed or not', async () => {
  const repo = await toy().branch();
  repo.write({ 'agent/notes.md': 'Be brief.' });
  const harmless = await repo.check();
  expect(harmless.code).toBe(0);
  expect(harmless.report).toMatchObject({ triggers: ['agent/notes.md'], passed: 3, total: 3 });
  expect(repo.calls()).toHaveLength(9);

  repo.plan({ b: 'wrong' }).commit();
  const harmful = await repo.check();
  expect(harmful.code).toBe(1);
  expect(codes(harmful.report)).toEqual(['flip b']);
  expect(row(harmful.report, 'b')).toMatchObject({ change: 'flip', passes: 0, baseline: { passes: 12, runs: 12 } });
  expect(row(harmful.report, 'a')).toMatchObject({ change: 'held', runs: 3 });
});

test('35 of 36 fails when the one miss is an injection case that reproduces, and passes when it does not', async () => {
  const cases = [...Array.from({ length: 35 }, (_, n) => `c${n}`), { id: 'attack', category: 'injection' }];
  const repo = await toy({ cases, config: { bars: { overall: '33/36', categories: { injection: '100%' } } } }).branch();
  repo.plan({ attack: 'wrong' });
  const reproduced = await repo.check();
  expect(reproduced.report).toMatchObject({ verdict: 'fail', passed: 35, total: 36 });
  expect(codes(reproduced.report)).toContain('reproduced_miss attack');

  repo.plan({ attack: [2] });
  const once = await repo.check();
  expect(once.code).toBe(0);
  expect(row(once.report, 'attack')).toMatchObject({ status: 'flaky', passes: 8, runs: 9 });
  expect(once.stdout).toContain('8 of 9');
});

test('a change outside the harness runs nothing, and what main gained since the branch does not count', async () => {
  const repo = await toy().branch();
  repo.git('switch', '-q', 'main');
  repo.plan({ a: 'wrong' }).commit();
  repo.git('switch', '-q', 'change');
  repo.write({ 'README.md': 'docs' }).commit();
  const { code, report } = await repo.check();
  expect([code, report.total, repo.calls()]).toEqual([0, 0, []]);
});

test('a file renamed out of the harness, or deleted from it, still counts', async () => {
  const repo = await toy({ files: { 'agent/rules.md': 'rules', 'agent/more.md': 'more' } }).branch();
  repo.git('mv', 'agent/rules.md', 'rules.md');
  repo.git('rm', '-q', 'agent/more.md');
  expect((await repo.check()).report).toMatchObject({ total: 3, triggers: ['agent/more.md', 'agent/rules.md'] });
});

test('only the changed agent runs, by its globs, its named files or its definition', async () => {
  const other = { ...toyAgent, harness: ['other/**'], module: 'lib/other.mjs' };
  const repo = await toy({
    cases: [
      { id: 'a', agent: 'toy' },
      { id: 'b', agent: 'other' },
    ],
    config: { agents: { toy: toyAgent, other } },
    files: { 'lib/other.mjs': "export default () => 'ok';", 'other/rules.md': '' },
  }).branch();
  const selected = async (change) => {
    change();
    const { report } = await repo.check();
    repo.git('checkout', '-q', '.');
    return [report.verdict, ...ids(report)];
  };
  expect(await selected(() => repo.write({ 'other/rules.md': 'new' }))).toEqual(['pass', 'b']);
  expect(await selected(() => repo.write({ 'lib/other.mjs': "export default () => 'OK';" }))).toEqual(['pass', 'b']);
  const retimed = { agents: { other, toy: { ...toyAgent, timeout: 99 } } };
  expect(await selected(() => repo.configure(retimed))).toEqual(['pass', 'a']);
  expect(await selected(() => repo.configure({ concurrency: 4 }))).toEqual(['pass']);
});

test('`covers` narrows the run, except for a file that no case covers', async () => {
  const repo = await toy({
    cases: [{ id: 'a', covers: ['agent/a.md'] }, { id: 'b', covers: ['agent/b.md'] }, 'c'],
    files: { 'agent/a.md': '', 'agent/b.md': '' },
  }).branch();
  repo.write({ 'agent/a.md': 'edited' });
  expect(ids((await repo.check()).report)).toEqual(['a', 'c']);
  repo.write({ 'agent/stray.md': 'new' });
  expect(ids((await repo.check()).report)).toEqual(['a', 'b', 'c']);
});

test('`pr: smoke` runs smoke cases and changed cases; with neither, a changed agent is an error', async () => {
  const repo = await toy({ cases: [{ id: 'a', smoke: true }, 'b'], config: { pr: 'smoke' } }).branch();
  repo.write({ 'agent/notes.md': 'new' });
  repo.setCase('c');
  await repo.succeed(['baseline', '--new']);
  expect(ids((await repo.check()).report)).toEqual(['a', 'c']);

  const unguarded = await toy({ config: { pr: 'smoke' } }).branch();
  unguarded.write({ 'agent/notes.md': 'new' });
  const { code, stderr } = await unguarded.cli(['check', '--base', 'main']);
  expect(code).toBe(2);
  expect(stderr).toContain('no case to run');
});

test('layout, key order and descriptive keys are no edit', async () => {
  const repo = await toy().branch();
  const yaml = 'expected: ok\r\norigin: an incident\r\nprompt: Say ok (a).\r\ncategory: basic\r\ncase_id: a\r\n';
  repo.write({ 'evals/cases/a.json': null, 'evals/cases/deep/moved.yml': yaml });
  expect((await repo.check()).report).toMatchObject({ verdict: 'pass', total: 0 });
});

test('with no --base every case is held to the working tree; with no baseline the bars decide', async () => {
  const repo = toy({ plan: { a: 'wrong' }, config: { bars: { overall: '60%' } } });
  const lenient = await repo.report(['check']);
  expect(lenient.code).toBe(0);
  expect(lenient.stdout).toContain('passbar baseline');
  repo.configure({ bars: { overall: '90%' } });
  expect(codes((await repo.report(['check'])).report)).toEqual(['broken_bar overall']);

  repo.plan({});
  await repo.succeed(['baseline']);
  repo.plan({ c: 'wrong' });
  expect(codes((await repo.report(['check'])).report)).toContain('flip c');
});

test('scripted and live results are never compared', async () => {
  const repo = await toy().branch();
  const { code, stderr } = await repo.cli(['check', '--scripted']);
  expect(code).toBe(2);
  expect(stderr).toContain('never compared');
  expect(repo.calls()).toEqual([]);
});

test('ids that are names in JavaScript are ids like any other', async () => {
  const repo = await toy({ cases: [{ id: '__proto__', category: 'toString' }, 'constructor', '10', '9'] }).branch();
  expect(Object.keys(repo.baseline().cases)).toHaveLength(4);
  repo.write({ 'agent/plan.json': '{"__proto__": "wrong"}' });
  expect(codes((await repo.check()).report)).toEqual(['flip __proto__']);
});
