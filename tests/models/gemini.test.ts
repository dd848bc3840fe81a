import { expect, test } from 'vitest';
import { ApiError } from '../../src/models/api-errors.ts';
import { editSystemPrompt } from '../../src/models/gateway/system-prompt.ts';
import { computeCost } from '../../src/models/prices.ts';
import { playReplies } from '../../src/models/scripted/replies.ts';
import { gemini } from '../../src/models/wire/gemini.ts';

const path = '/v1beta/models/gemini-2.5-pro:streamGenerateContent?alt=sse';
const chunk = (parts, more = {}) => ({ candidates: [{ content: { role: 'model', parts }, ...more }] });
const toStream = (chunks) => chunks.map((one) => `data: ${JSON.stringify(one)}\r\n\r\n`).join('');
const call = (order, id) => ({ functionCall: { id, name: 'look', args: { order } } });
const result = (response, id) => ({ functionResponse: { id, name: 'look', response } });

test('the path gives the model, and says whether the reply is a stream', () => {
  expect(gemini.readRequest({}, path)).toMatchObject({ model: 'gemini-2.5-pro', isStream: true });
  expect(gemini.readRequest({}, '/v1/tunedModels/a-1:generateContent')).toMatchObject({
    model: 'a-1',
    isStream: false,
  });
  for (const other of ['/v1beta/models/m:countTokens', '/v1beta/models/m:embedContent', `/v1/models?next=${path}`])
    expect(gemini.matches(other)).toBe(false);
});

test.each([
  ['systemInstruction', 'functionDeclarations', 'parametersJsonSchema'],
  ['system_instruction', 'function_declarations', 'parameters'],
])('reads and edits a request with %s', (system, declarations, parameters) => {
  const schema = { type: 'object' };
  const body = {
    [system]: { parts: [{ text: 'Be brief.' }] },
    contents: [{ parts: [{ text: 'Be brief.' }] }],
    tools: [{ [declarations]: [{ name: 'look', [parameters]: schema }] }, { googleSearch: {} }],
    generationConfig: { responseJsonSchema: schema },
  };
  const edited = editSystemPrompt({ path, headers: {}, body: Buffer.from(JSON.stringify(body)) }, () => 'Be long.');
  expect(gemini.readRequest(JSON.parse(edited.body), path)).toMatchObject({
    system: 'Be long.',
    messages: [{ role: 'user', text: 'Be brief.' }],
    tools: [{ name: 'look', input_schema: schema }, { name: 'googleSearch' }],
    outputSchema: schema,
  });
});

test.each([
  ['no ids', [call(1), call(2)], [result({ output: 'Sent.' }), result({ error: 'Lost.' })]],
  ["the client's own ids", [call(1), call(2)], [result({ result: 'Sent.' }, 'x'), result({ error: 'Lost.' }, 'y')]],
  ['another order', [call(1, 'a'), call(2, 'b')], [result({ error: 'Lost.' }, 'b'), result({ output: 'Sent.' }, 'a')]],
])('pairs two calls of one tool with their results, given %s', (_, calls, parts) => {
  const { toolCalls, original } = gemini.readReply(chunk(calls, { finishReason: 'STOP' }));
  const { results } = gemini.readRequest({ contents: [original, { role: 'user', parts }] }, path).messages[1];
  expect(toolCalls.map(({ id, input }) => ({ input, ...results.find(({ callId }) => callId === id) }))).toMatchObject([
    { input: { order: 1 }, text: 'Sent.', failed: false },
    { input: { order: 2 }, text: 'Lost.', failed: true },
  ]);
});

test('joins a stream, keeps thinking out of the answer, and pays for it', () => {
  const usageMetadata = {
    promptTokenCount: 3000,
    cachedContentTokenCount: 2000,
    candidatesTokenCount: 100,
    thoughtsTokenCount: 900,
  };
  const chunks = [
    { ...chunk([{ text: 'Nantes?', thought: true }, { text: 'It is' }]), usageMetadata: { promptTokenCount: 1 } },
    chunk([{ executableCode: { code: '1+1' } }, { codeExecutionResult: { output: '2' } }]),
    { ...chunk([{ text: ' Lille.' }], { finishReason: 'STOP' }), usageMetadata, modelVersion: 'gemini-2.5-pro' },
  ];
  for (const body of [gemini.joinStream(toStream(chunks)), chunks]) {
    const { model, usage, ...reply } = gemini.readReply(body);
    expect(reply).toMatchObject({
      text: 'It is Lille.',
      stopReason: 'end_turn',
      builtInCalls: [{ name: 'codeExecution', result: '2' }],
    });
    expect(computeCost(model, usage, {}).usd).toBeCloseTo((1000 * 1.25 + 2000 * 0.125 + 1000 * 10) / 1e6, 9);
  }
  expect(() => gemini.joinStream(toStream(chunks.slice(0, 2)))).toThrow(ApiError);
  const error = { error: { code: 503, status: 'UNAVAILABLE', message: 'Overloaded.' } };
  expect(() => gemini.joinStream(toStream([chunks[0], error]))).toThrow('Overloaded.');
});

test.each([
  [{ promptFeedback: { blockReason: 'SAFETY' } }, 'refusal'],
  [{ candidates: [{ finishReason: 'RECITATION' }] }, 'refusal'],
  [chunk([{ text: 'It' }], { finishReason: 'MAX_TOKENS' }), 'max_tokens'],
  [chunk([call(1)], { finishReason: 'STOP' }), 'tool_use'],
  [{ candidates: [{ finishReason: 'MALFORMED_FUNCTION_CALL' }] }, 'MALFORMED_FUNCTION_CALL'],
])('reads why %j stopped', (body, stopReason) => {
  expect(gemini.readReply(gemini.joinStream(toStream([body]))).stopReason).toBe(stopReason);
});

test('the scripted model answers in this format, and counts tokens', async () => {
  const upstream = playReplies(() => ({ text: 'Hi', tool_calls: [{ name: 'look' }] }));
  const ask = async (to) => (await upstream({ path: to, headers: {}, body: Buffer.from('{"contents":[]}') })).body[0];
  const expected = { text: 'Hi', toolCalls: [{ name: 'look' }], model: 'gemini-2.5-pro' };
  expect(gemini.readReply(gemini.joinStream(await ask(path)))).toMatchObject(expected);
  expect(gemini.readReply(JSON.parse(await ask('/models/gemini-2.5-pro:generateContent')))).toMatchObject(expected);
  expect(JSON.parse(await ask('/models/gemini-2.5-pro:countTokens'))).toEqual({ totalTokens: 4 });
});
