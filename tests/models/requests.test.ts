import { connect } from 'node:net';
import { describe, expect, onTestFinished, test } from 'vitest';
import { runAgainst, runAgent, validateAgent, variable } from '../agents/anthropic-project.ts';
import { httpServer } from '../support/http-server.ts';
import { messagesApi } from '../support/messages-api.ts';

/** A proxy that opens tunnels only to loopback, and counts them. */
async function startProxy() {
  const { url, server } = await httpServer(() => ({ status: 400 }));
  const proxy = { url, tunnels: 0 };
  server.on('connect', (request, client) => {
    proxy.tunnels++;
    const target = connect(Number(request.url.split(':')[1]), '127.0.0.1');
    client.write('HTTP/1.1 200 OK\r\n\r\n');
    for (const socket of [client, target]) onTestFinished(() => void socket.on('error', () => {}).destroy());
    client
      .on('error', () => {})
      .pipe(target.on('error', () => {}))
      .pipe(client);
  });
  return proxy;
}

describe.each(['anthropic', 'openai'])('%s', (type) => {
  test('`request` and `headers` are sent, and a value from the environment is redacted', async () => {
    const headers = { 'X-Team': `team ${variable('TEAM_PASS')}`, 'X-Plain': 'yes' };
    const { requests, rows } = await runAgainst(({ headers }) => `I saw ${headers['x-team']}`, {
      agent: { type, headers, request: { temperature: 0.2, tool_choice: { type: 'auto' } } },
      env: { TEAM_PASS: 'dummy-value-1234\n' },
    });
    expect(requests[0].body).toMatchObject({ temperature: 0.2, tool_choice: { type: 'auto' } });
    expect(requests[0].headers).toMatchObject({ 'x-team': 'team dummy-value-1234', 'x-plain': 'yes' });
    expect(rows.one.attempts[0].answer).toBe('I saw team [redacted]');
  });

  test.each(['GITHUB_TOKEN', 'PASSBAR_HOLDOUT_KEY', 'COPY', 'UNSET'])('a header cannot take %s', async (name) => {
    const env = {
      GITHUB_TOKEN: 'dummy-github-token',
      PASSBAR_HOLDOUT_KEY: 'dummy-holdout',
      COPY: 'dummy-github-token',
    };
    const { code, report, requests } = await runAgainst(() => 'ok', {
      agent: { type, headers: { a: variable(name) } },
      env,
    });
    expect([code, report.reasons[0].code, requests]).toEqual([3, 'missing_key', []]);
  });

  test('requests go through HTTP_PROXY, unless NO_PROXY names the host', async () => {
    const proxy = await startProxy();
    const run = (env) => runAgainst(() => 'ok', { agent: { type }, env: { HTTP_PROXY: proxy.url, ...env } });
    expect([(await run({ NO_PROXY: '127.0.0.1' })).code, proxy.tunnels]).toEqual([0, 0]);
    expect([(await run({})).code, proxy.tunnels]).toEqual([0, 1]);
  });

  test('a request follows a redirect, and asks for no compression that it could not read', async () => {
    const api = await messagesApi(() => 'ok');
    onTestFinished(api.close);
    const { url } = await httpServer(({ path }) => ({ status: 307, headers: { location: api.url + path }, text: '' }));
    const base_url = type === 'openai' ? `${url}/v1` : url;
    expect((await runAgainst(() => 'wrong', { agent: { type, base_url } })).code).toBe(0);
    expect(api.requests[0].headers).not.toHaveProperty('accept-encoding');
  });

  test('a scripted run needs no key, no variable of a header and no proxy', async () => {
    const proxy = await startProxy();
    const { code } = await runAgent(
      { type, model: 'any', script: 's.json', headers: { a: variable('UNSET') } },
      {
        files: { 's.json': { default: [{ replies: ['ok'] }] } },
        env: { HTTP_PROXY: proxy.url },
        flags: ['--scripted'],
      },
    );
    expect([code, proxy.tunnels]).toEqual([0, 0]);
  });
});

test('the effort and the output schema share `output_config`', async () => {
  const { requests } = await runAgainst(() => ({ json: { a: 1 } }), {
    agent: { output_schema: 's.json', request: { output_config: { effort: 'low' } } },
    files: { 's.json': { type: 'object', properties: { a: { type: 'number' } } } },
    env: { ANTHROPIC_WORKSPACE_ID: 'wrkspc_dummy' },
  });
  expect(requests[0].body).toMatchObject({
    max_tokens: 32_000,
    output_config: { effort: 'low', format: { type: 'json_schema' } },
  });
  expect(requests[0].headers['anthropic-workspace-id']).toBe('wrkspc_dummy');
});

test.each([
  [{ request: { stream: true } }, '`agents.helper.request.stream` cannot be set'],
  [{ request: { messages: [] } }, '`agents.helper.request.messages` cannot be set'],
  [{ headers: { Authorization: 'Bearer $TEAM_KEY' } }, 'names a variable in a way that passbar does not read'],
  [{ headers: { Authorization: `Bearer ${variable('{ secrets.KEY }')}` } }, 'names a variable in a way'],
  [{ headers: { 'X Team': 'a' } }, '"X Team" is not the name of a header'],
  [{ provider: 'azure' }, '"azure"'],
])('validate refuses %j', async (keys, message) => {
  const result = await validateAgent({ type: 'anthropic', model: 'any', ...keys });
  expect(result).toEqual({ code: 2, text: expect.stringContaining(message) });
});

test("a refusal shows the API's details", async () => {
  const stop_details = { type: 'refusal', category: 'cyber', explanation: 'It could help an attack.' };
  const { url } = await httpServer(() => ({ json: { content: [], stop_reason: 'refusal', stop_details } }));
  const { rows } = await runAgainst(() => 'unused', { agent: { base_url: url } });
  expect(rows.one.attempts[0].reason).toBe('it stopped early: refusal (cyber: It could help an attack.)');
});

test('with `budget.usd`, an unknown price is inconclusive even for one attempt, and validate warns', async () => {
  const [agent, config] = [{ type: 'openai', model: 'odd-1' }, { budget: { usd: 5 } }];
  const { code, report } = await runAgainst(() => 'ok', { agent, config });
  expect([code, report.reasons.map(({ code }) => code)]).toEqual([3, ['budget']]);
  expect(await validateAgent(agent, { config })).toEqual({ code: 0, text: expect.stringContaining('price of odd-1') });
  expect((await validateAgent(agent)).text).not.toContain('price of odd-1');
});
