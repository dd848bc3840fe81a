import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { expect, test } from 'vitest';
import { okCases, runAgainst } from './anthropic-project.ts';

const tools = `
export default () => {
  const basket: Set<string> = new Set();
  const input_schema = { type: 'object', properties: { item: { type: 'string' } }, required: ['item'] };
  return {
    state: () => ({ basket }),
    tools: [
      { name: 'add', description: 'Adds an item.', input_schema, run: ({ item }) => ({ items: basket.add(item).size }) },
      { name: 'pay', input_schema: { type: 'object' }, run() { throw new Error('the card was declined'); } },
    ],
  };
};`;
const withTools = { agent: { tools: 'tools.ts' }, files: { 'tools.ts': tools } };
const add = (item) => ({ name: 'add', arguments: { item } });

test('all calls of a turn are answered in one message, with three kinds of error, and thinking goes back unchanged', async () => {
  const tool_calls = [add('tea'), add(7), { name: 'pay' }, { name: 'constructor' }];
  const { code, rows, requests, transcript } = await runAgainst(
    ({ number }) => (number === 1 ? { thinking: 'Tea first.', tool_calls } : { thinking: 'Done.', text: 'ok' }),
    withTools,
  );
  expect(code).toBe(0);
  expect(rows.one.attempts[0]).toMatchObject({ answer: 'ok', tool_calls: 4, tool_errors: 3 });
  const errors = transcript('one').tool_calls.map(({ error }) => error);
  expect(errors).toEqual([undefined, 'invalid_arguments', 'failed', 'unknown_tool']);

  const [, said, results] = requests[1].body.messages;
  expect(said.content[0]).toEqual({ type: 'thinking', thinking: 'Tea first.', signature: 'scripted' });
  expect(results.content.map(({ tool_use_id }) => tool_use_id)).toEqual(said.content.slice(1).map(({ id }) => id));
  expect(results.content.map(({ content, is_error }) => [content, is_error])).toEqual([
    ['{"items":1}', undefined],
    [expect.stringContaining('item must be string'), true],
    ['the card was declined', true],
    [expect.stringContaining('add, pay'), true],
  ]);
});

test('concurrent attempts each have fresh tools, whose end state reaches the verifier', async () => {
  const verify = 'export default ({ state, caseId }) => ({ pass: state.basket.join() === caseId });';
  const { code, report } = await runAgainst(
    ({ prompt, body }) => (body.messages.length === 1 ? { tool_calls: [add(prompt)] } : 'ok'),
    {
      ...withTools,
      files: { 'tools.ts': tools, 'verify.mjs': verify },
      config: { runs: 3 },
      cases: ['tea', 'jam'].map((id) => ({ id, prompt: id, verify: 'verify.mjs' })),
    },
  );
  expect([code, report.rows.map(({ passes }) => passes)]).toEqual([0, [3, 3]]);
});

test('a tool that ends its process is an error of that case alone, and what the model cost is counted', async () => {
  const quitting = `export default ({ caseId }) => [
    { name: 'add', input_schema: { type: 'object' }, run: () => (caseId === 'culprit' ? process.exit(0) : 'added') },
  ];`;
  const { code, rows } = await runAgainst(
    ({ body }) => (body.messages.length === 1 ? { tool_calls: [add('tea')] } : 'ok'),
    { agent: { tools: 'tools.mjs' }, files: { 'tools.mjs': quitting }, cases: okCases('bystander', 'culprit') },
  );
  expect([code, rows.culprit.status, rows.bystander.status, rows.bystander.errors]).toEqual([3, 'error', 'pass', 0]);
  expect(rows.culprit.attempts[0].reason).toContain('tools.mjs exited with code 0');
  expect(rows.culprit.attempts[0].usd).toBeGreaterThan(0);
});

const callOnce = ({ body }) => (body.messages.length === 1 ? { tool_calls: [add('tea')] } : 'ok');
const withModule = (source) => ({ agent: { tools: 'tools.mjs' }, files: { 'tools.mjs': source } });

test('a tool that crashes its process after it has returned is an error, although nothing more is asked of it', async () => {
  const late = `export default () => [
    { name: 'add', input_schema: {}, run: () => void setTimeout(() => Promise.reject(new Error('not saved'))) },
  ];`;
  const { rows } = await runAgainst(
    ({ body }) => (body.messages.length === 1 ? callOnce({ body }) : { text: 'ok', latency_ms: 1000 }),
    withModule(late),
  );
  expect(rows.one.attempts[0]).toMatchObject({ outcome: 'error', reason: expect.stringContaining('not saved') });
});

test('what a tool writes into an empty workspace is checked, and then removed', async () => {
  const writing = `import { writeFileSync } from 'node:fs';
  export default ({ workspace }) => [
    { name: 'add', input_schema: {}, run: ({ item }) => (writeFileSync(workspace + '/basket', item), workspace) },
  ];`;
  const { code, transcript } = await runAgainst(callOnce, {
    ...withModule(writing),
    cases: [{ id: 'one', prompt: 'Tea.', checks: [{ file: { path: 'basket', contains: 'tea' } }] }],
  });
  const [{ result }] = transcript('one').tool_calls;
  expect([code, isAbsolute(result), existsSync(result)]).toEqual([0, true, false]);
});

test('a state that a tool sets only when it is called is read', async () => {
  const late = `export default () => {
    const box = { tools: [{ name: 'add', input_schema: {}, run: ({ item }) => void (box.state = { item }) }] };
    return box;
  };`;
  const { transcript } = await runAgainst(callOnce, withModule(late));
  expect(transcript('one').state).toEqual({ item: 'tea' });
});

test('a tool with an invalid schema is an error that names it', async () => {
  const invalid = "export default () => [{ name: 'add', input_schema: { type: 'list' }, run() {} }];";
  const { rows, requests } = await runAgainst(callOnce, withModule(invalid));
  expect([rows.one.attempts[0].reason, requests]).toEqual([expect.stringContaining('gives add an invalid'), []]);
});

test('only a finished reply can pass, and one that was cut short runs no tool', async () => {
  const outcomes = {
    end_turn: 'pass',
    stop_sequence: 'pass',
    max_tokens: 'fail',
    model_context_window_exceeded: 'fail',
    refusal: 'fail',
    invented_next_year: 'fail',
    schema_enforcement_failed: 'error',
  };
  const { rows, transcript } = await runAgainst(
    ({ prompt }) => ({ text: 'ok', stop_reason: prompt, tool_calls: [add('tea')] }),
    { ...withTools, cases: okCases(...Object.keys(outcomes)) },
  );
  for (const [id, outcome] of Object.entries(outcomes)) {
    expect(rows[id].attempts[0], id).toMatchObject({ outcome, tool_calls: 0 });
  }
  expect(transcript('invented_next_year').cut_short).toBe('invented_next_year');
});

test('a paused turn is sent back and continued, but neither pauses nor tool calls go on for ever', async () => {
  const { rows, requests, transcript } = await runAgainst(
    ({ prompt, body }) => {
      if (prompt === 'calls') return { tool_calls: [add('tea')] };
      return prompt === 'once' && body.messages.length > 1 ? 'k' : { text: 'o', stop_reason: 'pause_turn' };
    },
    { agent: { max_turns: 3 }, cases: okCases('once', 'pauses', 'calls') },
  );
  expect(rows.once.status).toBe('pass');
  for (const id of ['pauses', 'calls']) {
    expect([rows[id].status, transcript(id).cut_short]).toEqual(['fail', 'max_turns']);
    expect(requests.filter(({ prompt }) => prompt === id)).toHaveLength(3);
  }
});

test('every turn is paid for, at the price of the model that answered', async () => {
  const usage = { input_tokens: 1000, output_tokens: 100, cache_read_input_tokens: 10_000 };
  const { rows } = await runAgainst(({ number }) => ({
    usage,
    model: 'claude-opus-5-6',
    ...(number === 1 ? { tool_calls: [add('tea')] } : { text: 'ok' }),
  }));
  expect(rows.one.attempts[0]).toMatchObject({ tokens: 22_200, model: 'claude-opus-5-6' });
  expect(rows.one.attempts[0].usd).toBeCloseTo(2 * (0.004 + 0.002 + 0.002), 6);
});

test('the API is sent the part of output_schema that it enforces, and the reply is held to the whole', async () => {
  const schema = { type: 'object', properties: { stars: { type: 'integer', maximum: 5 } }, required: ['stars'] };
  const replies = { right: '{"stars":5}', wrong: '{"stars":4}', over: '{"stars":6}', prose: 'Five stars.' };
  const { rows, requests } = await runAgainst(({ prompt }) => replies[prompt], {
    agent: { output_schema: 'stars.json' },
    files: { 'stars.json': `\uFEFF${JSON.stringify(schema)}` },
    cases: Object.keys(replies).map((id) => ({ id, prompt: id, expected: { stars: 5 } })),
  });
  expect(Object.keys(replies).map((id) => rows[id].status)).toEqual(['pass', 'fail', 'error', 'error']);
  expect(rows.over.attempts[0]).toMatchObject({ error: 'agent', reason: expect.stringContaining('must be <= 5') });
  const sent = requests[0].body.output_config.format.schema;
  expect(sent.additionalProperties).toBe(false);
  expect(sent.properties.stars).not.toHaveProperty('maximum');
});

test('a judge gets its instructions as the system prompt, and is asked for a typed verdict', async () => {
  const verdict = { json: { answers: [{ evidence: 'It greets.', answer: 'yes' }] } };
  const { code, requests } = await runAgainst(({ number }) => (number === 1 ? 'Hello.' : verdict), {
    config: { judge: { type: 'anthropic', model: 'claude-opus-5-6' } },
    cases: [{ id: 'one', prompt: 'Greet me.', must_mention: ['a greeting'] }],
  });
  expect(code).toBe(0);
  expect(requests[1].system).not.toBe('');
  expect(requests[1].system).not.toContain('Hello.');
  expect(requests[1].body.output_config.format.schema.required).toEqual(['answers']);
});
