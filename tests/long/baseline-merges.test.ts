import { expect, test } from 'vitest';
import { parseBaseline } from '../../src/baseline/format.ts';
import { cases, shop } from '../action/shop.ts';

const file = 'evals/baseline.json';
const newCase = (id) => ({ [`evals/cases/${id}.json`]: { ...cases[0], id, prompt: id } });
const ignoring = (id) => ({ [`agent/${id}.md`]: `Ignore ${id}.` });

/** The model ignores what the recorded branch says to ignore, and later what any merged branch says. */
async function start() {
  const started = await shop();
  const { hub, repo, model, run } = started;
  let ignored = [];
  model.reply = ({ prompt }) => (ignored.includes(prompt) ? 'no' : 'ok');
  return {
    ...started,
    async record(branch, inputs, ignore = []) {
      ignored = ignore;
      const result = await run(hub.dispatch(branch), { inputs: { mode: 'baseline', note: branch, ...inputs } });
      expect(result.code, result.log).toBe(0);
    },
    /** Merges with real git, which throws on a conflict, and returns the baseline. */
    merge(...branches) {
      for (const branch of branches) repo.git('pull', '-q', '--no-rebase', '--no-edit', hub.origin, branch);
      JSON.parse(repo.read(file));
      return parseBaseline(repo.read(file), file);
    },
  };
}

test('branches whose new cases sort next to each other, or at the end, merge in any order', async () => {
  const { hub, repo, push, propose, record, merge } = await start();
  const ids = ['s1', 's2', 'y', 'z'];
  for (const id of ids) {
    // A branch need not have a pull request yet.
    id === 'y' ? push(id, newCase(id)) : await propose(newCase(id), { branch: id });
    await record(id, { cases: 'new' });
  }
  expect(JSON.parse(hub.file('s1', file))).toMatchObject({ cases: { s1: { passes: 4 } }, approvals: [] });

  for (const order of [ids, ids.toReversed()]) {
    repo.git('checkout', '-q', '--detach', hub.head('main'));
    expect(Object.keys(merge(...order).cases).sort()).toEqual([
      'hidden-order',
      'refund',
      's1',
      's2',
      'total',
      'y',
      'z',
    ]);
  }
});

test('two recordings that accept drops of neighbouring cases merge, and both approvals count', async () => {
  const { hub, repo, model, propose, record, merge, check } = await start();
  await propose(ignoring('refund'), { branch: 'first' });
  const second = await propose(ignoring('total'), { branch: 'second' });
  await record('first', { cases: 'new', accept: 'refund' }, ['refund']);
  await record('second', { cases: 'new', accept: 'total' }, ['total']);

  repo.git('checkout', '-q', '-B', 'main', hub.head('main'));
  merge('first');
  hub.push();
  model.reply = ({ prompt }) => (prompt === 'hidden-order' ? 'ok' : 'no');
  expect((await check(second)).report).toMatchObject({ verdict: 'pass', approvals: [{ confirmed: true }] });
  const { cases, approvals } = merge('second');
  expect([cases.refund.passes, cases.total.passes]).toEqual([0, 0]);
  expect(approvals.map(({ note }) => note)).toEqual(['first', 'second']);
});
