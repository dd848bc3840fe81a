import { expect, test } from 'vitest';
import { toy } from '../../support/toy.ts';

test('corrected prices break no limit, and need no approval', async () => {
  const repo = await toy({ config: { limits: { cost: '1.5x' } } }).branch();
  repo.configure({ prices: { 'claude-sonnet-5-6': { input: 600, output: 3000 } } });
  const { code, report } = await repo.check();
  expect([code, report.warnings, report.spend.before.usd]).toEqual([0, [], expect.closeTo(0.9)]);
  await repo.succeed(['baseline']);
});
