import { expect, test } from 'vitest';
import { cases, harmful, harmless, keyless, shop } from '../action/shop.ts';

async function forked(changes) {
  const world = await shop();
  const { hub, run, checkout } = world;
  const number = await world.propose(changes, { fork: true });
  return {
    ...world,
    number,
    /** The fork's own run: no key, and a token that cannot write. */
    async keylessCheck() {
      hub.deny('pull-requests: write', 'statuses: write');
      return world.check(number, keyless).finally(() => hub.denied.clear());
    },
    dispatch: (commit = hub.head('topic'), ref = commit) =>
      run(hub.dispatch(), { inputs: { mode: 'check', 'pull-request': number, commit }, workspace: checkout(ref) }),
  };
}

test('a fork is not evaluated until a maintainer dispatches its commit, and again after a new push', async () => {
  const { hub, push, number, keylessCheck, dispatch, modelRequests } = await forked(harmless);

  const before = await keylessCheck();

  expect(before).toMatchObject({ code: 1, outputs: { verdict: 'inconclusive' } });
  expect(before.summary).toMatch(new RegExp(`not measured[^]*fork gets no secrets[^]*${hub.head('topic')}`));
  expect(modelRequests).toEqual([]);

  expect((await dispatch()).code).toBe(0);
  expect(hub.statuses).toMatchObject([{ sha: hub.head('topic'), context: 'passbar/evals', state: 'success' }]);
  expect((await hub.comments(number))[0].body).toContain('3 of 3 cases passing');
  expect(await keylessCheck()).toMatchObject({ code: 0, summary: expect.stringContaining('maintainer dispatched') });

  push('topic', harmful);
  expect((await keylessCheck()).outputs.verdict).toBe('inconclusive');
});

test('a failure is adopted too', async () => {
  const { keylessCheck, dispatch } = await forked(harmful);

  expect((await dispatch()).code).toBe(1);
  expect(await keylessCheck()).toMatchObject({ code: 1, outputs: { verdict: 'fail' } });
});

test('a status is not adopted on its own word', async () => {
  const { hub, push, keylessCheck, dispatch } = await forked(harmless);
  await dispatch();
  const [real] = hub.statuses;
  const sha = push('topic', harmful);
  await dispatch();
  const [failed] = hub.statuses;
  const forgeries = {
    "another commit's run": real.target_url,
    'a run that failed': failed.target_url,
    'a run in the fork': real.target_url.replace('/acme/', '/contributor/'),
  };

  for (const [name, target_url] of Object.entries(forgeries)) {
    hub.statuses.unshift({ ...real, sha, target_url });
    const { outputs, summary } = await keylessCheck();
    expect({ verdict: outputs.verdict, summary }, name).toEqual({
      verdict: 'inconclusive',
      summary: expect.stringContaining('No dispatched run stands behind'),
    });
  }
});

test('a receipt counts only on a dispatched run, since a fork can print one in its own', async () => {
  const { hub, keylessCheck, dispatch } = await forked(harmless);
  const { id } = await dispatch();
  hub.runs.get(String(id)).event = 'pull_request';

  expect((await keylessCheck()).outputs.verdict).toBe('inconclusive');
});

test('a passing status does not cover what the keyless check finds by itself', async () => {
  const { hub, keylessCheck, dispatch } = await forked({ ...harmless, 'evals/cases/shop.json': cases.slice(1) });
  await dispatch();
  hub.statuses[0].state = 'success';

  expect((await keylessCheck()).report.reasons[0].code).toBe('weakening');
});

test('a pass on an older suite is not adopted once the target has more cases', async () => {
  const { hub, repo, push, cli, keylessCheck, dispatch } = await forked(harmless);
  push('main', { 'evals/cases/more.json': { ...cases[0], id: 'more' } });
  await cli('baseline', '--new');
  repo.commit();
  hub.push();

  expect((await dispatch()).outputs).toMatchObject({ verdict: 'pass', total: '3' });
  expect(await keylessCheck()).toMatchObject({ code: 1, summary: expect.stringContaining('update the branch') });
});

test('nothing runs for a short id, a commit that is no longer the head, or another checkout', async () => {
  const { hub, push, dispatch, modelRequests } = await forked(harmless);
  const reviewed = hub.head('topic');
  const pushed = push('topic', harmful);

  expect((await dispatch(pushed.slice(0, 7), pushed)).summary).toContain('all 40 digits');
  expect((await dispatch(reviewed)).summary).toContain(`The pull request is at ${pushed}`);
  expect((await dispatch(pushed, hub.head('main'))).summary).toContain('actions/checkout');
  expect([modelRequests, hub.statuses]).toEqual([[], []]);
});

test('a dispatch that cannot leave its status names the permission and fails', async () => {
  const { hub, dispatch } = await forked(harmless);
  hub.deny('statuses: write');

  expect(await dispatch()).toMatchObject({ code: 1, summary: expect.stringContaining('`statuses: write`') });
});
