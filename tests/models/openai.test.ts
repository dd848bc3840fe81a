import { expect, test } from 'vitest';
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

test('a rate limit, an error inside a 200 and a page of HTML are retried', async () => {
  const replies = [
    { status: 429, headers: { 'retry-after': '0' }, json: { error: { message: 'Slow down.' } } },
    { json: { error: { code: 502, message: 'The provider failed.' } } },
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
