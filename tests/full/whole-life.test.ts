import { expect, test } from 'vitest';
import { config, modelKey, shop } from '../action/shop.ts';
import { runWorkflow } from '../support/workflow.ts';

const lookups = Array.from({ length: 19 }, (_, n) => ({
  id: `order-${n}`,
  category: 'orders',
  prompt: `Order ${n}?`,
  expected: 'shipped',
}));
const casesWith = (days) => ({
  'evals/cases/shop.json': [
    ...lookups,
    { id: 'refunds-limit', category: 'refunds', prompt: 'Refund?', checks: [{ number: days }] },
  ],
});
const promptWith = (days, more = '') => ({ 'agent/system.md': `Be helpful.\nRefunds take ${days} days.\n${more}` });
const command = '/passbar accept refunds-limit: Refunds are now 60 days.';

/** A team with 20 cases, the default rules, and the workflows of `init`. Each attempt is one request to the model. */
async function team() {
  const files = {
    'evals/passbar.yaml': { agents: config.agents, bars: { default: '90%' }, approvers: ['maintainer'] },
  };
  const world = await shop({ baseline: false, files: { ...files, ...casesWith(30), ...promptWith(30) } });
  const { hub, env, model, modelRequests, cli, push } = world;
  model.reply = ({ prompt, system }) => (prompt === 'Refund?' ? `You have ${/\d+ days/.exec(system)}.` : 'shipped');
  await cli('init', '--action', 'acme/passbar');
  await cli('baseline');
  push('main');

  async function on(file, event, inputs = {}) {
    const before = modelRequests.length;
    const result = await runWorkflow(hub, file, event, { env, inputs, secrets: { ANTHROPIC_API_KEY: modelKey } });
    return result && { ...result, paid: modelRequests.length - before };
  }
  const check = (number, actor = 'contributor') => on('passbar.yml', hub.pullRequest(number, actor));
  const say = async (number, body, login = 'maintainer') =>
    on('passbar-accept.yml', await hub.comment(number, body, login));
  const bodies = async (number) => (await hub.comments(number)).map(({ body }) => body);
  return { ...world, on, check, say, bodies };
}

test('an intended change is blocked, accepted, queued and merged for little more than a harmless one', async () => {
  const { hub, propose, push, on, check, say, bodies } = await team();
  const night = () => on('passbar-drift.yml', hub.schedule());
  expect((await night()).code).toBe(0);
  const harmless = await check(await propose(promptWith(30, 'Be brief.'), { branch: 'brief' }));
  expect(harmless.code).toBe(0);

  const number = await propose(promptWith(60));
  const blocked = await check(number);
  expect(blocked).toMatchObject({ code: 1, cancelsEarlierRun: true, outputs: { flips: '1' } });
  expect((await bodies(number))[0]).toMatch(
    /refunds-limit[\s\S]*You have 60 days[\s\S]*\/passbar accept refunds-limit: WHY/,
  );

  const event = hub.pullRequest(number);
  const retitled = await on('passbar.yml', {
    ...event,
    payload: { ...event.payload, action: 'edited', changes: { title: {} } },
  });
  expect(retitled).toMatchObject({ code: 1, paid: 0, cancelsEarlierRun: false });

  push('topic', casesWith(60));
  const edited = await check(number);
  expect(edited).toMatchObject({ code: 1, report: { accept: { names: ['refunds-limit'] } } });

  const head = hub.head('topic');
  expect(await say(number, 'Looks good to me.')).toBeUndefined();
  expect([(await say(number, command, 'stranger')).code, hub.head('topic')]).toEqual([1, head]);
  const accepted = await say(number, command);
  expect(accepted).toMatchObject({ code: 0, paid: 0, summary: expect.stringContaining('running again') });
  const green = await check(number, 'github-actions[bot]');
  expect(green).toMatchObject({ code: 0, paid: 0, report: { approvals: [{ by: 'maintainer', confirmed: true }] } });

  expect(blocked.paid + edited.paid - harmless.paid).toBeLessThanOrEqual(30);

  const entry = hub.mergeGroup(number);
  expect(await on('passbar.yml', entry)).toMatchObject({ code: 0, paid: 0 });
  hub.git('update-ref', 'refs/heads/main', entry.sha);
  hub.closePull(number, { merged: true });
  const thread = await bodies(number);
  expect(await check(number)).toMatchObject({ code: 0, paid: 0 });
  expect(await bodies(number)).toEqual(thread);

  expect([(await night()).code, await hub.issues()]).toEqual([0, []]);
  const reverted = await check(await propose(promptWith(30), { branch: 'revert' }));
  expect(reverted).toMatchObject({ code: 1, outputs: { flips: '1' } });
});

test('a drop that is accepted as it is costs nothing more, and the check then passes', async () => {
  const { propose, check, say } = await team();
  const number = await propose(promptWith(60));
  const blocked = await check(number);

  expect(blocked.paid - 20 * 3).toBeLessThanOrEqual(30);
  expect(await say(number, command)).toMatchObject({ code: 0, paid: 0 });
  expect(await check(number)).toMatchObject({ code: 0, paid: 0 });
});

test('a push that races the comment is not accepted, and the manual workflow records only what changed', async () => {
  const { hub, propose, push, on, check, bodies } = await team();
  const number = await propose({ ...promptWith(60), ...casesWith(60) });
  await check(number);
  const comment = await hub.comment(number, command);
  const pushed = push('topic', { ...promptWith(600), ...casesWith(600) });

  expect([(await on('passbar-accept.yml', comment)).code, hub.head('topic')]).toEqual([1, pushed]);
  expect((await bodies(number)).at(-1)).toContain('has moved');

  const recorded = await on('passbar-baseline.yml', hub.dispatch('topic'), { note: 'Yes, 600.' });
  expect(recorded).toMatchObject({ code: 0, report: { total: 1 } });
  expect((await check(number)).code).toBe(0);
});

test('a fork and Dependabot are told how to get a key, and a fork cannot be accepted by comment', async () => {
  const { hub, propose, on, check, say, bodies } = await team();
  const fork = await propose(promptWith(30, 'Be brief.'), { fork: true });
  expect(await check(fork)).toMatchObject({ code: 1, paid: 0, summary: expect.stringContaining('passbar fork check') });
  const reviewed = { 'pull-request': fork, commit: hub.head('topic') };
  expect((await on('passbar-fork.yml', hub.dispatch(), reviewed)).code).toBe(0);
  expect(await check(fork)).toMatchObject({ code: 0, paid: 0 });
  expect((await say(fork, command)).code).toBe(1);
  expect((await bodies(fork)).at(-1)).toContain(`gh pr checkout ${fork}`);

  const bump = await propose(promptWith(30, 'Be kind.'), { branch: 'dependabot/bump', author: 'dependabot[bot]' });
  expect(await check(bump, 'dependabot[bot]')).toMatchObject({ code: 1, paid: 0 });
  expect((await bodies(bump))[0]).toContain('Dependabot secret');
});
