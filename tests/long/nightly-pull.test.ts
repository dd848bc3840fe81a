import { expect, test } from 'vitest';
import { scheduledShop } from '../flows/drift/watched-shop.ts';

const updating = { inputs: { 'update-baseline': true } };
const addCases = ({ repo, hub }, ...ids) => {
  for (const id of ids) repo.write({ [`evals/cases/${id}.json`]: { id, prompt: `Say ${id}`, expected: `${id} done` } });
  repo.commit();
  hub.push();
};
const proposed = (hub, { head }) => JSON.parse(hub.file(head.ref, 'evals/baseline.json'));

test('one pull request records the new cases that pass, stays up to date, and closes when nothing is left', async () => {
  const shop = await scheduledShop();
  const { hub, repo, night, world, env } = shop;
  addCases(shop, 'g', 'bad');
  world.wrong = ['bad'];
  const first = await night(updating);
  const [pull] = await hub.pulls();
  expect(first).toMatchObject({ code: 0, outputs: { 'pull-request': String(pull.number) } });
  const before = repo.json('evals/baseline.json');
  const g = expect.objectContaining({ passes: 12, runs: 12 });
  expect(proposed(hub, pull)).toEqual({ ...before, cases: { ...before.cases, g } });

  const commit = hub.head(pull.head.ref);
  world.wrong = ['bad', 'a'];
  expect((await night(updating)).code).toBe(1);
  expect(hub.head(pull.head.ref)).toBe(commit);

  addCases(shop, 'h');
  await night(updating);
  expect(await hub.pulls()).toMatchObject([{ state: 'open', body: expect.stringContaining('| h |') }]);
  expect(proposed(hub, pull).cases).toMatchObject({ a: { passes: 12 }, h: { passes: 12 } });

  repo.git('pull', '-q', hub.origin, pull.head.ref);
  expect((await repo.cli(['check', '--base', 'HEAD~'], { env })).code).toBe(0);
  hub.push();
  await night(updating);
  expect(await hub.pulls()).toMatchObject([{ state: 'closed' }]);
});

test("a person's commit on the pull request is not overwritten", async () => {
  const shop = await scheduledShop();
  const { hub, repo, night } = shop;
  addCases(shop, 'g');
  await night(updating);
  const [{ head }] = await hub.pulls();
  const theirs = repo.commit('Mine');
  repo.git('push', '-qf', hub.origin, `HEAD:${head.ref}`);

  expect((await night(updating)).summary).toContain('Someone has added a commit');
  expect(hub.head(head.ref)).toBe(theirs);
});

test.each([
  ['the input', {}, []],
  ['`pull-requests: write`', updating, ['pull-requests: write']],
  ['`contents: write`', updating, ['contents: write']],
])('without %s there is no alert, and the summary gives the command', async (_, options, denied) => {
  const shop = await scheduledShop();
  addCases(shop, 'g');
  shop.hub.deny(...denied);
  const { code, summary } = await shop.night(options);
  expect([code, await shop.hub.pulls(), await shop.hub.issues()]).toEqual([0, [], []]);
  for (const text of ['passbar baseline --new', ...denied]) expect(summary).toContain(text);
});
