import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openHarness } from '../../src/project/harness.ts';
import { loadSuite } from '../../src/suite/load.ts';
import { okCases, runAgainst, validateAgent, variable } from '../agents/anthropic-project.ts';
import { httpServer } from '../support/http-server.ts';
import { node, project, repoRoot } from '../support/project.ts';
import { answerMcp, answerStateless, isRunning, stdioServer } from '../tools/mcp-server.ts';

const reference = join(repoRoot, 'node_modules/@modelcontextprotocol/server-everything/dist/index.js');
const own = {
  agent: { mcp_servers: { shop: { command: [node, 'server.mjs'] } } },
  files: { 'server.mjs': stdioServer },
};

/** A model that makes these calls in its first turn, and then says `ok`. */
const calling =
  (...tool_calls) =>
  ({ body }) =>
    body.messages.length === 1 ? { tool_calls } : 'ok';

test("the reference server's tools work, and it sees only the variables that the agent lists", async () => {
  const { code, requests, transcript } = await runAgainst(
    calling(
      { name: 'get-sum', arguments: { a: 2, b: 3 } },
      { name: 'get-sum', arguments: { a: 'two' } },
      { name: 'get-tiny-image' },
      { name: 'get-env' },
      { name: 'echo', arguments: { message: 'left out' } },
    ),
    {
      agent: {
        mcp_servers: { all: { command: [node, reference, 'stdio'], tools: ['get-sum', 'get-tiny-image', 'get-env'] } },
        env: ['SHOP_NAME', 'GITHUB_TOKEN'],
      },
      env: { SHOP_NAME: 'pens', OTHER: 'hidden', GITHUB_TOKEN: 'dummy-github-token' },
    },
  );
  const [sum, invalid, image, env, echo] = transcript('one').tool_calls;
  expect([code, sum.error, invalid.error, echo.error]).toEqual([0, undefined, 'invalid_arguments', 'unknown_tool']);
  expect(sum.result).toContain('5');
  expect(image).toEqual({
    name: 'get-tiny-image',
    arguments: {},
    result: expect.stringContaining('[image/png]'),
    duration_ms: expect.any(Number),
  });
  expect(requests[1].body.messages[2].content[2].content[0]).toMatchObject({
    type: 'image',
    source: { media_type: 'image/png' },
  });
  const names = Object.keys(JSON.parse(env.result));
  expect(names.filter((name) => /SHOP|OTHER|TOKEN|KEY/.test(name))).toEqual(['SHOP_NAME']);
});

test('each attempt has a fresh server, which is ended afterwards', async () => {
  const calls = [{ name: 'count' }, { name: 'count' }, { name: 'pid' }, { name: 'refuse' }, { name: 'throw' }];
  const { transcript } = await runAgainst(calling(...calls), { ...own, cases: okCases('a', 'b') });
  for (const id of ['a', 'b']) {
    const [first, second, pid, refused, thrown] = transcript(id).tool_calls;
    expect([first.result, second.result, refused.error, thrown.error]).toEqual(['1', '2', 'failed', 'failed']);
    expect(isRunning(Number(pid.result))).toBe(false);
  }
});

test.each([
  ['crashes in a call', own, /the MCP server shop failed: .* exited with code 7: out of pens/],
  [
    'is not there',
    { agent: { mcp_servers: { shop: { command: ['no-such-program'] } } } },
    /no-such-program was not found/,
  ],
  [
    'lacks a listed tool',
    { ...own, agent: { mcp_servers: { shop: { ...own.agent.mcp_servers.shop, tools: ['gone'] } } } },
    /no tool named gone/,
  ],
])("a server that %s is the agent's error", async (_, options, reason) => {
  const { rows } = await runAgainst(calling({ name: 'crash' }), options);
  expect(rows.one.attempts[0]).toMatchObject({ error: 'agent', reason: expect.stringMatching(reason) });
});

test('two sources cannot offer the same tool', async () => {
  const tools = `export default () => [{ name: 'count', input_schema: { type: 'object' }, run() {} }];`;
  const options = { agent: { ...own.agent, tools: 'tools.mjs' }, files: { ...own.files, 'tools.mjs': tools } };
  await expect(runAgainst(() => 'ok', options)).rejects.toThrow(
    /exit 2.*"count" from both tools.mjs and the MCP server shop/s,
  );
});

async function runRemote(override = () => undefined) {
  const remote = await httpServer((request) => {
    const own = override(request);
    if (own) return own;
    const json = request.method === 'POST' && answerMcp(request.body);
    return json
      ? { json, headers: { 'mcp-session-id': 'session-1' } }
      : { status: request.method === 'GET' ? 405 : 202, text: '' };
  });
  const shop = { url: `${remote.url}/mcp`, headers: { Authorization: `Bearer ${variable('SHOP_LOGIN')}` } };
  const result = await runAgainst(calling({ name: 'count' }), {
    agent: { mcp_servers: { shop } },
    env: { SHOP_LOGIN: 'dummy-shop-login' },
  });
  return { ...result, remote };
}

test('a server that speaks only the stateless protocol works, on stdio and on HTTP', async () => {
  const files = { 'server.mjs': stdioServer.replace('= answerMcp(', () => `= (${answerStateless})(`) };
  const local = await runAgainst(calling({ name: 'count' }), { ...own, files });
  const remote = await runRemote(({ body }) => {
    const json = answerStateless(body);
    return { json, status: json.error ? 400 : 200 };
  });
  for (const { transcript, requests } of [local, remote]) {
    expect([transcript('one').tool_calls[0]?.result, requests[0].system]).toEqual(['7', 'Count.']);
  }
});

test('a server that crashes in the handshake, and ignores other requests, is reported by its crash', async () => {
  const server = `process.stdin.on('data', (data) => data.includes('"initialize"') && process.exit(7));`;
  const { rows } = await runAgainst(calling({ name: 'count' }), { ...own, files: { 'server.mjs': server } });
  expect(rows.one.attempts[0]).toMatchObject({ error: 'agent', reason: expect.stringMatching(/code 7/) });
});

/** Runs one call of each tool, by the name that the model is given. */
async function runTools(tools, result, options = {}) {
  const { url, requests: received } = await httpServer(({ body }) => {
    if (body.id === undefined) return { status: body ? 202 : 405, text: '' };
    const usual = body.method === 'initialize' && { ...answerMcp(body).result, instructions: 'Count twice.' };
    return {
      json: { jsonrpc: '2.0', id: body.id, result: usual || (body.method === 'tools/list' ? { tools } : result) },
    };
  });
  const callAll = (request) =>
    calling(...request.body.tools.map(({ name }) => ({ name, arguments: { id: 1 } })))(request);
  return { ...(await runAgainst(callAll, { agent: { mcp_servers: { shop: { url } } }, ...options })), received };
}

test("tools that model APIs would refuse are reshaped, and checks use the server's names", async () => {
  const byId = { properties: { id: { type: 'number' } }, required: ['id'] };
  const byTags = { properties: { tags: { type: 'array' } }, required: ['tags'] };
  const tools = [
    { name: 'stock.count', inputSchema: { type: 'object' } },
    {
      name: 'stock_count',
      inputSchema: { type: 'object', anyOf: [{ $ref: '#/$defs/byId' }, byTags], $defs: { byId } },
    },
    { name: 'x'.repeat(100), inputSchema: { type: 'object', allOf: [byTags] } },
  ];
  const cases = [{ id: 'one', prompt: 'Hi', checks: [{ tool_not_called: 'stock.count' }] }];
  const { rows, requests, received, transcript } = await runTools(tools, { content: [] }, { cases });
  const offered = requests[0].body.tools;
  expect(offered.map(({ name }) => name)).toEqual(['stock_count_2', 'stock_count', 'x'.repeat(64)]);
  expect(offered[0].input_schema).toEqual({ type: 'object', properties: {} });
  expect(offered[1].input_schema.properties).toEqual({ id: { type: 'number' }, tags: { type: 'array', items: {} } });
  expect([offered[1].input_schema.anyOf, requests[0].system]).toEqual([undefined, 'Count twice.']);
  expect(received.flatMap(({ body }) => body.params?.name ?? [])).toEqual(['stock.count', 'stock_count']);
  expect([rows.one.status, transcript('one').tool_calls[2].error]).toEqual(['fail', 'invalid_arguments']);
});

test.each([
  ['Found pens.', { pens: 7 }, 'Found pens.\n{"pens":7}'],
  ['{ "pens": 7 }', { pens: 7 }, '{ "pens": 7 }'],
  ['7', { result: 7 }, '7'],
])('the text %j with the structured content %j gives %j', async (text, structuredContent, result) => {
  const tools = [{ name: 'count', inputSchema: { type: 'object' } }];
  const { requests, transcript } = await runTools(tools, { content: [{ type: 'text', text }], structuredContent });
  expect([transcript('one').tool_calls[0].result, requests[1].body.messages[2].content[0].content]).toEqual([
    result,
    result,
  ]);
});

test('a remote server gets the headers, and its session is ended', async () => {
  const { code, transcript, remote } = await runRemote();
  expect([code, transcript('one').tool_calls[0].error]).toEqual([0, undefined]);
  expect(new Set(remote.requests.map(({ headers }) => headers.authorization))).toEqual(
    new Set(['Bearer dummy-shop-login']),
  );
  expect(remote.requests.at(-1).method).toBe('DELETE');
});

test.each([
  [503, 'api'],
  [500, 'agent'],
])('a %i from a remote server is an error of the %s', async (status, error) => {
  const { rows } = await runRemote(({ body }) => (body.method === 'tools/call' ? { status, text: 'no' } : undefined));
  expect(rows.one.attempts[0].error).toBe(error);
});

test("a stream of events that ends without its reply is the API's error at once", async () => {
  const runWith = (toData) =>
    runRemote(({ body }) => {
      if (body.method !== 'tools/call') return undefined;
      return { headers: { 'content-type': 'text/event-stream' }, text: `data: ${toData(body)}` };
    });
  expect((await runWith((body) => `${JSON.stringify(answerMcp(body))}\n\n`)).code).toBe(0);
  const { rows } = await runWith(() => '{"jsonrpc":');
  expect(rows.one.attempts[0]).toMatchObject({ error: 'api', reason: expect.stringContaining('before its reply') });
});

test('a remote server that refuses the login stops the run', async () => {
  const { code, report } = await runRemote(() => ({ status: 401, text: 'dummy-shop-login is unknown' }));
  expect([code, report.reasons[0].code]).toEqual([3, 'unauthorized']);
  expect(JSON.stringify(report)).not.toContain('dummy-shop-login');
});

test.each([
  [{}, 'has no `command` and no `url`'],
  [{ command: ['a'], url: 'http://127.0.0.1:1' }, 'has both'],
  [{ command: ['a'], headers: { a: 'b' } }, 'has `headers`, but no `url`'],
  [{ url: 'localhost/mcp' }, 'not an http or https URL'],
  [{ command: 'node server.js' }, 'command'],
])('validate refuses the server %j', async (shop, message) => {
  const result = await validateAgent({ type: 'openai', model: 'any', mcp_servers: { shop } });
  expect(result).toEqual({ code: 2, text: expect.stringContaining(message) });
});

test.each([
  ['an MCP server', { type: 'openai', model: 'any', mcp_servers: { shop: { command: ['node', 'server.mjs'] } } }],
  ['a started service', { type: 'http', url: 'http://127.0.0.1:{{port}}', start: ['node', 'server.mjs'] }],
])('what %s imports is harness', async (_, agent) => {
  const { dir } = project({
    'evals/passbar.yaml': { agents: { shop: { ...agent, harness: ['notes.md'] } } },
    'evals/cases/all.json': okCases('one'),
    'server.mjs': `import './orders.mjs';`,
    'orders.mjs': '',
    'notes.md': '',
    'other.mjs': '',
  });
  const suite = await loadSuite(dir, 'evals');
  expect(openHarness(suite.project, suite.config.agents.shop).files).toEqual(['notes.md', 'orders.mjs', 'server.mjs']);
});
