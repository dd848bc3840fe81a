import { expect, test } from 'vitest';
import { codes, toy } from '../support/toy.ts';

const cases = ['a', 'b', 'c', 'd', 'e', 'f', 'g'];
const outcome = ({ verdict, reasons, rows }) => [
  verdict,
  reasons,
  rows.map(({ id, passes, runs, change }) => [id, passes, runs, change]),
];

async function shardsOf(repo, command) {
  const files = [];
  for (const index of [1, 2, 3]) files.push((await repo.report([...command, '--shard', `${index}/3`])).out);
  return files;
}

test.each([
  ['a harmless change', { a: [2] }, 'pass'],
  ['a flip', { d: 'wrong' }, 'fail'],
  ['a slide that no one shard can see', Object.fromEntries(cases.map((id) => [id, [1, 4, 7, 10, 13, 16, 19]])), 'fail'],
])('shards reach the verdict of one machine on %s', async (_, plan, verdict) => {
  const repo = await toy({ cases, config: { bars: { overall: '90%' } } }).branch();
  repo.plan(plan);
  const single = await repo.check();
  const merged = await repo.report(['merge', ...(await shardsOf(repo, ['check', '--base', 'main']))]);
  expect(single.report.verdict).toBe(verdict);
  expect(outcome(merged.report)).toEqual(outcome(single.report));
  expect(merged.code).toBe(single.code);
});

test('shards share the work, and a missing, repeated or foreign one never passes', async () => {
  const repo = await toy({ cases }).branch();
  const [one, two, three] = await shardsOf(repo, ['check']);
  expect(repo.calls()).toHaveLength(21);
  const whole = await repo.report(['merge', three, one, two]);
  expect(whole.report).toMatchObject({ verdict: 'pass', total: 7, cost: { agent: { tokens: 21 * 1100 } } });

  const partial = await repo.report(['merge', one, three]);
  expect(partial.code).toBe(3);
  expect(codes(partial.report)).toContain('missing_shard 2/3');
  expect(repo.calls()).toEqual([]);

  expect((await repo.cli(['merge', one, one, two, three])).code).toBe(2);
  expect((await repo.cli(['merge', whole.out])).code).toBe(2);
  expect((await repo.cli(['check', '--shard', '4/3'])).code).toBe(2);
  repo.setCase('a', { prompt: 'Edited since.' });
  expect((await repo.cli(['merge', one, two, three])).stderr).toContain('another run');
});

test('shards that measured another harness are refused, though files that git does not track may differ', async () => {
  const repo = await toy({ config: { agents: { toy: { type: 'module', module: 'agent/main.mjs' } } } }).branch();
  const files = await shardsOf(repo, ['check']);
  repo.write({ 'job.log': 'downloaded' });
  expect((await repo.cli(['merge', ...files])).code).toBe(0);
  repo.plan({ a: 'wrong' });
  expect(await repo.cli(['merge', ...files])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('another run'),
  });
});

test("the merge has the shards' transcripts, with nothing but their reports", async () => {
  const repo = toy({ config: { runs: 1 } });
  const files = await shardsOf(repo, ['run']);
  repo.write({ '.passbar': null });
  await repo.succeed(['merge', ...files]);
  await repo.succeed(['view', '--out', 'page.html']);
  expect(repo.read('page.html').match(/"prompt":"Say ok \(.\)\."/g)).toHaveLength(3);
});

test('a shard says that its verdict is not the last word', async () => {
  const { stdout } = await toy().cli(['run', '--shard', '1/2']);
  expect(stdout).toContain('Passed: 2 of 2 cases passing; this is shard 1 of 2, and only the merge decides');
});

test('more shards than cases is fine', async () => {
  const repo = await toy({ cases: ['a'] }).branch();
  expect((await repo.cli(['merge', ...(await shardsOf(repo, ['check']))])).code).toBe(0);
});

test('only the merge writes a sharded baseline, and only a whole one', async () => {
  const repo = toy({ cases, plan: { c: [1] } });
  const files = await shardsOf(repo, ['baseline', '--runs', '5']);
  expect((await repo.cli(['merge', ...files.slice(1)])).code).toBe(3);
  expect(repo.has('evals/baseline.json')).toBe(false);
  await repo.succeed(['merge', ...files]);
  expect(repo.baseline()).toMatchObject({ overall: '7/7', cases: { c: { passes: 4, runs: 5 } } });
});
