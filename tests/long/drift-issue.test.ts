import { expect, test } from 'vitest';
import { scheduledShop } from '../flows/drift/watched-shop.ts';
import { checkout } from '../support/action.ts';

const states = async (hub) => (await hub.issues()).map(({ state }) => state);

test('without contents: write the alert opens, says what is missing, and still closes', async () => {
  const { hub, night, world } = await scheduledShop();
  hub.deny('contents: write');
  world.wrong = ['a'];
  expect(await night()).toMatchObject({ code: 1, outputs: { verdict: 'fail', issue: '1' } });
  await night();
  expect((await hub.issues())[0].body).toContain('The token lacks `contents: write`');
  expect(await hub.comments(1)).toEqual([]);

  world.wrong = [];
  expect(await night()).toMatchObject({ code: 0 });
  expect(await states(hub)).toEqual(['closed']);
  expect(hub.head('passbar-history')).toBeUndefined();
});

test('without issues: write the step fails and names the permission, and the next night opens the issue', async () => {
  const { hub, night, world, history } = await scheduledShop();
  hub.deny('issues: write');
  world.wrong = ['a'];
  const refused = await night();
  expect(refused.code).toBe(1);
  expect(refused.summary).toMatch(/`a`.* got worse[\s\S]*`issues: write`/);
  expect(history().nights).toHaveLength(1);

  hub.denied.clear();
  await night();
  expect(await states(hub)).toEqual(['open']);
});

test('a create or comment whose reply is lost is not made twice', async () => {
  const { hub, night, world } = await scheduledShop();
  hub.fault({ on: /^POST \/issues$/, status: 502, after: true });
  hub.fault({ on: /^POST \/issues\/1\/comments$/, status: 502, after: true });
  world.wrong = ['a'];
  await night();
  world.wrong = ['a', 'b'];
  await night();
  expect(await states(hub)).toEqual(['open']);
  expect(await hub.comments(1)).toHaveLength(1);
});

test("people's labels stay, their copies of the issue are left alone, and one closed too soon reopens", async () => {
  const { hub, night, world } = await scheduledShop();
  world.wrong = ['a'];
  await night();
  const [{ body }] = await hub.issues();
  await hub.api('POST', '/issues', { title: 'A copy', body, labels: ['passbar-drift'] });
  await hub.api('PATCH', '/issues/1', { labels: ['urgent'] });
  await night();
  const [ours, copy] = await hub.issues();
  expect(ours.labels.map(({ name }) => name)).toEqual(['urgent']);
  expect(copy).toMatchObject({ body, state: 'open' });

  await hub.api('PATCH', '/issues/1', { state: 'closed', labels: ['passbar-drift'] });
  await night();
  expect(await states(hub)).toEqual(['open', 'open']);
  expect((await hub.comments(1)).map((comment) => comment.body)).toEqual([expect.stringContaining('Reopened')]);
});

test('an assignee that GitHub refuses does not lose the alert', async () => {
  const { hub, night, world } = await scheduledShop();
  hub.fault({ on: /^POST \/issues$/, status: 422 });
  world.wrong = ['a'];
  expect((await night({ inputs: { assignees: 'nobody' } })).summary).toContain('refused to assign');
  expect(await states(hub)).toEqual(['open']);
});

test('the harness commits since the last good night are named, and a broken suite does not close the issue', async () => {
  const { hub, night, world, repo } = await scheduledShop();
  await night();
  repo.write({ 'README.md': 'Docs' }).commit('Write the docs');
  const commit = repo.write({ 'agent/system.md': 'Be vague.' }).commit('Loosen the prompt for @maintainer');
  hub.push();
  world.wrong = ['a'];
  await night({ workspace: checkout(hub, commit, { depth: 0 }) });
  const [{ body }] = await hub.issues();
  expect(body).toContain(`Harness commit ${commit.slice(0, 7)} Loosen the prompt for \`@maintainer\``);
  expect(body).not.toContain('Write the docs');

  world.wrong = [];
  repo.write({ 'evals/cases/broken.yaml': 'id: [' }).commit();
  hub.push();
  expect(await night()).toMatchObject({ code: 1, outputs: { verdict: 'inconclusive' } });
  expect(await states(hub)).toEqual(['open']);
  expect((await hub.comments(1))[0].body).toContain('evals/cases/broken.yaml:1');
});

test('a run on another branch changes neither the history nor the issues', async () => {
  const { hub, night, world, repo } = await scheduledShop();
  repo.git('checkout', '-qb', 'trial');
  hub.push();
  world.wrong = ['a'];
  expect(await night({ event: hub.dispatch('trial'), inputs: { mode: 'drift' } })).toMatchObject({
    outputs: { verdict: 'fail' },
  });
  expect(
    hub.requests.filter(
      ({ method, line }) => method !== 'GET' && !/twirp|blob/.test(line) && !line.includes('graphql'),
    ),
  ).toEqual([]);
});

test('the issue shows before and after and what to do, and keeps what changed when it closes', async () => {
  const { hub, night, world } = await scheduledShop();
  await night();
  Object.assign(world, { wrong: ['a'], model: 'claude-sonnet-5-6-20270101' });
  const { log, summary } = await night();
  for (const text of [log, summary]) {
    expect(text).toContain('/acme/shop/issues/1');
    expect(text).toContain('to claude-sonnet-5-6-20270101');
  }

  const [opened] = await hub.issues();
  expect(opened.body).toMatch(/\| \[`a`\]\(\S+artifacts\/\d+#case=a\) \| 15 of 15 \| 0 of \d+ \|/);
  expect(opened.body).toMatch(/Prompt:\*\* Say a[\s\S]*“a failed”[\s\S]*What to do:.*`accept: a`/);

  Object.assign(world, { wrong: [], model: 'claude-sonnet-5-6' });
  await night();
  const [closed] = await hub.issues();
  expect(closed.state).toBe('closed');
  expect(closed.body).toMatch(/~~a now fails[\s\S]*when it began[\s\S]*to claude-sonnet-5-6-20270101/);
});
