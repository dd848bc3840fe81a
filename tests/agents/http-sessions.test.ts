import { expect, test } from 'vitest';
import { httpServer } from '../support/http-server.ts';
import { node } from '../support/project.ts';
import { okCases, runAgent, variable } from './anthropic-project.ts';

const cases = [{ id: 'one', prompt: 'first', turns: ['second'], checks: [{ equals: 'ok' }] }];
const twice = { cases, config: { runs: 2, concurrency: 1 } };
const body = { q: '{{prompt}}' };

test('a conversation keeps its cookies, and the next one starts without them', async () => {
  const { url, requests } = await httpServer(({ number }) => ({
    headers: { 'set-cookie': [`sid=${number}; Path=/; HttpOnly`, 'old=1', 'old=; Max-Age=0'] },
    text: 'ok',
  }));
  const { code } = await runAgent({ type: 'http', url, body, headers: { Cookie: 'lang=en; sid=0' } }, twice);
  expect([code, ...requests.map(({ headers }) => headers.cookie)]).toEqual([
    0,
    'lang=en; sid=0',
    'lang=en; sid=1',
    'lang=en; sid=0',
    'lang=en; sid=3',
  ]);
});

test.each(['session.id', 'header:X-Session'])('the id at %s is sent back as it is', async (conversation_id) => {
  const id = `${variable('HOME')}/1`;
  const { url, requests } = await httpServer(() => ({
    headers: { 'x-session': id },
    json: { text: 'ok', session: { id } },
  }));
  const places = {
    url: `${url}/?id={{conversation_id}}`,
    headers: { 'X-Id': '{{conversation_id}}' },
    body: { ...body, id: '{{conversation_id}}' },
  };
  await runAgent({ type: 'http', ...places, answer: 'text', conversation_id }, twice);
  const conversation = [
    ['/?id=', undefined, undefined],
    [`/?id=${encodeURIComponent(id)}`, id, id],
  ];
  expect(requests.map(({ path, headers, body }) => [path, headers['x-id'], body.id])).toEqual([
    ...conversation,
    ...conversation,
  ]);
});

test.each([
  [{ body }, 'nothing links this turn'],
  [{ conversation_id: 'id' }, 'gave no id at `id`'],
])('a turn that the service cannot link to the last is an error: %j', async (keys, reason) => {
  const { url } = await httpServer(() => ({ text: 'ok' }));
  const { rows } = await runAgent({ type: 'http', url, ...keys }, { cases });
  expect(rows.one.attempts[0]).toMatchObject({ error: 'agent', reason: expect.stringContaining(reason) });
});

test("a route of the AI SDK gets the conversation in that SDK's form", async () => {
  const { url, requests } = await httpServer(() => ({ text: 'ok' }));
  await runAgent({ type: 'http', url, body: { messages: '{{ui_messages}}' } }, { cases });
  expect(requests[1].body.messages[1]).toEqual({ id: '1', role: 'assistant', parts: [{ type: 'text', text: 'ok' }] });
});

const started = { type: 'http', start: [node, 'server.mjs'], url: 'http://127.0.0.1:{{port}}/chat' };
const server = (first, answer) => ({
  'server.mjs': `import { mkdirSync } from 'node:fs';
  import { createServer } from 'node:http';
  import { setTimeout } from 'node:timers/promises';
  const ask = async () => (await (await fetch(process.env.ANTHROPIC_BASE_URL + '/v1/messages', { method: 'POST', body: '{"messages": []}' })).json()).content[0].text;
  let isLocked;
  const lock = () => { if (!isLocked) mkdirSync('lock'); isLocked = true; };
  ${first};
  createServer(async (_, response) => response.end(${answer})).listen(process.env.PORT, '127.0.0.1');`,
});

test.each([
  ['before it listens', 'lock()'],
  ['after it listens', ''],
])('a service that takes a lock %s runs as one copy', async (_, first) => {
  const files = server(first, `(lock(), await setTimeout(150, 'ok'))`);
  const { code, rows, stderr } = await runAgent(started, {
    files,
    cases: okCases('a', 'b', 'c', 'd'),
    config: { concurrency: 4 },
  });
  expect([code, ...Object.values(rows).map(({ attempts }) => attempts.length)]).toEqual([0, 1, 1, 1, 1]);
  expect(stderr.match(/A further copy of \S+ did not run/g)).toHaveLength(1);
});

test('a service that crashes in every copy is still an error', async () => {
  const files = server('', `(await setTimeout(100), process.exit(9))`);
  const { rows } = await runAgent(started, { files, cases: okCases('a', 'b'), config: { concurrency: 2 } });
  expect([rows.a.attempts[0].error, rows.b.attempts[0].error]).toEqual(['agent', 'agent']);
});

test('a started service needs no `transcript` for a forbidden call to fail it', async () => {
  const replies = [{ text: 'ok', tool_calls: [{ name: 'refund' }] }];
  const files = { ...server('', 'await ask()'), 's.json': { default: [{ replies }] } };
  const forbidding = [{ id: 'one', prompt: 'Hello', checks: [{ tool_not_called: 'refund' }] }];
  const { rows } = await runAgent(
    { ...started, script: 's.json' },
    { files, cases: forbidding, flags: ['--scripted'] },
  );
  expect(rows.one.attempts[0]).toMatchObject({ outcome: 'fail', answer: 'ok' });
});

test('a request at start-up is answered, and is no part of the first attempt', async () => {
  const files = { ...server('await ask()', 'await ask()'), 's.json': { default: [{ replies: ['ok'] }] } };
  const { code, rows } = await runAgent({ ...started, script: 's.json' }, { files, flags: ['--scripted'] });
  expect([code, rows.one.attempts[0].model_calls]).toEqual([0, 1]);
});
