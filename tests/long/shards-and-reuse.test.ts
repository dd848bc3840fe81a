import { copyFileSync, cpSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { harmful, harmless, shop } from '../action/shop.ts';
import { tempDir } from '../support/project.ts';

/** Runs the shards, and gathers their reports as download-artifact would. */
async function gather(run, event, shards, inputs = {}) {
  const folder = tempDir();
  for (const shard of shards) {
    const { outputs } = await run(event, { inputs: { ...inputs, shard } });
    copyFileSync(outputs.report, join(folder, basename(outputs.report)));
  }
  return { inputs: { ...inputs, shards: `${folder}/**/*.json` } };
}

test('shards post nothing, and the merging job fails the gate with one comment', async () => {
  const { hub, propose, run } = await shop();
  const number = await propose(harmful);
  const event = hub.pullRequest(number);

  const merging = await gather(run, event, ['1/2', '2/2']);
  expect(hub.listChanges()).toEqual([]);
  const merged = await run(event, merging);

  expect(merged).toMatchObject({ code: 1, outputs: { verdict: 'fail', flips: '1', total: '3' } });
  expect(await hub.comments(number)).toHaveLength(1);
});

test.each([[['1/2']], [[]]])('with only the shards %j, the merge is inconclusive', async (shards) => {
  const { hub, propose, run } = await shop();
  const event = hub.pullRequest(await propose(harmless));

  const merged = await run(event, await gather(run, event, shards));

  expect(merged).toMatchObject({ code: 1, outputs: { verdict: 'inconclusive' } });
  expect(merged.summary).toContain('a shard is missing');
});

test('a sharded baseline is committed once, by the merging job, with no further model call', async () => {
  const { hub, push, run, modelRequests } = await shop();
  const dispatched = push('topic', harmful);
  const event = hub.dispatch('topic');

  const merging = await gather(run, event, ['1/2', '2/2'], {
    mode: 'baseline',
    note: 'Refunds have moved.',
    accept: 'refund',
  });
  expect(hub.head('topic')).toBe(dispatched);
  modelRequests.length = 0;

  expect((await run(event, merging)).code).toBe(0);
  expect(JSON.parse(hub.file('topic', 'evals/baseline.json')).cases.refund).toMatchObject({ passes: 0, runs: 4 });
  expect(modelRequests).toEqual([]);
});

test('a cached journal saves every model call after a docs push, and a committed one saves none', async () => {
  const { hub, repo, propose, push, run, check, checkout, modelRequests } = await shop();
  const inputs = { reuse: true };
  const number = await propose(harmless);
  const cache = (await check(number, { inputs })).workspace.path('.passbar/journal');
  push('topic', { 'README.md': 'Docs.' });
  const event = hub.pullRequest(number);
  const workspace = checkout(event.sha);
  cpSync(cache, workspace.path('.passbar/journal'), { recursive: true });
  modelRequests.length = 0;
  // With no recording to replay, only the journal can save a call.
  hub.artifacts.length = 0;

  expect((await run(event, { inputs, workspace })).report).toMatchObject({ verdict: 'pass', reused: 9 });
  expect(modelRequests).toEqual([]);

  cpSync(cache, repo.path('.passbar/journal'), { recursive: true });
  repo.git('add', '--force', '.passbar/journal');
  repo.commit();
  hub.push();
  hub.artifacts.length = 0;
  const planted = await check(number, { inputs });

  expect(planted.report.reused).toBe(0);
  expect(planted.summary).toContain('`.passbar` is committed');
});
