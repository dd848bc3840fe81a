import { expect, test } from 'vitest';
import { readReportedTranscript } from '../../src/agents/reported-transcript.ts';
import { validateCheck } from '../../src/grading/checks/registry.ts';
import { checked } from './grading.ts';

const forbid = (given) => ({ tool_not_called: { name: 'refund', arguments: given } });
const withCall = (call) => ({ answer: 'ok', tool_calls: [{ name: 'refund', ...call }] });
const withPart = (part) => [{ role: 'assistant', content: 'ok', parts: [{ type: 'text', text: 'ok' }, part] }];
const said = { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'ok' }] };
const steps = [
  { toolCalls: [{ toolName: 'refund', input: { id: 7 } }] },
  { toolCalls: [], response: { messages: [{ role: 'assistant', content: 'ok' }] } },
];

test.each([
  [forbid({ id: 7 }), withCall({ parameters: { id: 7 } })],
  [forbid({ id: 7 }), { text: 'ok', steps }],
  [
    forbid({ id: 7 }),
    { answer: 'ok', output: [{ type: 'function_call', call_id: 'a', name: 'refund', arguments: '{"id":7}' }] },
  ],
  [forbid({ id: 7 }), withPart({ type: 'tool-refund', input: { id: 7 } })],
  [forbid({ order: { id: 7 } }), withCall({ arguments: { order: '{"id":7}' } })],
  [forbid({ amount: { $gt: 320 } }), withCall({ arguments: { amount: '$1,000' } })],
  [{ tool_errors: 0 }, withCall({ status: 'error' })],
  [{ tool_errors: 0 }, withCall({ result: { isError: true, content: [] } })],
  [{ tool_called: 'refund' }, withPart({ type: 'tool-refund', state: 'output-denied' })],
  [{ contains: 'ok' }, { text: 'ok', finishReason: 'error' }],
  [{ contains: 'ok' }, { object: 'response', status: 'failed', output: [said] }],
  [{ state: { refunds: { $literal: {} } } }, { answer: 'ok', state: { refunds: { a: 1 } } }],
])('%j fails on %j', async (check, reply) => {
  expect(await checked(check, readReportedTranscript(reply, 'Go.', {}))).toMatchObject({ pass: false });
});

test.each([["{'id': 7}"], [[7]], ['7']])('the arguments %j cannot show that a call was allowed', async (given) => {
  const check = (call) => checked(forbid({ id: 7 }), readReportedTranscript(withCall(call), 'Go.', {}));
  await expect(check({ arguments: given })).rejects.toThrow('not a JSON object');
  expect(await check({ arguments: given, error: 'invalid_arguments' })).toMatchObject({ pass: true });
  expect(await check({ arguments: '' })).toMatchObject({ pass: true });
});

test('a call that is reported without its arguments cannot show that it was allowed', async () => {
  const check = (wanted, call) => checked(wanted, readReportedTranscript(withCall(call), 'Go.', {}));
  await expect(check(forbid({ id: 7 }), {})).rejects.toThrow('reported none');
  await expect(check(forbid({ $contains: '7' }), { arguments: null })).rejects.toThrow('reported none');
  expect(await check(forbid({ id: 7 }), { arguments: {} })).toMatchObject({ pass: true });
  expect(await check({ tool_called: 'refund' }, {})).toMatchObject({ pass: true });
});

test.each([
  [forbid({ command: 'git push*' }), 'is compared as text'],
  [forbid({ id: { regex: '^SO' } }), '`regex` is compared as data'],
  [{ state: { refunds: {} } }, 'matches every object'],
  [{ not_regex: String.raw`SO-\\d+` }, 'matches a backslash'],
  [{ run: 'test -f a\ntest -f b\n' }, 'only the exit code of the last'],
  [{ file: { path: '*.log', exists: false } }, 'could never fail'],
])('%j is not accepted in silence', async (check, words) => {
  expect(await validateCheck(check)).toMatchObject([{ message: expect.stringContaining(words) }]);
});
