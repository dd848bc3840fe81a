import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ApiError, readFailure } from '../../src/models/api-errors.ts';
import { readAnyUsage, wires } from '../../src/models/wire/formats.ts';

const said = {
  model: 'some-model',
  text: 'Let me look.',
  toolCalls: [{ id: 'call-1', name: 'look', input: { order: 7 } }],
  usage: { input_tokens: 30, output_tokens: 5, cache_read_input_tokens: 200, cache_creation_input_tokens: 40 },
};

describe.each(['/v1/messages', '/v1/chat/completions', '/v1/responses'])('the format of %s', (path) => {
  const wire = wires.find(({ matches }) => matches(path));

  test.each(['tool_use', 'max_tokens', 'refusal', 'a_new_reason'])('reads what it writes, with %s', (stopReason) => {
    const body = wire.writeReply({ ...said, id: 'reply-1', thinking: 'Not the answer.', stopReason });
    expect(wire.readReply(body)).toMatchObject({ ...said, stopReason });
  });

  test('matches its path with any prefix and query, and no path below it', () => {
    const short = path.replace('/v1', '');
    for (const one of [short, `/lane/7${path}`, `${path}?beta=true`, `${short}/?a=/b`])
      expect(wire.matches(one)).toBe(true);
    for (const one of [`${path}/count_tokens`, `/v1/models?next=${path}`, '/v1/threads/1/messages']) {
      expect(wire.matches(one)).toBe(false);
    }
  });

  test('reads the request that it writes', () => {
    const schema = { type: 'object', properties: { order: { type: 'number' } } };
    const reply = wire.readReply(wire.writeReply({ ...said, id: 'reply-1', stopReason: 'tool_use' }));
    const results = ['call-1', 'call-2'].map((callId) => ({ callId, text: 'Sent.', failed: false }));
    const request = {
      system: 'Be brief.',
      tools: [{ name: 'look', description: 'Looks.', input_schema: schema }],
      outputSchema: schema,
      messages: [
        { role: 'user', text: 'Where?' },
        { role: 'assistant', text: said.text, reply },
        { role: 'tool', results },
      ],
    };
    expect(wire.readRequest({ ...wire.writeRequest(request, { model: 'm' }), stream: true })).toEqual({
      ...request,
      model: 'm',
      isStream: true,
      messages: request.messages.map(({ reply: _, ...message }) => message),
    });
  });

  test('reads any value as a request', () => {
    const keys = fc.constantFrom(
      ...'messages input system instructions tools content role type text output'.split(' '),
    );
    const values = [fc.constantFrom(null, 1, 'tool', 'tool_result', 'function_call_output', { toString: 1 })];
    const body = fc.object({ key: keys, values, maxDepth: 4 });
    fc.assert(
      fc.property(fc.oneof(body, fc.jsonValue()), (one) => Array.isArray(wire.readRequest(one).messages)),
      { seed: 1 },
    );
  });

  const stream = wire.writeStream({ ...said, id: 'reply-1', thinking: 'Not the answer.', stopReason: 'tool_use' });

  test('joins the stream that it writes, with either line end', () => {
    for (const text of [stream, stream.replaceAll('\n', '\r\n'), stream.trimEnd()]) {
      expect(wire.readReply(wire.joinStream(text))).toMatchObject({ ...said, stopReason: 'tool_use' });
    }
  });

  test('takes a stream that ends early or reports an error as a failure of the API', () => {
    const start = stream.slice(0, stream.indexOf('\n\n') + 2);
    for (const text of ['', start, stream.slice(0, stream.length / 2)])
      expect(() => wire.joinStream(text)).toThrow(ApiError);
    const error = 'data: {"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}}\n\n';
    const failure = expect.objectContaining({ status: 529, message: 'Overloaded' });
    expect(() => wire.joinStream(start + error)).toThrow(expect.objectContaining({ failure }));
  });

  test.each([
    ['<think>Maybe Nantes? No.</think> It is Lille.', 'It is Lille.'],
    ['\n<think>\nNantes?\n</think>\n<think>No.</think>\n\nIt is Lille.', 'It is Lille.'],
    ['Maybe Nantes? No.\n</think>\nIt is Lille.', 'It is Lille.'],
    ['[THINK]Nantes?[/THINK]It is Lille.', 'It is Lille.'],
    ['<thinking>Nantes?</thinking>It is Lille.', 'It is Lille.'],
    ['<think>Maybe Nantes', ''],
    ['Write <think>so</think> or `</think>`.', undefined],
    ['{"reason": "It wrote </think>{}", "pass": false}', undefined],
  ])('keeps thinking out of the answer %j', (text, answer = text) => {
    expect(wire.readReply(wire.writeReply({ ...said, id: 'reply-1', text, stopReason: 'end_turn' })).text).toBe(answer);
  });

  test("counts the same tokens in an agent's report as in a reply", () => {
    const { usage } = wire.writeReply({ ...said, id: 'reply-1', stopReason: 'tool_use' });
    expect(readAnyUsage(usage)).toEqual(said.usage);
  });

  test.each([[null], ['<h1>Down</h1>'], [{}]])('refuses %j as a reply', (body) => {
    expect(() => wire.readReply(body)).toThrow('its reply is not a');
  });
});

const [messages, chat, responses] = wires;
const toStream = (...events) => events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('');

test('reads the error flag of a result, and a system prompt in any place', () => {
  const content = [
    { type: 'tool_result', tool_use_id: 'a', content: [{ type: 'text', text: 'No.' }], is_error: true },
    { type: 'text', text: 'Go on.' },
  ];
  expect(
    messages.readRequest({ system: [{ type: 'text', text: 'A' }], messages: [{ role: 'user', content }] }),
  ).toMatchObject({
    system: 'A',
    messages: [{ results: [{ callId: 'a', text: 'No.', failed: true }] }, { role: 'user', text: 'Go on.' }],
  });
  const developer = [{ role: 'developer', content: 'B' }];
  expect(chat.readRequest({ messages: developer }).system).toBe('B');
  expect(responses.readRequest({ instructions: 'A', input: developer }).system).toBe('A\n\nB');
  expect(responses.readRequest({ input: 'Hi' }).messages).toEqual([{ role: 'user', text: 'Hi' }]);
});

test('gives the calls that the API ran apart from those that the client must run', () => {
  const content = [
    { type: 'mcp_tool_use', id: 'a', name: 'refund', input: { order: 7 } },
    { type: 'mcp_tool_result', tool_use_id: 'a', content: [{ type: 'text', text: 'Done.' }] },
    { type: 'server_tool_use', id: 'b', name: 'web_search', input: { query: 'q' } },
  ];
  const output = [
    { type: 'mcp_call', name: 'refund', arguments: '{"order":7}', output: 'Done.' },
    { type: 'web_search_call', action: { query: 'q' } },
    { type: 'shell_call', call_id: 'c', action: { commands: ['ls'] } },
  ];
  const builtInCalls = [
    { name: 'refund', input: { order: 7 }, result: 'Done.' },
    { name: 'web_search', input: { query: 'q' } },
  ];
  expect(messages.readReply({ content })).toMatchObject({ builtInCalls, toolCalls: [] });
  expect(responses.readReply({ output })).toMatchObject({ builtInCalls, toolCalls: [{ id: 'c', name: 'shell' }] });
});

const piece = (index, id, name, text) => ({ index, id, function: { name, arguments: text } });

test.each([
  [
    'in mixed pieces',
    [piece(0, 'a', 'f', '{"n"'), piece(1, 'b', 'g', ''), piece(0, null, null, ':1}'), piece(1, '', '', '{}')],
  ],
  ['under one index', [piece(0, 'a', 'f', '{"n":1}'), piece(0, 'b', 'g', '{}')]],
  ['with no index or id', [piece(undefined, '', 'f', '{"n":1}'), piece(undefined, '', 'g', '{}')]],
])('joins the calls of a chat stream that come %s', (_, pieces) => {
  const chunks = pieces.map((one) => ({ choices: [{ delta: { tool_calls: [one] } }] }));
  const text = `${toStream(...chunks, { choices: [], usage: { prompt_tokens: 3, completion_tokens: 2 } })}data: [DONE]\n\n`;
  expect(chat.readReply(chat.joinStream(text))).toMatchObject({
    toolCalls: [
      { name: 'f', input: { n: 1 } },
      { name: 'g', input: {} },
    ],
    usage: { input_tokens: 3, output_tokens: 2 },
  });
});

test('takes a failed response in a stream as a failure of the API', () => {
  const response = { status: 'failed', output: [], error: { code: 'rate_limit_exceeded', message: 'Slow down.' } };
  expect(() => responses.joinStream(toStream({ type: 'response.failed', response }))).toThrow('Slow down.');
});

test.each([
  ['{"type":"error","error":{"type":"t","message":"No.","details":{"error_code":"c"}}}', { code: 'c', type: 't' }],
  ['{"error":{"message":"No.","type":"t","code":"c"}}', { code: 'c', type: 't' }],
  ['[{"error":{"code":400,"message":"No.","status":"INVALID_ARGUMENT"}}]', { type: 'INVALID_ARGUMENT' }],
  ['{"error":{"message":"Failed","metadata":{"raw":"No."}}}', { message: 'Failed: No.' }],
  ['{"Message":"No."}', {}],
  ['{"error":"No."}', {}],
  ['{"detail":"No."}', {}],
  ['No.\n', {}],
  ['', { message: '(no body)' }],
])('reads the failure %j', (text, more) => {
  const failure = readFailure(400, new Headers({ 'retry-after': '2' }), text);
  expect(failure).toEqual({ status: 400, message: 'No.', retryAfterMs: 2000, ...more });
});
