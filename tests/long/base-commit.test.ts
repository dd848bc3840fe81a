import { describe, expect, test } from 'vitest';
import { harmful, keyless, shop } from '../action/shop.ts';
import { tokenOf } from '../support/github.ts';
import { project } from '../support/project.ts';

/** A pull request whose target changed the harness after the branch left it, so the event's `base.sha` is stale. */
async function behindMain(changes, options = {}) {
  const world = await shop(options);
  const forkPoint = world.hub.head('main');
  const number = await world.propose(changes);
  const main = world.push('main', { 'agent/tone.md': 'Be kind.' });
  return { ...world, forkPoint, main, event: world.hub.pullRequest(number) };
}

const withoutOrigin = (workspace) => {
  workspace.git('remote', 'remove', 'origin');
  return workspace;
};

test('the base is the first parent of the merge commit, not the stale one in the event', async () => {
  const { run, event, main } = await behindMain({ 'README.md': 'Docs.' });

  const { code, report, workspace } = await run(event, keyless);

  expect({ code, base: report.base, total: report.total }).toEqual({ code: 0, base: main, total: 0 });
  expect(workspace.read('.git/config')).not.toMatch(/extraheader|token/i);
});

describe('a checkout of the head is held against its merge base', () => {
  test.each([
    ['at depth 1', 1, false],
    ['with all history', 0, false],
    ['at depth 1, when the API refuses', 1, true],
  ])('%s', async (_, depth, refused) => {
    const { hub, run, checkout, event, forkPoint } = await behindMain({ 'README.md': 'Docs.' });
    if (refused) hub.deny('contents: read');

    const { report } = await run(event, { workspace: checkout(hub.head('topic'), { depth }) });

    expect(report).toMatchObject({ base: forkPoint, total: 0 });
  });

  test('with all history, when neither origin nor the API answers', async () => {
    const { hub, run, checkout, event, forkPoint } = await behindMain({ 'README.md': 'Docs.' });
    hub.deny('contents: read');

    const { report } = await run(event, { workspace: withoutOrigin(checkout(hub.head('topic'), { depth: 0 })) });

    expect(report).toMatchObject({ base: forkPoint, total: 0 });
  });

  test('when the head is itself a merge', async () => {
    const { hub, repo, run, checkout, event, main } = await behindMain(harmful);
    repo.git('checkout', '-q', 'topic');
    repo.git('merge', '-q', 'main');
    hub.push();

    const { report } = await run(hub.pullRequest(event.payload.number), { workspace: checkout(hub.head('topic')) });

    expect(report).toMatchObject({ verdict: 'fail', base: main, triggers: ['agent/system.md'] });
  });
});

test('the fetch sends the token to GitHub, once, in place of any that the checkout kept', async () => {
  const { hub, run, checkout, event } = await behindMain({ 'README.md': 'Docs.' });
  const workspace = checkout(event.sha);
  workspace.git('remote', 'set-url', 'origin', `${hub.url}/acme/shop`);
  workspace.git('config', `http.${hub.url}/.extraheader`, 'Authorization: basic kept');

  await run(event, { workspace, env: { GITHUB_SERVER_URL: hub.url } });

  const { token } = hub.requests.find(({ line }) => line === 'GET /acme/shop/info/refs');
  expect(atob(token)).toBe(`x-access-token:${tokenOf('github-actions[bot]')}`);
});

test('with no way to the base, even a docs-only change does not pass', async () => {
  const { run, checkout, event } = await behindMain({ 'README.md': 'Docs.' });

  const result = await run(event, { workspace: withoutOrigin(checkout(event.sha)) });

  expect(result).toMatchObject({ code: 1, outputs: { verdict: 'inconclusive' } });
  expect(result.summary).toMatch(/base commit could not be read.*Run the job again/s);
});

test('a checkout of the target branch, or none at all, does not pass for want of changes', async () => {
  const { run, checkout, event, main } = await behindMain(harmful);

  const wrong = await run(event, { workspace: checkout(main) });
  const none = await run(event, { workspace: project() });

  expect(wrong).toMatchObject({ code: 1, summary: expect.stringContaining('does not contain the commit under test') });
  expect(none).toMatchObject({ code: 1, summary: expect.stringContaining('Run actions/checkout') });
});

describe('an outdated merge commit does not pass', () => {
  test('when it lacks the newest push', async () => {
    const { hub, run, push, event } = await behindMain({ 'README.md': 'Docs.' });
    event.payload.pull_request.head.sha = push('topic', harmful);

    const result = await run(event);

    expect(hub.head('topic')).toBe(event.payload.pull_request.head.sha);
    expect(result).toMatchObject({
      code: 1,
      summary: expect.stringContaining('does not contain the commit under test'),
    });
  });

  test('when it merges into the branch that was the target before', async () => {
    const { hub, repo, run, propose } = await shop();
    await propose(harmful);
    repo.git('checkout', '-q', '-b', 'stacked', 'topic');
    repo.git('commit', '-q', '--allow-empty', '-m', 'Nothing');
    hub.push();
    const event = hub.pullRequest(await hub.openPull('stacked', { base: 'topic' }));
    expect((await run(event)).code).toBe(0);
    event.payload.pull_request.base.ref = 'main';

    expect(await run(event)).toMatchObject({ code: 1, summary: expect.stringContaining('Push a commit') });
  });
});
