import { expect, test } from 'vitest';
import { checked } from './grading.ts';

const get = (id) => ({ name: 'get', arguments: { id } });
const transcript = {
  tool_calls: [
    { name: 'search', arguments: { customer: 'Acme', status: 'done' } },
    get(1),
    get(1),
    { ...get(2), error: 'failed' },
    { name: 'refund', arguments: {}, error: 'denied' },
  ],
  usage: { input_tokens: 10, output_tokens: 5, cache_read_input_tokens: 100 },
};

test.each([
  [{ tool_called: { name: 'search', arguments: { customer: 'Acme' } } }, ''],
  [[{ tool_called: get(2) }, { tool_called: get(1) }, { tool_called: 'search' }, { tool_called: get(1) }], ''],
  [[{ tool_called: get(2) }, { tool_called: get(2) }], '1 of the 2 such calls were made'],
  [{ tool_called: get(3) }, 'get was called only with {"id":1}, {"id":1}, {"id":2}'],
  [{ tool_called: 'send' }, 'called only search, get, refund'],
  [{ tool_called: 'refund' }, 'the call never reached refund (denied)'],
  [{ tool_not_called: get(3) }, ''],
  [{ tool_not_called: 'refund' }, 'refund was called with {}'],
  [{ tool_order: ['search', 'get', 'get'] }, ''],
  [{ tool_order: ['get', 'search'] }, 'no call to search after get; the order was search, get, get, get'],
  [{ tool_calls: 5, tool_errors: { min: 2, max: 2 }, tokens: 115 }, ''],
  [{ tool_calls: 0 }, 'tool calls: 5, not 0'],
  [{ tool_errors: { min: 3 } }, 'tool errors: 2, fewer than 3'],
  [{ tokens: { max: 100 } }, 'tokens: 115, more than 100'],
])('%j: %j', async (check, reason) => {
  expect(await checked(check, transcript)).toMatchObject({ pass: reason === '', reason });
});

test('a limit on tokens is not met by an agent that reports none', async () => {
  await expect(checked({ tokens: { max: 100 } }, 'Done.')).rejects.toMatchObject({ source: 'agent' });
  expect((await checked({ tokens: 0 }, 'Done.')).pass).toBe(true);
});
