import { expect, test } from 'vitest';
import { readReportedTranscript } from '../../src/agents/reported-transcript.ts';
import { AttemptError } from '../../src/core/errors.ts';

const read = async (value) => readReportedTranscript(value, 'Hi', {});

test('a string is the answer, with no tokens at an unknown price', async () => {
  expect(await read('')).toMatchObject({ answer: '', tool_calls: [], usage: { input_tokens: 0 }, usd: null });
});

test('typed output alone is also the answer', async () => {
  expect(await read({ output: { ok: true } })).toMatchObject({ answer: '{"ok":true}', output: { ok: true } });
});

test("null, as Python's None is written, means absent", async () => {
  const nulls = { output: null, tool_calls: null, messages: null, usage: null, usd: null, model: null };
  expect(await read({ answer: 'ok', ...nulls })).toEqual(await read('ok'));
});

test('usage is priced by the model, unless the agent says what it paid', async () => {
  const reported = { answer: 'ok', model: 'claude-sonnet-5-6', usage: { input_tokens: 1_000_000 } };
  expect([(await read(reported)).usd, (await read({ ...reported, usd: 0 })).usd]).toEqual([2, 0]);
  expect((await read({ answer: 'ok', model: 'claude-sonnet-5-6' })).usd).toBeNull();
});

test("a tool call's error may be true, a message or one of the kinds", async () => {
  const tool_calls = [{ result: [1], error: false }, { error: true }, { error: 'no disk' }, { error: 'denied' }];
  const transcript = await read({ answer: 'ok', tool_calls: tool_calls.map((call) => ({ name: 'save', ...call })) });
  expect(transcript.tool_calls.map(({ error, result }) => [error, result])).toEqual([
    [undefined, '[1]'],
    ['failed', undefined],
    ['failed', 'no disk'],
    ['denied', undefined],
  ]);
});

test.each([
  [undefined, 'no answer'],
  [{ verdict: 'PASS' }, 'no answer'],
  [42, 'must be object'],
  [{ answer: 42 }, 'answer must be string'],
  [{ answer: 'ok', usd: -1 }, 'usd must be >= 0'],
  [{ answer: 'ok', usage: { tokens: 9 } }, 'output_tokens'],
  [{ answer: 'ok', tool_calls: [{}] }, "'name'"],
])("%j is the agent's error", async (value, message) => {
  await expect(read(value)).rejects.toThrow(AttemptError);
  await expect(read(value)).rejects.toThrow(message);
});

const args = { id: 'A-7' };
const json = JSON.stringify(args);
const refund = { name: 'refund', arguments: args };
const openAiCall = { id: 'c1', type: 'function', function: { name: 'refund', arguments: json } };
const anthropicCall = { type: 'tool_use', id: 'c1', name: 'refund', input: args };
const vercelCall = { type: 'tool-call', toolCallId: 'c1', toolName: 'refund', input: args };
const vercelMessages = [
  { role: 'assistant', content: [vercelCall] },
  { role: 'tool', content: [{ ...vercelCall, type: 'tool-result', output: { type: 'error-text', value: 'no' } }] },
  { role: 'assistant', content: [{ type: 'text', text: 'ok' }] },
];

test.each([
  ['arguments as JSON text', { answer: 'ok', tool_calls: [{ name: 'refund', arguments: json }] }, {}],
  ['`input`', { answer: 'ok', tool_calls: [{ name: 'refund', input: args }] }, {}],
  ['`toolCalls`', { text: 'ok', toolCalls: [{ toolName: 'refund', args }] }, {}],
  ["Anthropic's reply", { id: 'm', role: 'assistant', content: [{ type: 'text', text: 'ok' }, anthropicCall] }, {}],
  [
    "Anthropic's messages",
    [
      { role: 'assistant', content: [{ type: 'thinking' }, anthropicCall] },
      { role: 'user', content: [{ type: 'tool_result', tool_use_id: 'c1', content: 'no', is_error: true }] },
      { role: 'assistant', content: 'ok' },
    ],
    { result: 'no', error: 'failed' },
  ],
  [
    "OpenAI's completion",
    { choices: [{ message: { role: 'assistant', content: 'ok', tool_calls: [openAiCall] } }] },
    {},
  ],
  [
    "OpenAI's messages, which repeat `tool_calls`",
    {
      answer: 'ok',
      tool_calls: [{ name: 'refund' }],
      messages: [
        { role: 'system', content: 'Be brief.' },
        { role: 'assistant', content: null, tool_calls: [openAiCall] },
        { role: 'tool', tool_call_id: 'c1', content: 'paid' },
      ],
    },
    { result: 'paid' },
  ],
  [
    "OpenAI's response",
    {
      object: 'response',
      text: { format: { type: 'text' } },
      output: [
        { type: 'function_call', id: 'f', call_id: 'c1', name: 'refund', arguments: json },
        { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'ok' }] },
      ],
    },
    {},
  ],
  [
    "the AI SDK's result",
    {
      steps: [
        { content: [vercelCall, { ...vercelCall, type: 'tool-error', error: 'no' }] },
        { content: [{ type: 'text', text: 'ok' }], response: { messages: vercelMessages } },
      ],
      _output: 'ok',
      toolCalls: [],
    },
    { result: 'no', error: 'failed' },
  ],
  ["the AI SDK's messages", { text: 'ok', response: { messages: vercelMessages } }, { result: 'no', error: 'failed' }],
])('a call is read from %s', async (_, value, more) => {
  expect(await read(value)).toMatchObject({
    answer: 'ok',
    tool_calls: [{ ...refund, ...more }],
    unread_keys: undefined,
  });
});

test.each([
  { prompt_tokens: 10, completion_tokens: 5, prompt_tokens_details: { cached_tokens: 4 } },
  { input_tokens: 10, output_tokens: 5, input_tokens_details: { cached_tokens: 4 } },
  { inputTokens: 10, outputTokens: 5, inputTokenDetails: { cacheReadTokens: 4 } },
  { input_tokens: 6, output_tokens: 5, cache_read_input_tokens: 4 },
])('cached tokens count once in %j', async (usage) => {
  expect((await read({ answer: '', usage })).usage).toEqual({
    input_tokens: 6,
    output_tokens: 5,
    cache_read_input_tokens: 4,
  });
});

test('a reply that ran out of tokens is cut short', async () => {
  const choices = [{ message: { role: 'assistant', content: 'It is' }, finish_reason: 'length' }];
  expect((await read({ choices })).cut_short).toBe('max_tokens');
});

test("in a later turn, the calls before the turn's prompt are not new", () => {
  const turn = [{ role: 'user', content: 'Hi' }, ...vercelMessages];
  const count = (number) => readReportedTranscript([...turn, ...turn], 'Hi', {}, number).tool_calls.length;
  expect([count(1), count(2)]).toEqual([2, 1]);
});

test('every other key is named, at any level', async () => {
  const messages = [{ role: 'assistant', content: [{ type: 'action' }], invocations: [] }];
  const { unread_keys } = await read({
    answer: 'ok',
    calls: [],
    steps: 3,
    tool_calls: [{ name: 'a', params: {} }],
    messages,
  });
  expect(unread_keys).toEqual([
    'calls',
    'messages[].invocations',
    'messages[].content[] of type action',
    'steps',
    'tool_calls[].params',
  ]);
});
