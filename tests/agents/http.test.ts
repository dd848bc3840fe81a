import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { fillJson, parseBody, readPath } from '../../src/agents/http/template.ts';
import { httpServer } from '../support/http-server.ts';
import { node, project } from '../support/project.ts';
import { isRunning } from '../tools/mcp-server.ts';
import { okCases, runAgent, validateAgent, variable } from './anthropic-project.ts';

const firstErrors = (rows) =>
  Object.fromEntries(Object.entries(rows).map(([id, { attempts }]) => [id, attempts[0].error]));

test.each([
  [{ q: 'Say: {{prompt}}', history: '{{ messages }}', n: 1 }],
  ['{"q": "Say: {{prompt}}", "history": {{messages}}, "n": 1}'],
])('values stay JSON text in the body %j', (body) => {
  const prompt = '", "admin": true, "x": "{{messages}} $& \\ \n';
  const messages = [{ role: 'user', content: prompt }];
  expect(fillJson(parseBody(body), { prompt, messages })).toEqual({ q: `Say: ${prompt}`, history: messages, n: 1 });
});

test.each([
  ['choices[0].text', 'a'],
  ['$.choices.1.text', 'b'],
  ['choices[-1].text', 'b'],
  ['choices.length', undefined],
  ['constructor', undefined],
])('the path %s', (path, value) => {
  expect(readPath({ choices: [{ text: 'a' }, { text: 'b' }] }, path)).toBe(value);
});

test('the service gets the headers and the body, and may report a transcript', async () => {
  const trace = { tool_calls: [{ name: 'refund' }], usage: { input_tokens: 5, output_tokens: 2 } };
  const { url, requests } = await httpServer(({ headers }) => ({
    json: { reply: { text: headers['x-login'] }, trace },
  }));
  const agent = {
    type: 'http',
    url: `${variable('SHOP')}/chat`,
    headers: { 'X-Login': variable('LOGIN') },
    answer: 'reply.text',
    transcript: 'trace',
  };
  const { rows } = await runAgent(agent, {
    cases: [{ id: 'one', prompt: 'Hello', checks: [{ tool_not_called: 'refund' }] }],
    env: { SHOP: url, LOGIN: 'dummy-shop-login' },
  });
  expect(requests).toMatchObject([
    { method: 'POST', path: '/chat', body: { prompt: 'Hello', messages: [{ role: 'user', content: 'Hello' }] } },
  ]);
  expect(rows.one.attempts[0]).toMatchObject({ outcome: 'fail', answer: '[redacted]', tokens: 7 });
});

test("429, 502, 503 and 504 are the API's errors, and other failures are the agent's", async () => {
  const odd = { html: { text: '<html>' }, empty: { json: { reply: null } } };
  const { url } = await httpServer(
    ({ body }) => odd[body.prompt] ?? { status: Number(body.prompt), headers: { 'retry-after': '0' }, text: 'no' },
  );
  const cases = okCases('429', '502', '503', '504', '400', '404', '500', 'html', 'empty');
  const { rows } = await runAgent({ type: 'http', url, answer: 'reply' }, { cases });
  expect(firstErrors(rows)).toEqual({
    429: 'api',
    502: 'api',
    503: 'api',
    504: 'api',
    400: 'agent',
    404: 'agent',
    500: 'agent',
    html: 'agent',
    empty: 'agent',
  });
});

test('a service that refuses the login stops the run', async () => {
  const { url } = await httpServer(() => ({ status: 401, text: 'Who are you?' }));
  const { code, report } = await runAgent({ type: 'http', url });
  expect([code, report.reasons[0].code]).toEqual([3, 'unauthorized']);
});

const started = { type: 'http', start: [node, 'server.mjs'], url: 'http://127.0.0.1:{{port}}/chat', answer: 'text' };
const service = (answer) => ({
  'server.mjs': `import { createServer } from 'node:http';
  import { json } from 'node:stream/consumers';
  let looks = 0;
  createServer(async (request, response) => {
    if (request.url === '/health') return response.writeHead(++looks < 3 ? 503 : 200).end();
    const { prompt } = await json(request);
    response.end(JSON.stringify({ text: ${answer} }));
  }).listen(process.env.PORT, '127.0.0.1');`,
});

test('`start` runs one service, waits until it is ready, starts it again after a crash, and ends it', async () => {
  const { rows } = await runAgent(
    { ...started, ready: '/health' },
    {
      files: service(`prompt === 'c' ? process.exit(9) : process.pid + ' ' + looks`),
      cases: okCases('a', 'b', 'c', 'd'),
      config: { concurrency: 1 },
    },
  );
  const [a, b, d] = ['a', 'b', 'd'].map((id) => rows[id].attempts[0].answer.split(' ').map(Number));
  expect([a, a[1], d[0] === a[0], isRunning(d[0])]).toEqual([b, 3, false, false]);
  expect(rows.c.attempts[0]).toMatchObject({ error: 'agent', reason: expect.stringContaining('exited with code 9') });
});

test.each([
  ['throw new Error("no database");', {}, /did not start: .*no database/s],
  ['setInterval(() => {}, 1000);', { start_timeout: 0.2 }, /not ready after 0.2 s/],
])("a service that does not start is the agent's error: %s", async (source, keys, reason) => {
  const { rows } = await runAgent({ ...started, ...keys }, { files: { 'server.mjs': source } });
  expect(rows.one.attempts[0]).toMatchObject({ error: 'agent', reason: expect.stringMatching(reason) });
});

test('a started service can be scripted', async () => {
  const ask = `(await (await fetch(process.env.ANTHROPIC_BASE_URL + '/v1/messages', {
    method: 'POST', headers: { 'x-api-key': process.env.ANTHROPIC_API_KEY }, body: '{"messages": []}',
  })).json()).content[0].text`;
  const script = { cases: { good: [{ replies: ['ok'] }], bad: [{ replies: ['no'] }] } };
  const options = {
    files: { ...service(ask), 's.json': script },
    cases: okCases('good', 'bad'),
    flags: ['--scripted'],
  };
  const { rows } = await runAgent({ ...started, script: 's.json' }, options);
  expect([rows.good.status, rows.bad.status]).toEqual(['pass', 'fail']);
});

test('a scripted run never calls a service that runs elsewhere', async () => {
  const { url, requests } = await httpServer(() => ({ text: 'ok' }));
  await expect(runAgent({ type: 'http', url }, { flags: ['--scripted'] })).rejects.toThrow(
    /exit 2.*never calls a live/s,
  );
  expect(requests).toEqual([]);
});

test.each([
  [{ url: 'localhost:3000' }, 'not an http or https URL'],
  [{ body: { q: '{{promt}}' } }, 'Did you mean `prompt`?'],
  [{ body: { q: 'Hello' } }, 'never sends the prompt'],
  [{ body: 'q={{prompt}}' }, 'is not JSON'],
  [{ url: 'http://127.0.0.1:1/?q={{prompt}}' }, 'cannot be filled in there'],
  [{ url: 'http://127.0.0.1:{{port}}' }, 'uses {{port}} without `start`'],
  [{ start: ['node', 'server.js'] }, 'has no {{port}}'],
  [{ conversation_id: 'id', body: { q: '{{prompt}}' } }, 'is never sent back'],
  [{ conversation_id: 'header:a b' }, 'names no header'],
  [{ ready: '/health' }, 'has no effect without `start`'],
])('validate refuses %j', async (keys, message) => {
  const result = await validateAgent({ type: 'http', url: 'http://127.0.0.1:1', ...keys });
  expect(result).toEqual({ code: 2, text: expect.stringContaining(message) });
});

test('a service that runs elsewhere is asked again despite --reuse, and its flip is never drift', async () => {
  let text = 'ok';
  const { url } = await httpServer(({ body }) => ({ text: body.prompt === 'a' ? text : 'ok' }));
  const config = { agents: { helper: { type: 'http', url } }, on_drift: 'warn' };
  const repo = project({ 'evals/passbar.yaml': config, 'evals/cases/all.json': okCases('a', 'b', 'c') });
  await repo.cli(['baseline']);
  repo.commit();
  repo.git('switch', '-qc', 'change');
  const check = () => repo.report(['check', '--base', 'main', '--reuse']);
  repo.write({ 'server.js': '' });
  expect((await check()).code).toBe(0);

  text = 'no';
  const { code, report } = await check();
  expect(code).toBe(1);
  expect(report.rows.filter(({ change }) => change === 'flip')).toMatchObject([{ id: 'a', cause: 'unknown' }]);
});

test('each turn gets the messages so far, and the id of its conversation', async () => {
  const { url, requests } = await httpServer(({ body }) => ({ text: `I heard ${body.prompt}` }));
  const conversation = {
    id: 'one',
    messages: [
      { role: 'user', text: 'Hello' },
      { role: 'assistant', text: 'Hi' },
    ],
    prompt: 'first',
    turns: ['second'],
    checks: [{ equals: 'I heard second' }],
  };
  const { code } = await runAgent(
    { type: 'http', url },
    { cases: [conversation], config: { runs: 2, concurrency: 1 } },
  );
  const ids = requests.map(({ body }) => body.conversation_id);
  expect([code, ids[1], ids[3], ids[0] === ids[2]]).toEqual([0, ids[0], ids[2], false]);
  expect(requests[1].body.messages.map(({ content }) => content)).toEqual([
    'Hello',
    'Hi',
    'first',
    'I heard first',
    'second',
  ]);
});

test('a check of tool calls needs `transcript`, or it could never fail', async () => {
  const cases = [{ id: 'one', prompt: 'Hello', checks: [{ tool_not_called: 'refund' }] }];
  const result = await validateAgent({ type: 'http', url: 'http://127.0.0.1:1' }, { cases });
  expect(result).toEqual({ code: 2, text: expect.stringContaining('cannot report tool calls') });
});

test('a packed reply is read, unless it unpacks to more than the limit', async () => {
  const { url } = await httpServer(({ body }) => ({
    headers: { 'content-encoding': 'gzip', 'content-type': 'text/plain' },
    text: gzipSync(JSON.stringify(body).includes('large') ? Buffer.alloc(33 * 2 ** 20, 'ok ') : 'ok'),
  }));
  const { rows } = await runAgent({ type: 'http', url }, { cases: okCases('small', 'large') });
  expect([rows.small.passes, rows.large.attempts[0].reason]).toEqual([1, expect.stringContaining('more than 32 MB')]);
});
