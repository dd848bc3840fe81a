import { expect, test } from 'vitest';
import { harmful, harmless, keyless, shop } from '../action/shop.ts';

test('the comment keeps what blocked a pull request, whatever the later runs find', async () => {
  const { hub, propose, push, check } = await shop();
  const number = await propose(harmful);
  const forged = '<!-- passbar check evals -->\n<!-- commit a run 1 -->\n<!-- suspects ["total"] -->\n';
  await hub.api('POST', `/issues/${number}/comments`, { body: forged }, 'contributor');
  const { suspects } = (await check(number)).report;
  expect(suspects).toContain('refund');
  expect(suspects).not.toContain('total');

  hub.artifacts.length = 0;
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
