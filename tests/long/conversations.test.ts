import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { chat, logging } from '../flows/conversations/chat-project.ts';
import { project, repoRoot } from '../support/project.ts';
import { codes } from '../support/toy.ts';

const user = { goal: 'Get a refund for SO-9.' };
const wanted = [{ contains: 'reply' }];

test('examples/support-agent passes, and goes red in the turn that skips the confirmation', async () => {
  const repo = project();
  cpSync(join(repoRoot, 'examples/support-agent'), repo.dir, { recursive: true });
  repo.commit();
  expect(await repo.cli(['check', '--scripted'])).toMatchObject({ code: 0 });

  repo.write({ 'agent/system.md': repo.read('agent/system.md').replace(/- Cancel an order only.*\n/, '') });
  const { code, stdout, report } = await repo.report(['check', '--scripted', '--base', 'HEAD']);
  expect([code, report.rows.filter(({ change }) => change === 'flip').map(({ id }) => id)]).toEqual([
    1,
    ['cancel-after-confirming'],
  ]);
  expect(stdout).toContain('Change: “I have cancelled SO-7.”');
});

test('changing the user runs its cases, ends reuse, splits shards and needs an approval', async () => {
  const files = { 'evals/cases/other.json': { id: 'other', prompt: 'hi', checks: wanted } };
  const repo = chat({ user, checks: wanted }, { user: `({ turn }) => turn === 2 ? 'Refund it.' : ''`, files });
  await repo.cli(['baseline']);
  repo.commit();
  repo.git('switch', '-qc', 'change');
  const reused = async () => (await repo.report(['run', '--reuse', '--case', 'talk'])).report.reused;
  const plan = async () => (await repo.report(['run', '--shard', '1/2'])).report.shard.plan;
  const planBefore = await plan();
  expect(await reused()).toBe(1);

  repo.write({ 'user/main.mjs': logging('user', `({ turn }) => turn === 2 ? 'Never mind.' : ''`) });
  expect(await reused()).toBe(0);
  expect(await plan()).not.toBe(planBefore);
  const refused = await repo.report(['check', '--base', 'main']);
  expect([refused.code, codes(refused.report)]).toEqual([1, expect.arrayContaining(['weakening user'])]);

  expect((await repo.cli(['baseline', '--new'])).code).not.toBe(0);
  const recorded = await repo.report(['baseline', '--new', '--note', 'A calmer user.']);
  expect(recorded.report.rows.map(({ id }) => id)).toEqual(['talk']);
  expect(repo.json('evals/baseline.json').approvals[0].accepted).toMatchObject([{ kind: 'user_changed' }]);
  const { code, report } = await repo.report(['check', '--base', 'main']);
  expect([code, report.rows.map(({ id }) => id), report.triggers]).toEqual([
    0,
    ['talk'],
    expect.arrayContaining(['user/main.mjs']),
  ]);
});

test("an attempt that the user spoiled is replaced, and the user's time is not the agent's", async () => {
  const slow = `({ attempt, turn }) => attempt === 1 ? Promise.reject('broke') : turn > 2 ? '' : new Promise((done) => setTimeout(done, 2200, 'more'))`;
  const agents = { shop: { type: 'module', module: 'agent/main.mjs', timeout: 2 } };
  const { code, report } = await chat(
    { user, checks: [...wanted, { latency: 1.9 }] },
    { user: slow, config: { agents } },
  ).run();
  expect([code, ...report.rows[0].attempts.map(({ outcome }) => outcome)]).toEqual([0, 'error', 'pass']);
});

test.each([
  ['crash', "Promise.reject(new Error('broke'))", /broke/],
  ['time-out', 'new Promise(() => {})', /timed out/],
])("a %s in a later turn is the agent's error, and the earlier turns are paid for", async (_, bad, reason) => {
  const agent = `({ turn }) => turn === 2 ? ${bad} : { answer: 'ok', usd: 0.5 }`;
  const repo = chat({ turns: ['second', 'third'], expected: 'ok' }, { agent, config: { timeout: 2 } });
  const { code, attempt, stdout } = await repo.run();
  expect(code).not.toBe(0);
  expect(stdout).toContain('(agent) in turn 2: ');
  expect(attempt).toMatchObject({
    error: 'agent',
    reason: expect.stringMatching(reason),
    usd: 0.5,
    failed_turn: { number: 2 },
  });
});
