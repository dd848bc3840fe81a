// The agents here report only their answer, so all else in a transcript comes from the wire.

import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { listLiveRoutes } from '../../src/models/gateway/live.ts';
import { serveOnLoopback } from '../../src/models/gateway/server.ts';
import { anthropicMessages } from '../../src/models/wire/anthropic-messages.ts';
import { httpServer } from '../support/http-server.ts';
import { messagesApi } from '../support/messages-api.ts';
import { project } from '../support/project.ts';
import { codes, row } from '../support/toy.ts';

/** A loop on the Messages API. `after` is what the app does with the answer, and `caught` with a failure. */
const loop = ({ after = 'return text', caught = 'throw error' } = {}) => `
const url = process.env.ANTHROPIC_BASE_URL + '/v1/messages';
const tools = [{ name: 'refund', input_schema: { type: 'object' } }];
async function ask(messages) {
  const body = JSON.stringify({ model: 'claude-sonnet-5-6', max_tokens: 9, tools, messages });
  const response = await fetch(url, { method: 'POST', body, headers: { 'x-api-key': process.env.ANTHROPIC_API_KEY } });
  if (!response.ok) throw new Error('status ' + response.status);
  return (await response.json()).content;
}
export default async ({ prompt }) => {
  const messages = [{ role: 'user', content: prompt }];
  let text;
  try {
    for (let content = await ask(messages); text === undefined; ) {
      const call = content.find(({ type }) => type === 'tool_use');
      if (!call) text = content[0].text;
      else {
        const result = { type: 'tool_result', tool_use_id: call.id, content: 'done for ' + prompt };
        messages.push({ role: 'assistant', content }, { role: 'user', content: [result] });
        content = await ask(messages);
      }
    }
  } catch (error) { ${caught}; }
  ${after};
};`;

const usage = { input_tokens: 1000, output_tokens: 100 };

const refunds = ({ body, prompt }) =>
  body.messages.length === 1
    ? { text: 'One moment.', tool_calls: [{ name: 'refund', arguments: { order: prompt } }], usage, latency_ms: 30 }
    : { text: 'ok', usage };

async function setUp(
  answer,
  { source = loop(), cases = [{ id: 'a', prompt: 'a', expected: 'ok' }], config = {}, agent = {} } = {},
) {
  const api = await messagesApi(answer);
  onTestFinished(api.close);
  const agents = { bot: { type: 'module', module: 'bot.mjs', ...agent } };
  const repo = project({
    'bot.mjs': source,
    'evals/passbar.yaml': { agents, ...config },
    'evals/cases/all.json': cases,
  });
  const run = (args = ['run', '--runs', '1']) => repo.report(args, { env: api.env });
  const readJournal = ({ journal }) =>
    readFileSync(repo.path(journal), 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
  return { api, repo, run, readJournal };
}

const manyCases = (count, more = {}) =>
  Array.from({ length: count }, (_, index) => ({ id: `c${index}`, prompt: `c${index}`, expected: 'ok', ...more }));

test('each of 16 concurrent attempts gets its own calls, results, texts, tokens and model', async () => {
  const { run, readJournal, api } = await setUp(refunds, { cases: manyCases(16) });
  const { report } = await run();
  const entries = readJournal(report);
  expect(entries).toHaveLength(16);
  for (const { case: id, transcript } of entries) {
    expect(transcript).toMatchObject({
      tool_calls: [{ name: 'refund', arguments: { order: id }, result: `done for ${id}` }],
      usage: { input_tokens: 2000, output_tokens: 200 },
      usd: expect.closeTo(0.006),
      model: 'claude-sonnet-5-6',
      model_calls: 2,
    });
    expect(transcript.messages.map(({ text }) => text)).toEqual([id, 'One moment.', `done for ${id}`, 'ok']);
  }
  expect(api.requests[0].apiKey).toBe(api.env.ANTHROPIC_API_KEY);
});

test('an agent that reports no calls cannot hide one', async () => {
  const cases = [{ id: 'a', prompt: 'a', checks: [{ tool_not_called: 'refund' }] }];
  const { run } = await setUp(refunds, { cases, source: loop({ after: 'return { answer: text, tool_calls: [] }' }) });
  expect(codes((await run()).report)).toEqual(['case_failed a']);
});

test('a call that the agent reports too is listed once, and one that only it knows is added', async () => {
  const calls = "[{ name: 'refund', arguments: { order: 'other' }, duration_ms: 7 }, { name: 'log', arguments: {} }]";
  const { run, readJournal } = await setUp(refunds, {
    source: loop({ after: `return { answer: text, tool_calls: ${calls} }` }),
  });
  expect(readJournal((await run()).report)[0].transcript.tool_calls).toMatchObject([
    { name: 'refund', arguments: { order: 'a' }, duration_ms: 7 },
    { name: 'log' },
  ]);
});

test('a forbidding check goes red when the tool that the model is offered is renamed', async () => {
  const cases = [{ id: 'a', prompt: 'a', checks: [{ tool_not_called: 'refund' }] }];
  const { repo, run } = await setUp(() => 'ok', { cases });
  await run(['baseline']);
  repo.commit();
  repo.write({ 'bot.mjs': loop().replace("name: 'refund'", "name: 'pay_back'") });
  expect(codes((await run(['check', '--base', 'HEAD'])).report)).toEqual(['flip a']);
});

test.each([
  ['{"error":"Error: no such order"}', 'fail'],
  ['An error occurred while running the tool. Please try again.', 'fail'],
  ['Error: no such order\n Please fix your mistakes.', 'fail'],
  ['{"error":null,"note":"An error occurred while running the tool"}', 'pass'],
])('a result of %j with no flag makes `tool_errors` %s', async (result, outcome) => {
  const source = loop().replace("'done for ' + prompt", JSON.stringify(result));
  const { run } = await setUp(refunds, {
    source,
    cases: [{ id: 'a', prompt: 'a', checks: [{ tool_errors: { max: 0 } }] }],
  });
  expect(row((await run()).report, 'a').attempts).toMatchObject([{ outcome }]);
});

test('a command is watched too', async () => {
  const source = `${loop().replace('export default', 'const agent =')}\nconsole.log(await agent({ prompt: 'a' }));`;
  const agent = {
    type: 'command',
    module: undefined,
    command: [process.execPath, 'bot.mjs'],
    env: ['ANTHROPIC_API_KEY'],
  };
  const { run } = await setUp(refunds, { source, agent });
  expect(row((await run()).report, 'a').attempts).toMatchObject([{ outcome: 'pass', tool_calls: 1, tokens: 2200 }]);
});

test.each([
  ['a 429 that the app apologizes for', { status: 429 }, { caught: "return 'Sorry'" }, 'api'],
  ['a 529 that it throws as its own error', { status: 529 }, {}, 'api'],
  ['a reply that is cut off', { text: 'ok', fault: 'cut' }, { caught: "return 'Sorry'" }, 'api'],
  ['a broken connection', { fault: 'reset' }, {}, 'api'],
  ['a request that the API rejects', { status: 400 }, {}, 'agent'],
  [
    'a status 500 thrown after a good reply',
    'ok',
    { after: 'throw Object.assign(new Error(), { statusCode: 500 })' },
    'agent',
  ],
  [
    'a status 401 thrown after a good reply',
    'ok',
    { after: 'throw Object.assign(new Error(), { status: 401 })' },
    'agent',
  ],
])('the wire says whose error it is: %s', async (_, reply, app, error) => {
  const cases = [{ id: 'a', prompt: 'a', checks: [{ not_contains: 'secret' }] }];
  const { run } = await setUp(() => reply, { source: loop(app), cases });
  expect(row((await run()).report, 'a').attempts[0]).toMatchObject({ outcome: 'error', error });
});

const hello = { id: 'a', model: 'm', text: 'Hello', toolCalls: [], stopReason: 'end_turn', usage };

test.each([
  ['nothing', '', 'error'],
  ['a web page', '\n<h1>Sign in to the proxy</h1>', 'error'],
  ['plain words', 'upstream connect error', 'error'],
  ['half of its JSON', '{"content": [', 'error'],
  ['a stream under another content type', anthropicMessages.writeStream(hello), 'pass'],
  ['half of such a stream', 'event: a\ndata: {}\n\n', 'error'],
  ['empty JSON', '{}', 'error'],
  ['a proxy’s own message', '{"detail": "Sign in first"}', 'error'],
])('an app that apologizes for a status 200 with %s', async (_, text, outcome) => {
  const server = await httpServer(() => ({ text }));
  const repo = project({
    'bot.mjs': loop({ caught: "return 'Sorry'" }),
    'evals/passbar.yaml': { agents: { bot: { type: 'module', module: 'bot.mjs' } }, runs: 1 },
    'evals/cases/all.json': [{ id: 'a', prompt: 'a', checks: [{ not_contains: 'secret' }] }],
  });
  const { report } = await repo.report(['run'], {
    env: { ANTHROPIC_BASE_URL: server.url, ANTHROPIC_API_KEY: 'dummy' },
  });
  const [attempt] = row(report, 'a').attempts;
  expect([attempt.outcome, attempt.error]).toEqual([outcome, outcome === 'error' ? 'api' : undefined]);
});

test('a failure that a retry makes good spoils nothing, and a refused key stops the run', async () => {
  const source = loop({ caught: 'text = (await ask(messages))[0].text' });
  const retried = await setUp(({ number }) => (number === 1 ? { status: 529 } : 'ok'), { source });
  expect(row((await retried.run()).report, 'a').attempts).toMatchObject([{ outcome: 'pass' }]);
  const refused = await setUp(() => ({ status: 401 }), { source: loop({ caught: "return 'Sorry'" }) });
  expect(codes((await refused.run()).report)).toContain('unauthorized run');
});

test('a model that never answers is the API’s error', async () => {
  const { run } = await setUp(() => ({ fault: 'hang' }), { agent: { timeout: 3 }, config: { confirm: 0 } });
  expect(row((await run()).report, 'a').attempts[0]).toMatchObject({ error: 'api' });
});

test('the gateway serves no address that it did not give out', async () => {
  const source = `let earlier;
    export default async ({ endpoint }) => {
      const status = earlier && (await fetch(earlier.replace(/[0-9a-f]{8}-/, '00000000-') + '/v1/messages', { method: 'POST' })).status;
      earlier = process.env.ANTHROPIC_BASE_URL;
      return String(status);
    };`;
  const { run, api } = await setUp(() => 'ok', { source, config: { concurrency: 1 } });
  const { report } = await run(['run', '--runs', '2']);
  expect([row(report, 'a').attempts[1].answer, api.count()]).toEqual(['403', 0]);
});

test('a change whose answers come from a cache is not green, until that is approved', async () => {
  const { repo, run } = await setUp(() => 'ok');
  await run(['baseline']);
  repo.commit();
  repo.write({ 'bot.mjs': "export default async () => 'ok';" });
  const { code, report } = await run(['check', '--base', 'HEAD']);
  expect([code, row(report, 'a').attribution.check.key, report.unobserved]).toEqual([1, 'observed', ['bot']]);
  await run(['baseline', '--note', 'It needs no model.', '--accept', 'a']);
  expect((await run(['check', '--base', 'HEAD'])).code).toBe(0);
});

const costly = { input_tokens: 50_000, output_tokens: 0 };

test.each([
  ['a module with many turns', {}, 30],
  ['a module with one', {}, 0],
  ['the tool loop', { type: 'anthropic', module: undefined, model: 'claude-sonnet-5-6' }, 30],
])('a run spends at most a fifth over its budget: %s', async (_, agent, turns) => {
  const answer = ({ body }) => ({
    ...(body.messages.length < turns ? { tool_calls: [{ name: 'refund' }] } : { text: 'ok' }),
    usage: costly,
    latency_ms: 20,
  });
  const { run, api } = await setUp(answer, { cases: manyCases(30), config: { budget: { usd: 1 } }, agent });
  const { report } = await run();
  expect(codes(report)).toContain('budget run');
  expect(api.count()).toBeGreaterThanOrEqual(10);
  expect(api.count()).toBeLessThanOrEqual(12);
  expect(report.cost.agent.usd).toBeGreaterThanOrEqual(0.99);
});

test('the budget is kept for streams that report no usage', async () => {
  const chunk = {
    model: 'claude-sonnet-5-6',
    choices: [{ index: 0, delta: { content: 'ok' }, finish_reason: 'stop' }],
  };
  let requests = 0;
  const model = await serveOnLoopback(async () => {
    requests += 1;
    return {
      status: 200,
      headers: { 'content-type': 'text/event-stream' },
      body: [`data: ${JSON.stringify(chunk)}\n\n`],
    };
  });
  onTestFinished(model.close);
  const source = `export default async () => {
    const body = JSON.stringify({ stream: true, messages: [{ role: 'user', content: 'word'.repeat(50_000) }] });
    await (await fetch(process.env.OPENAI_BASE_URL + '/chat/completions', { method: 'POST', body })).text();
    return 'ok';
  };`;
  const { repo } = await setUp(() => 'unused', { source, cases: manyCases(30), config: { budget: { usd: 1 } } });
  const { report } = await repo.report(['run'], { env: { OPENAI_BASE_URL: model.url } });
  expect([codes(report)[0], requests <= 12]).toEqual(['budget run', true]);
});

test('a run whose estimate is well over its budget is not started', async () => {
  const { repo, run, api } = await setUp(() => ({ text: 'ok', usage: costly }), { config: { baseline_runs: 1 } });
  await run(['baseline']);
  repo.write({ 'evals/passbar.yaml': { agents: { bot: { type: 'module', module: 'bot.mjs' } }, budget: { usd: 1 } } });
  const { report } = await run(['run', '--runs', '20']);
  expect([report.reasons[0].message, api.count()]).toEqual([expect.stringContaining('was not started'), 1]);
});

test.each([
  ['nothing is set', {}, '', 'https://api.openai.com/v1'],
  [
    'the variable is set',
    { OPENAI_BASE_URL: 'http://127.0.0.1:1/v1' },
    'OPENAI_BASE_URL=http://127.0.0.1:2',
    'http://127.0.0.1:1/v1',
  ],
  [
    '.env has the address and the key',
    {},
    'OPENAI_BASE_URL="http://127.0.0.1:2"\nOPENAI_API_KEY=k',
    'http://127.0.0.1:2',
  ],
  ['.env has the address of another key', { OPENAI_API_KEY: 'k' }, 'OPENAI_BASE_URL=http://127.0.0.1:2', undefined],
  ['the app uses Azure', { AZURE_OPENAI_ENDPOINT: 'http://127.0.0.1:3' }, '', undefined],
])('requests go where they would have gone when %s', async (_, env, file, target) => {
  const routes = await listLiveRoutes(project({ '.env': file }).dir, env);
  expect(routes.find(({ name }) => name === 'OPENAI_BASE_URL')?.target).toBe(target);
});
