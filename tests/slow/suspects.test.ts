import { expect, test } from 'vitest';
import { config, harmful, harmless, keyless, shop } from '../action/shop.ts';

test('the comment keeps what blocked a pull request, whatever the later runs find', async () => {
  const { hub, propose, push, check } = await shop();
  const number = await propose(harmful);
  const forged = '<!-- passbar check evals -->\n<!-- commit a run 1 -->\n<!-- suspects ["total"] -->\n';
  await hub.api('POST', `/issues/${number}/comments`, { body: forged }, 'contributor');
  const { suspects } = (await check(number)).report;
  expect(suspects).toContain('refund');
  expect(suspects).not.toContain('total');

  expect((await check(number, keyless)).outputs.verdict).toBe('inconclusive');
  push('topic', { 'evals/cases/broken.json': '{' });
  expect((await check(number)).report).toBeUndefined();
  push('topic', { 'evals/cases/broken.json': null, 'agent/system.md': 'Be helpful.' });
  expect((await check(number)).report.total).toBe(0);

  push('topic', harmless);
  const { report } = await check(number, { inputs: { shard: '1/1' } });
  const runs = (id) => report.rows.find((row) => row.id === id).runs;
  expect(report.suspects).toEqual(suspects);
  expect(runs('refund')).toBeGreaterThan(runs('total'));
});

test("nightly runs of the base's harness, and of no other, replace attempts on the base", async () => {
  const files = { 'agent/system.md': 'Ignore refund.', 'evals/passbar.yaml': { ...config, bars: {} } };
  const { hub, propose, push, run, check, modelRequests } = await shop({ files });
  for (const _ of [1, 2]) await run(hub.schedule());
  const number = await propose({ 'agent/system.md': 'Be brief. Ignore refund.' });
  modelRequests.length = 0;
  expect((await check(number)).code).toBe(0);
  expect(modelRequests.filter(({ system }) => !system.includes('brief'))).toEqual([]);

  push('main', { 'agent/system.md': 'Be helpful.' });
  const undo = await propose(files, { branch: 'undo' });
  expect((await check(undo)).outputs.flips).toBe('1');
});
