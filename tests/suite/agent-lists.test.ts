import { expect, test } from 'vitest';
import { inlineAgent } from '../support/inline-agent.ts';
import { codes, ids, row, toy, toyAgent } from '../support/toy.ts';

const saying = (answer) => inlineAgent(`export default async () => ${JSON.stringify(answer)};`);
const agents = { toy: toyAgent, other: { type: 'module', module: 'other/main.mjs', harness: ['other/**'] } };
const both = ['toy', 'other'];

const twoAgents = ({ cases, config = {}, files = {} }) =>
  toy({ cases, config: { agents, ...config }, files: { 'other/main.mjs': saying('ok'), ...files } });

test('each agent of a list is guarded by itself, and knows the case by its written id', async () => {
  const repo = await twoAgents({ cases: ['a'], config: { defaults: { agent: both } } }).branch();
  expect(Object.keys(repo.baseline().cases).sort()).toEqual(['a@other', 'a@toy']);
  repo.plan({ a: 'wrong' });
  repo.write({ 'other/notes.md': '' });
  const { code, report } = await repo.check();
  expect([code, codes(report)]).toEqual([1, expect.arrayContaining(['flip a@toy'])]);
  expect(row(report, 'a@toy')).toMatchObject({ shared_id: 'a', agent: 'toy', change: 'flip' });
  expect(row(report, 'a@other')).toMatchObject({ shared_id: 'a', agent: 'other', pass: true });
});

test('going from one agent to a list needs no approval, and keeps the first one guarded', async () => {
  const repo = await twoAgents({ cases: [{ id: 'a', agent: 'toy' }] }).branch();
  repo.setCase('a', { agent: ['other', 'toy'] });
  expect(await repo.check()).toMatchObject({ code: 0, report: { unapproved: [] } });
  repo.plan({ a: 'wrong' });
  expect(codes((await repo.check()).report)).toContain('flip a@toy');
});

test('filters take the written id, the full id or the agent, and a table can give a list', async () => {
  const files = { 'evals/cases/more.csv': 'id,agent,prompt,expected\nb,"toy, other",Go.,ok\nc,toy,Go.,ok\n' };
  const repo = twoAgents({ cases: [{ id: 'a', agent: both }], files });
  const run = async (...flags) => ids((await repo.report(['run', '--runs', '1', ...flags])).report);
  expect(await run('--case', 'a', '--case', 'b@other')).toEqual(['a@other', 'a@toy', 'b@other']);
  expect(await run('--agent', 'toy')).toEqual(['a@toy', 'b@toy', 'c']);
});

test.each([
  [[{ id: 'a', agent: ['toy', 'otter'] }], {}, 'Did you mean `other`?'],
  [[{ id: 'a', agent: ['toy', 'toy'] }], {}, 'Duplicate id "a@toy"'],
  [[{ id: 'a', agent: [] }], {}, 'does not say which agent'],
  [
    [{ id: 'a', agent: both }],
    { 'evals/cases/b.yaml': 'id: a\nagent: toy\nprompt: Go.\nexpected: ok' },
    'Duplicate id',
  ],
])('a bad list is refused: %j', async (cases, files, message) => {
  const { code, stdout, stderr } = await twoAgents({ cases, files }).cli(['validate']);
  expect([code, stdout + stderr]).toEqual([2, expect.stringContaining(message)]);
});

test('a hold-out with a list is sealed once for each agent', async () => {
  const files = { 'evals/holdouts/h.yaml': 'id: h\nagent: [toy, other]\nprompt: Go.\nexpected: ok' };
  const repo = twoAgents({ cases: [{ id: 'a', agent: 'toy' }], files });
  const key = /AGE-SECRET-KEY-\w+/.exec((await repo.succeed(['holdout', 'keygen'])).stdout)[0];
  await repo.succeed(['holdout', 'seal']);
  await repo.cli(['baseline', '--runs', '1'], { env: { PASSBAR_HOLDOUT_KEY: key } });
  expect(Object.keys(repo.baseline().holdouts)).toHaveLength(2);
  expect(repo.calls().sort()).toEqual(['a 1', 'h 1']);
});
