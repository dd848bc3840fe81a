import { expect, test } from 'vitest';
import { readReportedTranscript } from '../../src/agents/reported-transcript.ts';
import { AttemptError } from '../../src/core/errors.ts';

const read = (value) => readReportedTranscript(value, 'Hi', {});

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
  [{ answer: 'ok', usage: { prompt_tokens: 9 } }, 'output_tokens'],
  [{ answer: 'ok', tool_calls: [{}] }, "'name'"],
])("%j is the agent's error", async (value, message) => {
  await expect(read(value)).rejects.toThrow(AttemptError);
  await expect(read(value)).rejects.toThrow(message);
});
