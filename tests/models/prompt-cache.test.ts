import { setImmediate } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { createPromptCache } from '../../src/models/anthropic/prompt-cache.ts';
import { runAgainst } from '../agents/anthropic-project.ts';

const long = 'Answer briefly. '.repeat(200).trim();

/** Starts three requests, and records each as it is sent. */
async function fanOut(params) {
  const cache = createPromptCache();
  const sent = [];
  for (let request = 0; request < 3; request++) {
    const send = (body) => new Promise((resolve, reject) => sent.push({ body, resolve, reject }));
    cache
      .wait(params)
      .then(() => cache.send({ messages: [], ...params }, send))
      .catch(() => {});
  }
  await setImmediate();
  return sent;
}

test.each(['resolve', 'reject'])('the rest wait for the first request with a long prefix to %s', async (settle) => {
  const sent = await fanOut({ system: long });
  expect(sent).toHaveLength(1);
  sent[0][settle]();
  await setImmediate();
  expect(sent).toHaveLength(3);
});

test('a first request that hangs does not hold the rest', async () => {
  const sent = await fanOut({ system: long });
  await vi.waitFor(() => expect(sent).toHaveLength(3), { timeout: 60_000 });
});

test('a prefix too short to be cached is neither marked nor waited for', async () => {
  const sent = await fanOut({ system: 'Answer briefly.' });
  expect(sent.map(({ body }) => body)).toEqual(Array(3).fill({ messages: [], system: 'Answer briefly.' }));
});

test('with no system prompt, the last tool carries the mark', async () => {
  const [{ body }] = await fanOut({ tools: [{ name: 'a', description: long }, { name: 'b' }] });
  expect(body.tools.map(({ cache_control }) => cache_control)).toEqual([undefined, { type: 'ephemeral' }]);
});

test.each([
  [undefined, [{ type: 'text', text: long, cache_control: { type: 'ephemeral' } }]],
  [false, long],
])('a long system prompt with cache: %s', async (cache, system) => {
  const { requests } = await runAgainst(() => 'ok', { agent: { system: 's.md', cache }, files: { 's.md': long } });
  expect(requests[0].body.system).toEqual(system);
});

test('a tool loop caches its history, with one mark at the end', async () => {
  const tools = [{ name: 'look', input_schema: { type: 'object' } }];
  const result = (text) => ({ role: 'user', content: [{ type: 'tool_result', tool_use_id: 'a', content: text }] });
  const messages = [{ role: 'user', content: 'Look.' }, result(long), result('Nothing more.')];
  const [{ body }] = await fanOut({ tools, messages });
  expect(body.messages.map((message) => JSON.stringify(message).includes('cache_control'))).toEqual([
    false,
    false,
    true,
  ]);
  expect(JSON.stringify(messages)).not.toContain('cache_control');
});

test('a long prompt that no request will repeat is not written to the cache', async () => {
  const [{ body }] = await fanOut({ messages: [{ role: 'user', content: long }] });
  expect(JSON.stringify(body)).not.toContain('cache_control');
});
