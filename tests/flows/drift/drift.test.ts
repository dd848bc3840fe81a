import { expect, test } from 'vitest';
import { config, heldOut, watchedShop } from './watched-shop.ts';

const codes = ({ report }) => report.reasons.map(({ code }) => code);

test('the exit code tells quiet, fallen, unmeasured and bad files apart, and every night is kept', async () => {
  const { repo, world, api, env } = await watchedShop();
  const drift = () => repo.cli(['drift', '--history', 'nights.json'], { env });
  const before = api.count();
  expect((await drift()).code).toBe(0);
  expect(api.count() - before).toBe(18);

  Object.assign(world, { wrong: ['c'], model: 'claude-sonnet-5-7' });
  const fell = await drift();
  expect(fell.code).toBe(1);
  expect(fell.stdout).toMatch(
    /New incident[\s\S]*claude-sonnet-5-6 to claude-sonnet-5-7[\s\S]*Nothing in this repository/,
  );

  Object.assign(world, { wrong: [], reply: () => ({ status: 404 }) });
  expect((await drift()).code).toBe(3);
  repo.write({ 'evals/cases/bad.yaml': 'id: [' });
  expect((await drift()).code).toBe(2);

  const { nights, incident } = repo.json('nights.json');
  expect(nights.map(({ status }) => status)).toEqual(['quiet', 'alert', 'not_measured', 'not_measured']);
  expect(incident.findings.map(({ code }) => code)).toEqual(['flip', 'unknown_model', 'broken_suite']);
  expect(repo.read('nights.badge.svg')).toContain('not measured');
  expect(repo.read('nights.trend.svg')).toContain('<svg');
});

test('a large rise in tokens is reported, and no baseline is never quiet', async () => {
  const { repo, world, env } = await watchedShop();
  world.reply = () => ({ usage: { input_tokens: 300, output_tokens: 30 } });
  const { report } = await repo.report(['drift'], { env });
  expect(report.reasons).toMatchObject([
    { code: 'cost_rise', message: expect.stringContaining('330 tokens, from 110 tokens in the baseline: 3 times') },
  ]);

  repo.write({ 'evals/baseline.json': null });
  const alone = await repo.report(['drift'], { env });
  expect([alone.code, codes(alone)]).toEqual([3, ['no_baseline']]);
});

test('a corrected price is no rise in cost, and a costlier model is one', async () => {
  const { repo, world, env } = await watchedShop();
  const prices = { 'claude-sonnet-5-6': { input: 600, output: 3000 } };
  repo.write({ 'evals/passbar.yaml': { ...config, prices } });
  const corrected = await repo.report(['drift'], { env });
  expect([corrected.code, corrected.report.warnings]).toEqual([0, []]);

  repo.write({ 'evals/passbar.yaml': config });
  world.model = 'claude-fable-5-2';
  expect(codes(await repo.report(['drift'], { env }))).toEqual(['cost_rise']);
});

test('long cases that are recorded with --new are no rise in cost', async () => {
  const { repo, world, env } = await watchedShop();
  world.reply = (name) => name === 'long' && { usage: { input_tokens: 90_000, output_tokens: 10 } };
  repo.write({ 'evals/cases/long.json': { id: 'long', prompt: 'Say long', checks: [{ contains: 'done' }] } });
  expect(await repo.cli(['baseline', '--new'], { env })).toMatchObject({ code: 0 });
  expect(await repo.cli(['drift'], { env })).toMatchObject({ code: 0 });
});

test('a history that cannot be read is left as it is, before any model call', async () => {
  const { repo, api, env } = await watchedShop({ files: { 'nights.json': '{"format": 1, "nights": [' } });
  const before = api.count();
  expect(await repo.cli(['drift', '--history', 'nights.json'], { env })).toMatchObject({ code: 2 });
  expect([api.count(), repo.read('nights.json')]).toEqual([before, '{"format": 1, "nights": [']);
});

test('shards need no key, the merge runs the hold-outs, and a missing shard is not measured', async () => {
  const { repo, world, api, env } = await watchedShop({ holdouts: 'sealed' });
  const shard = async (part) => (await repo.report(['drift', '--shard', part], { env: api.env })).out;
  const shards = [await shard('1/2'), await shard('2/2')];
  expect((await repo.cli(['merge', shards[0]], { env })).code).toBe(3);

  world.wrong = heldOut.slice(0, 1);
  const before = api.requests.length;
  const merged = await repo.report(['merge', ...shards], { env });
  expect([merged.code, merged.report.passed, merged.report.holdouts.passing]).toEqual([1, 6, 3]);
  expect(api.requests.slice(before).every(({ prompt }) => heldOut.some((name) => prompt.includes(name)))).toBe(true);
});
