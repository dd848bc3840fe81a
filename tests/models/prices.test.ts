import { expect, test } from 'vitest';
import { computeCost } from '../../src/models/prices.ts';
import { wires } from '../../src/models/wire/formats.ts';

const usd = (model, usage, prices) => computeCost(model, usage, prices).usd;

const million = 1_000_000;
const none = { input_tokens: 0, output_tokens: 0 };

test.each([
  ['claude-fable-5-2', [8, 40, 10, 0.2]],
  ['claude-fable-5-1', [10, 50, 12.5, 0.25]],
  ['claude-fable-5', [10, 50, 12.5, 1]],
  ['global.anthropic.claude-sonnet-5-6', [2, 10, 2.5, 0.1]],
  ['us.anthropic.claude-haiku-4-5-20251001-v1:0', [1, 5, 1.25, 0.1]],
  ['claude-haiku-4-5@20251001', [1, 5, 1.25, 0.1]],
  ['claude-opus-5-6', [4, 20, 5, 0.2]],
  ['claude-opus-5', [5, 25, 6.25, 0.5]],
  ['anthropic/claude-sonnet-5-6', [2, 10, 2.5, 0.1]],
  ['claude-haiku-4-5-20251001', [1, 5, 1.25, 0.1]],
])('a million tokens of each kind on %s', (model, dollars) => {
  const kinds = ['input_tokens', 'output_tokens', 'cache_creation_input_tokens', 'cache_read_input_tokens'];
  expect(kinds.map((kind) => usd(model, { ...none, [kind]: million }, {}))).toEqual(dollars);
});

test('a prompt of over 100,000 tokens, cached ones included, costs five times as much on Haiku 5.5', () => {
  const usage = { input_tokens: 100_000, output_tokens: 1000 };
  expect(usd('claude-haiku-5-5', usage, {})).toBeCloseTo(0.0105);
  expect(usd('claude-haiku-5-5', { ...usage, cache_read_input_tokens: 1 }, {})).toBeCloseTo(0.0525);
});

test.each(['claude-sonnet-5-7', 'deepseek-r1:8b', 'constructor', '__proto__'])(
  'the price of %s is unknown, not zero',
  (model) => {
    expect(usd(model, none, {})).toBeNull();
  },
);

test("a suite's own price wins", () => {
  const own = { 'claude-sonnet-5-6': { input: 1, output: 1 } };
  expect(usd('claude-sonnet-5-6', { input_tokens: million, output_tokens: million }, own)).toBe(2);
});

test("a suite's price covers the model's dated ids, and no other model", () => {
  const cost = (model) => usd(model, { ...none, input_tokens: million }, { 'gpt-4o': { input: 3, output: 1 } });
  expect(['gpt-4o-2024-08-06', 'openai/gpt-4o', 'gpt-4o-mini'].map(cost)).toEqual([3, 3, 0.15]);
});

test("a suite's price for the id that was asked for wins over the list price of the model that answered", () => {
  const ids = ['claude-sonnet-5-6', 'eu.anthropic.claude-sonnet-5-6'];
  expect(usd(ids, { ...none, input_tokens: million }, { [ids[1]]: { input: 2.2, output: 11 } })).toBe(2.2);
});

test("other providers' prices are known, with those of the cache and of long prompts", () => {
  const cost = (model, usage) => computeCost(model, { ...none, ...usage }, {}).usd;
  expect(cost('openai/gpt-4o-2024-08-06', { output_tokens: million, cache_read_input_tokens: million })).toBe(11.25);
  expect(cost('gemini-2.5-pro', { input_tokens: million / 10, output_tokens: million })).toBe(10.125);
  expect(cost('gemini-2.5-pro', { input_tokens: million, output_tokens: million })).toBe(17.5);
});

const [messages, chat, responses] = wires;
const chatReply = { choices: [{ message: { content: 'ok' } }] };
const counts = { prompt_tokens: 100, completion_tokens: 20 };

test.each([
  ['reasoning beside the output', chat, chatReply, { ...counts, total_tokens: 5120 }, 100 + 5020 * 10],
  [
    'reasoning within the output',
    chat,
    chatReply,
    { ...counts, total_tokens: 120, completion_tokens_details: { reasoning_tokens: 15 } },
    100 + 20 * 10,
  ],
  ["DeepSeek's cache", chat, chatReply, { ...counts, prompt_cache_hit_tokens: 50 }, 50 + 5 + 200],
  ['a cache write', chat, chatReply, { ...counts, prompt_tokens_details: { cache_write_tokens: 80 } }, 20 + 100 + 200],
  [
    'a cache write in a response',
    responses,
    { output: [] },
    { input_tokens: 100, output_tokens: 20, input_tokens_details: { cache_write_tokens: 80 } },
    20 + 100 + 200,
  ],
  [
    'a cache write for an hour',
    messages,
    { content: [] },
    { ...none, cache_creation_input_tokens: 140, cache_creation: { ephemeral_1h_input_tokens: 100 } },
    40 * 1.25 + 100 * 2,
  ],
])('%s is billed once, at its price', (_, wire, reply, usage, millionths) => {
  const { usd } = computeCost('m', wire.readReply({ ...reply, usage }).usage, { m: { input: 1, output: 10 } });
  expect(usd * million).toBeCloseTo(millionths);
});
