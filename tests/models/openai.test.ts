import { expect, test } from 'vitest';
import { createOpenAiProvider } from '../../src/models/openai/provider.ts';
import { chatCompletions } from '../../src/models/wire/chat-completions.ts';
import { okCases, runAgainst, runAgent } from '../agents/anthropic-project.ts';
import { httpServer } from '../support/http-server.ts';

const agent = { type: 'openai', model: 'gpt-4o' };
const completion = (message, finish_reason = 'stop') => ({ choices: [{ message, finish_reason }] });
const call = (text) => ({ id: 'call-1', type: 'function', function: { name: 'add', arguments: text } });
const tools = `export default () => [{
  name: 'add',
  input_schema: { type: 'object', properties: { a: { type: 'number' } }, required: ['a'] },
  run: ({ a }) => a + 1,
}];`;

test('the tool loop runs on Chat Completions, and cached tokens have their own price', async () => {
  const usage = { input_tokens: 1000, output_tokens: 100, cache_read_input_tokens: 2000 };
  const { rows, requests, transcript } = await runAgainst(
    ({ number }) => ({
      ...(number === 1 ? { thinking: 'Add.', tool_calls: [{ name: 'add', arguments: { a: 1 } }] } : { text: 'ok' }),
      model: 'gpt-4o-2024-08-06',
      usage,
    }),
    {
      agent: { ...agent, system: 'system.md', tools: 'tools.mjs', max_tokens: 50 },
      files: { 'system.md': 'Be brief.', 'tools.mjs': tools },
      config: { prices: { 'gpt-4o': { input: 2, output: 10, cache_read: 1 } } },
      env: { OPENAI_API_KEY: 'dummy-openai-key' },
    },
  );
  const { body, apiKey } = requests[1];
  expect([rows.one.status, apiKey, body.max_tokens]).toEqual(['pass', 'dummy-openai-key', 50]);
  expect(body.tools).toMatchObject([{ type: 'function', function: { name: 'add', parameters: { required: ['a'] } } }]);
  expect(body.messages).toMatchObject([
    { role: 'system', content: 'Be brief.' },
    { role: 'user', content: 'one' },
    { role: 'assistant', reasoning_content: 'Add.', tool_calls: [{ function: { arguments: '{"a":1}' } }] },
    { role: 'tool', content: '2', tool_call_id: body.messages[2].tool_calls[0].id },
  ]);
  expect(transcript('one').usd).toBeCloseTo(0.01, 6);
});

test.each([
  ['`stop` beside a call', completion({ tool_calls: [call('{"a":1}')] }), { stopReason: 'tool_use' }],
  ['a call that was cut off', completion({ tool_calls: [call('{"a"')] }, 'length'), { stopReason: 'max_tokens' }],
  ['arguments that are not JSON', completion({ tool_calls: [call('{a')] }), { toolCalls: [{ input: '{a' }] }],
  ['no arguments', completion({ tool_calls: [call('')] }), { toolCalls: [{ input: {} }] }],
  ['no finish reason', completion({ content: 'ok' }, null), { stopReason: 'end_turn' }],
  ['a refusal', completion({ content: null, refusal: 'No.' }), { stopReason: 'refusal', stopDetails: 'No.' }],
  ['content in parts', completion({ content: [{ type: 'thinking' }, { type: 'text', text: 'ok' }] }), { text: 'ok' }],
  [
    'no usage',
    completion({ content: 'ok', tool_calls: [] }),
    { usage: undefined, original: { tool_calls: undefined } },
  ],
])('a reply with %s', (_, reply, expected) => {
  expect(chatCompletions.readReply(reply)).toMatchObject(expected);
});

test('earlier messages, images and PDFs are converted', () => {
  const attachments = [
    { name: 'a.png', mediaType: 'image/png', data: 'AAAA' },
    { name: 'b.pdf', mediaType: 'application/pdf', data: 'BBBB' },
  ];
  const messages = [
    { role: 'assistant', text: 'Hello' },
    { role: 'user', text: 'Look', attachments },
  ];
  expect(chatCompletions.writeRequest({ messages }, agent).messages).toEqual([
    { role: 'assistant', content: 'Hello' },
    {
      role: 'user',
      content: [
        { type: 'image_url', image_url: { url: 'data:image/png;base64,AAAA' } },
        { type: 'file', file: { filename: 'b.pdf', file_data: 'data:application/pdf;base64,BBBB' } },
        { type: 'text', text: 'Look' },
      ],
    },
  ]);
});

test('it can be the judge of another family, with a strict schema', async () => {
  const verdict = { answers: [{ evidence: 'It does not greet.', answer: 'no' }] };
  const { rows, requests } = await runAgainst(({ body }) => (body.response_format ? { json: verdict } : 'Go away.'), {
    config: { judge: agent },
    cases: [{ id: 'one', prompt: 'Hello', must_mention: ['a greeting'] }],
  });
  expect(rows.one.attempts[0]).toMatchObject({ outcome: 'fail', reason: 'It does not greet.' });
  expect(requests[1].body.response_format).toMatchObject({ type: 'json_schema', json_schema: { strict: true } });
  expect(JSON.stringify(requests[1].body)).not.toContain('reason');
});

test('a schema with an optional property is sent whole, and not as strict', () => {
  const outputSchema = { type: 'object', properties: { a: { type: 'string' } }, additionalProperties: false };
  const { response_format } = chatCompletions.writeRequest({ messages: [], outputSchema }, agent);
  expect(response_format.json_schema).toMatchObject({ schema: outputSchema, strict: false });
});

test('a rate limit, an error inside a 200, an aborted reply and a page of HTML are retried', async () => {
  const replies = [
    { status: 429, headers: { 'retry-after': '0' }, json: { error: { message: 'Slow down.' } } },
    { json: { error: { code: 502, message: 'The provider failed.' } } },
    { json: completion({ content: 'o' }, 'insufficient_system_resource') },
    { headers: { 'content-type': 'text/html' }, text: '<html>' },
    { json: completion({ content: 'ok' }) },
  ];
  const { url } = await httpServer(({ number }) => replies[number - 1]);
  const { code, rows } = await runAgent({ ...agent, base_url: url }, { env: { OPENAI_API_KEY: 'dummy-key' } });
  expect([code, rows.one.attempts.length, rows.one.attempts[0].usd]).toEqual([0, 1, null]);
});

test.each([
  ['spend_limit', { status: 429, error_code: 'insufficient_quota' }, {}],
  ['unauthorized', { status: 401 }, {}],
  ['unknown_model', { status: 404 }, {}],
  ['missing_key', 'ok', { OPENAI_API_KEY: '' }],
])('the run stops as %s', async (reason, reply, env) => {
  const { code, report } = await runAgainst(() => reply, { agent, env, cases: okCases('a', 'b') });
  expect([code, report.reasons[0].code]).toEqual([3, reason]);
});

test('the tool loop runs on the Responses API, and sends the reasoning back', async () => {
  const outputs = [
    [
      { type: 'reasoning', encrypted_content: 'x' },
      { type: 'function_call', call_id: 'c', name: 'add', arguments: '{"a":1}' },
    ],
    [{ type: 'message', content: [{ type: 'output_text', text: 'ok' }] }],
  ];
  const { url, requests } = await httpServer(({ number }) => ({ json: { output: outputs[number - 1] } }));
  const { rows } = await runAgent(
    { ...agent, api: 'responses', base_url: url, system: 'system.md', tools: 'tools.mjs', max_tokens: 50 },
    { files: { 'system.md': 'Be brief.', 'tools.mjs': tools }, env: { OPENAI_API_KEY: 'dummy-key' } },
  );
  const { body } = requests[1];
  expect(rows.one.status).toBe('pass');
  expect(body).toMatchObject({
    instructions: 'Be brief.',
    max_output_tokens: 50,
    store: false,
    tools: [{ type: 'function', name: 'add', strict: false }],
    input: [
      { role: 'user', content: 'one' },
      ...outputs[0],
      { type: 'function_call_output', output: '2', call_id: 'c' },
    ],
  });
});

test.each([
  [{}, '/v1/responses'],
  [{ base_url: 'https://eu.api.openai.com/v1' }, '/v1/responses'],
  [{ api: 'chat' }, '/v1/chat/completions'],
  [{ request: { seed: 1 } }, '/v1/chat/completions'],
  [{ base_url: 'https://models.example.com/v1' }, '/v1/chat/completions'],
])('with %j, requests go to %s', async (keys, path) => {
  // This `fetch` sends nothing.
  const fetch = async (url) => Response.json({ message: new URL(url).pathname }, { status: 400 });
  const context = { name: 'helper', env: { OPENAI_API_KEY: 'dummy-key' } };
  const model = await createOpenAiProvider({ ...agent, ...keys }).connectLive(context, { fetch });
  await expect(model.generate({ messages: [] })).rejects.toThrow(path);
});

async function runWithFailure(status, json, isHit = () => true) {
  const ok = { json: completion({ content: 'ok' }) };
  const { url, requests } = await httpServer(({ body }) => (isHit(body.messages[0].content) ? { status, json } : ok));
  const options = { env: { OPENAI_API_KEY: 'dummy-key' }, cases: okCases('a', 'b'), config: { concurrency: 1 } };
  return { ...(await runAgent({ ...agent, base_url: url }, options)), requests };
}

test.each([
  [403, { code: 403, message: 'This model requires moderation. Your input was flagged for "harassment".' }],
  [400, { code: 'content_filter', message: 'The response was filtered.' }],
  [200, { code: 403, message: 'Your input was flagged.' }],
])('a prompt that is filtered with %i is a refusal, and the run goes on', async (status, error) => {
  const { code, rows, transcript } = await runWithFailure(status, { error }, (prompt) => prompt === 'a');
  expect([code, rows.a.attempts[0].outcome, rows.b.status]).toEqual([1, 'fail', 'pass']);
  expect(transcript('a')).toMatchObject({ cut_short: 'refusal', stop_details: error.message });
});

test.each([
  ['spend_limit', 429, { code: 'credit_balance_exhausted', message: 'No credits.' }],
  ['spend_limit', 429, { code: 'project_spend_limit_exceeded', message: 'Over.' }],
  ['spend_limit', 429, { code: 'a_new_code', type: 'insufficient_quota', message: 'Over.' }],
  ['unknown_model', 400, { code: 400, message: 'gpt-4o is not a valid model ID' }],
  ['unknown_model', 400, { message: 'Model Not Exist' }],
  ['unknown_model', 400, { message: 'Function tools are not supported here. Please use /v1/responses instead.' }],
  ['unauthorized', 400, { code: 400, message: 'API key not valid.', status: 'INVALID_ARGUMENT' }],
  ['unauthorized', 403, { message: 'Your resource is blocked for behavior that may violate our content policy.' }],
])('the run stops at once as %s on %i %j', async (reason, status, error) => {
  const { code, report, requests } = await runWithFailure(status, [{ error }]);
  expect([code, requests.length]).toEqual([3, 1]);
  expect(report.reasons[0]).toMatchObject({ code: reason, message: expect.stringContaining(error.message) });
});
