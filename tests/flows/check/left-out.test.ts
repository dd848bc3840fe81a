import { expect, test } from 'vitest';
import { renderComment } from '../../../src/report/markdown/comment.ts';
import { upgradeReport } from '../../../src/store/upgrade.ts';
import { httpServer } from '../../support/http-server.ts';
import { codes, ids, toy, toyAgent } from '../../support/toy.ts';

const config = { baseline_runs: 3, confirm: 0 };
const covering = ['a', 'b', 'c'].map((id) => ({ id, covers: `agent/${id}.md`, smoke: id === 'a' }));
const files = { 'agent/a.md': '', 'agent/b.md': '', 'agent/c.md': '', 'agent/lib/shared.md': '' };

test.each([
  [{}, 'agent/b.md', 'Passed: 1 of 1 case passing\nLeft out: 2 cases by `covers`.'],
  [{ pr: 'smoke' }, 'agent/notes.md', 'Passed: 1 of 1 case passing\nLeft out: 2 cases by `pr: smoke`.'],
  [{}, 'README.md', 'changed\nLeft out: 3 cases because nothing changed for toy.'],
])('with %j, an edit to %s says what was left out under the headline', async (more, file, text) => {
  const repo = await toy({ cases: covering, files, config: { ...config, ...more } }).branch();
  repo.write({ [file]: 'More.' });
  const { report, stdout } = await repo.check();
  expect(stdout).toContain(text);
  expect(renderComment(report, { limit: 60_000 }).split('\n\n')[1]).toMatch(/^Left out: \d cases/);
});

test('the cases of an agent that did not change are counted beside those of one that did', async () => {
  const agents = { toy: toyAgent, other: { ...toyAgent, harness: [] } };
  const cases = [...covering.map((each) => ({ ...each, agent: 'toy' })), { id: 'd', agent: 'other' }];
  const repo = await toy({ cases, files, config: { ...config, agents } }).branch();
  repo.write({ 'agent/a.md': 'More.' });
  expect((await repo.check()).report.left_out).toEqual(
    expect.arrayContaining([
      { why: 'covers', cases: 2, names: [] },
      { why: 'unchanged', cases: 1, names: ['other'] },
    ]),
  );
});

test('a stored report keeps the cases that it skipped', () => {
  const { left_out } = upgradeReport({ rows: [], skipped: { cases: 2, components: ['skill a'] } });
  expect(left_out).toEqual([{ why: 'impacted', cases: 2, names: ['skill a'] }]);
});

test.each(['agent/**', 'agent/{main.mjs,plan.json}', 'agent/*.{md,json}'])(
  'a case that covers %s does not stop the others from running',
  async (covers) => {
    const repo = await toy({ cases: [...covering, { id: 'wide', covers }], files, config }).branch();
    repo.plan({ a: 'wrong' });
    const { report } = await repo.check();
    expect([codes(report), ids(report)]).toEqual([['flip a'], ['a', 'b', 'c', 'wide']]);
  },
);

test('a check of a service that passbar did not start says that it did not measure this commit', async () => {
  const { url } = await httpServer(() => ({ text: 'ok' }));
  const repo = await toy({ config: { ...config, agents: { shop: { type: 'http', url } } } }).branch();
  repo.write({ 'server.py': 'broken' });
  const { report, stdout } = await repo.check();
  expect(stdout).toMatch(
    /Passed: 3 of 3 cases passing, on a service that may not have this change\nNot this commit: .*running for\sshop/s,
  );
  expect(renderComment(report, { limit: 60_000 }).split('\n\n')[1]).toMatch(/^Not this commit/);
});

test('a new case needs an approval to take a shared file from the others, and none for a file that is new', async () => {
  const repo = await toy({ cases: covering, files, config }).branch();
  repo.write({ 'agent/d.md': '' });
  for (const covers of ['agent/d.md', 'agent/a.md', 'agent/**']) {
    repo.setCase('d', { covers });
    expect((await repo.check()).code, covers).toBe(0);
  }
  repo.setCase('d', { covers: 'agent/lib/**' });
  const { code, report } = await repo.check();
  expect([code, report.unapproved]).toMatchObject([1, [{ kind: 'narrower_selection', subject: 'd.covers' }]]);
  await repo.succeed(['baseline', '--new', '--base', 'main', '--note', 'Only d reads it.']);
  expect((await repo.check()).code).toBe(0);
});
