import { expect, test } from 'vitest';
import { upsertComment } from '../../src/github/comment.ts';
import { connected } from './connected.ts';

async function thread(options = {}) {
  const { hub, github, pull } = await connected(options);
  return {
    hub,
    post: (text, about = {}) =>
      upsertComment(github, { pull, suite: 'evals', commit: 'aaa', runId: 1, quiet: false, text, ...about }),
    write: (body, login) => hub.api('POST', `/issues/${pull}/comments`, { body }, login),
    lastLines: async () => (await hub.comments(pull)).map(({ body }) => body.split('\n').at(-1)),
  };
}

test.each(['github-actions[bot]', 'evals-app[bot]', 'maintainer'])(
  "as %s, ours is updated and others' copies of the marker are untouched",
  async (login) => {
    const { post, write, lastLines } = await thread({ login });
    const otherBot = login === 'evals-app[bot]' ? 'github-actions[bot]' : 'evals-app[bot]';
    await write('<!-- passbar check evals -->\nforged', 'contributor');
    await write('<!-- passbar check evals -->\nechoed', otherBot);
    await write('> <!-- passbar check evals -->\nquoted', login);

    await post('first');
    await post('second');

    expect(await lastLines()).toEqual(['forged', 'echoed', 'quoted', 'second']);
  },
);

test('our comment is found on page 3', async () => {
  const { post, write, lastLines } = await thread();
  for (let n = 0; n < 205; n++) await write('chatter', 'contributor');

  await post('first');
  await post('second');

  expect((await lastLines()).slice(204)).toEqual(['chatter', 'second']);
});

test('each suite keeps its own comment', async () => {
  const { post, lastLines } = await thread();

  await post('longer name', { suite: 'evals --> 2' });
  await post('first');
  await post('second');

  expect(await lastLines()).toEqual(['longer name', 'second']);
});

test("an older push's run leaves a newer push's comment alone, but a re-run of the same commit updates it", async () => {
  const { post, lastLines } = await thread();
  await post('newer push', { commit: 'bbb', runId: 3 });

  await post('older push', { commit: 'aaa', runId: 1 });
  expect(await lastLines()).toEqual(['newer push']);
  await post('same push', { commit: 'bbb', runId: 2 });
  expect(await lastLines()).toEqual(['same push']);
});

test('a comment deleted just before its update is posted anew, with secrets redacted', async () => {
  const { hub, post, lastLines } = await thread();
  await post('first');
  hub.fault({ on: /^PATCH/, before: () => hub.api('DELETE', '/issues/comments/1', undefined, 'github-actions[bot]') });

  await post('holds a-secret');

  expect(await lastLines()).toEqual(['holds [redacted]']);
});

test.each([
  ['a 502 after the comment was made', { status: 502, after: true }],
  ['a reset after it was made', { drop: 'reset', after: true }],
  ['no reply after it was made', { drop: 'hang', after: true }],
  ['a 500 before it was made', { status: 500 }],
  ['a 403 with retry-after', { status: 403, message: 'Slow down', headers: { 'retry-after': '1' } }],
  ['a bare 429', { status: 429 }],
])('%s leaves exactly one comment', async (_, fault) => {
  const { hub, post, lastLines } = await thread({ timeoutMs: fault.drop === 'hang' ? 1500 : 30_000 });
  hub.fault({ on: /^POST \/issues/, ...fault });

  await post('only');

  expect(await lastLines()).toEqual(['only']);
});

test('a list of comments that is cut short is not taken for an empty one', async () => {
  const { hub, post, lastLines } = await thread();
  await post('first');
  hub.fault({ on: /^GET \/issues/, drop: 'cut' });

  await post('second');

  expect(await lastLines()).toEqual(['second']);
});

test('a rate limit that lasts an hour is not waited for, nor taken for a missing permission', async () => {
  const { hub, post } = await thread();
  const headers = { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': String(Math.round(Date.now() / 1000) + 3600) };
  hub.fault({ on: /./, times: 9, status: 403, message: 'API rate limit exceeded', headers });

  await expect(post('never')).rejects.toThrow('API rate limit exceeded');
  expect(hub.requests).toHaveLength(1);
});

test('a new comment is not edited at once, though GitHub trims it', async () => {
  const { post, lastLines } = await thread();

  await post('text\n');

  expect(await lastLines()).toEqual(['text']);
});

test.each([
  ['is not found', { status: 404 }],
  ['lists errors', { status: 200, json: { data: null, errors: [{ type: 'FORBIDDEN', message: 'Not accessible' }] } }],
])("where GraphQL %s, the workflow's own comment is still updated", async (_, fault) => {
  const { hub, post, lastLines } = await thread();
  hub.fault({ on: /graphql/, ...fault });

  await post('first');
  await post('second');

  expect(await lastLines()).toEqual(['second']);
});
