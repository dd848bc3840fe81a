import { expect, test } from 'vitest';
import { clis } from '../agents/coding/clis.ts';
import { answering, fakeCli } from '../agents/coding/fake-cli.ts';
import { oneCase } from '../agents/coding/one-case.ts';
import { scheduledShop } from '../flows/drift/watched-shop.ts';

test("a break in the newest CLI is reported with both versions, and stays out of the pinned CLI's history", async () => {
  const [cli] = clis;
  const pinned = { env: fakeCli(cli, answering('echo done')) };
  const newest = { env: fakeCli({ ...cli, version: '9.0.0' }, answering('echo no')) };
  const agent = { type: cli.type, cli_version: cli.version, sandbox: 'off' };
  const repo = oneCase(agent, { config: { baseline_runs: 6 } });
  await repo.cli(['baseline'], pinned);
  repo.commit();

  const tried = await repo.cli(['drift', '--newest-cli'], newest);
  expect([tried.code, tried.stdout]).toEqual([1, expect.stringContaining(`from ${cli.version} to 9.0.0`)]);
  const usual = await repo.cli(['drift'], pinned);
  expect([usual.code, usual.stdout]).toEqual([0, expect.not.stringMatching(/recover/i)]);
  expect((await repo.cli(['drift'], newest)).code).toBe(3);
});

test('on GitHub it has an issue of its own, which a good nightly run does not close, and it needs no hold-out key', async () => {
  const { hub, night, world } = await scheduledShop({ holdouts: 'sealed' });
  const inputs = { 'newest-cli': 'true', 'holdout-key': '' };
  expect((await night({ inputs })).code).toBe(0);
  world.wrong = ['a'];
  expect((await night({ inputs })).code).toBe(1);
  world.wrong = [];
  expect((await night()).code).toBe(0);
  expect(await hub.issues()).toMatchObject([{ state: 'open', title: expect.stringContaining('evals/newest-cli') }]);
});
