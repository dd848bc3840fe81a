import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openHarness } from '../../src/project/harness.ts';
import { loadSuite } from '../../src/suite/load.ts';
import { okCases, runAgainst, validateAgent, variable } from '../agents/anthropic-project.ts';
import { httpServer } from '../support/http-server.ts';
import { node, project, repoRoot } from '../support/project.ts';
import { answerMcp, isRunning, stdioServer } from './mcp-server.ts';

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
    const json = request.method === 'POST' && answerMcp(request.body);
    const normal = json
      ? { json, headers: { 'mcp-session-id': 'session-1' } }
      : { status: request.method === 'GET' ? 405 : 202, text: '' };
    return override(request) ?? normal;
  });
  const shop = { url: `${remote.url}/mcp`, headers: { Authorization: `Bearer ${variable('SHOP_LOGIN')}` } };
  const result = await runAgainst(calling({ name: 'count' }), {
    agent: { mcp_servers: { shop } },
    env: { SHOP_LOGIN: 'dummy-shop-login' },
  });
  return { ...result, remote };
}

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
