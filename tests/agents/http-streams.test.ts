import { expect, test } from 'vitest';
import { wires } from '../../src/models/wire/formats.ts';
import { httpServer } from '../support/http-server.ts';
import { okCases, runAgent } from './anthropic-project.ts';

const events = (...values) =>
  values.map((value) => `data: ${typeof value === 'string' ? value : JSON.stringify(value)}\n\n`).join('');
const lines = (...values) => values.map((value) => `${JSON.stringify(value)}\n`).join('');
const typed = (type, text) => ({ headers: { 'content-type': type }, text });

/** Each reply is one case. A text is sent as server-sent events. */
async function read(replies, keys = {}) {
  const { url } = await httpServer(({ body }) => {
    const reply = replies[body.prompt];
    return typeof reply === 'string' ? typed('text/event-stream', reply) : reply;
  });
  const { rows, transcript } = await runAgent(
    { type: 'http', url, ...keys },
    { cases: okCases(...Object.keys(replies)) },
  );
  const ends = Object.entries(rows).map(
    ([
      id,
      {
        attempts: [first],
      },
    ]) => [id, first.error ? `${first.error} error` : first.answer],
  );
  return { ends: Object.fromEntries(ends), transcript };
}

test.each([...wires.keys()])(
  "a model's stream is read with all its replies, unless it is bad: format %i",
  async (index) => {
    const write = (text, toolCalls, stopReason) =>
      wires[index].writeStream({
        id: 'a',
        model: 'm',
        text,
        toolCalls,
        stopReason,
        usage: { input_tokens: 5, output_tokens: 2 },
      });
    const first = write('Wait.', [{ id: 'c', name: 'refund', input: { usd: 5 } }], 'tool_use');
    const last = write('ok', [], 'end_turn');
    const start = last.slice(0, last.indexOf('\n\n', last.indexOf('"ok"')) + 2);
    const { ends, transcript } = await read({
      loop: events({ session: 1 }) + first + last,
      long: write('ok', [], 'max_tokens'),
      cut: start,
      'cut-later': first.replace('data: [DONE]\n\n', '') + start,
      busy: start + events({ type: 'error', error: { type: 'overloaded_error', message: 'Busy' } }),
      failed: last + events({ error: 'no database' }),
    });
    expect(ends).toMatchObject({
      loop: 'Wait.\n\nok',
      cut: 'agent error',
      'cut-later': 'agent error',
      busy: 'api error',
      failed: 'agent error',
    });
    expect(transcript('loop')).toMatchObject({
      tool_calls: [{ name: 'refund', arguments: { usd: 5 } }],
      usage: { input_tokens: 10 },
    });
    expect(transcript('long').cut_short).toBe('max_tokens');
  },
);

test("the AI SDK's stream gives the text and the calls, and no reasoning", async () => {
  const text = [
    { type: 'text-start', id: '0' },
    ...['o', 'k'].map((delta) => ({ type: 'text-delta', id: '0', delta })),
  ];
  const end = [{ type: 'text-end', id: '0' }, { type: 'finish' }, '[DONE]'];
  const call = (toolCallId) => ({ type: 'tool-input-available', toolCallId, toolName: 'refund', input: { usd: 5 } });
  const older = (body) => ({ headers: { 'content-type': 'text/plain', 'x-vercel-ai-data-stream': 'v1' }, text: body });
  const { ends, transcript } = await read({
    whole: events(
      { type: 'reasoning-delta', id: 'r', delta: 'Hm' },
      call('a'),
      call('b'),
      { type: 'tool-output-available', toolCallId: 'a', output: 'paid' },
      { type: 'tool-output-error', toolCallId: 'b', errorText: 'twice' },
      ...text,
      ...end,
    ),
    cut: events(...text),
    open: events(...text, '[DONE]'),
    dropped: events(...text, { type: 'finish', finishReason: 'other' }, '[DONE]'),
    aborted: events(...text, { type: 'abort' }, ...end),
    failed: events(...text, { type: 'error', errorText: 'Oops' }, ...end),
    old: older('0:"o"\n0:"k"\nd:{"finishReason":"stop"}\n'),
    'old-failed': older('0:"ok"\n3:"Oops"\nd:{}\n'),
  });
  const bad = ['cut', 'open', 'dropped', 'aborted', 'failed', 'old-failed'].map((id) => [id, 'agent error']);
  expect(ends).toEqual({ whole: 'ok', old: 'ok', ...Object.fromEntries(bad) });
  expect(transcript('whole').tool_calls).toMatchObject([
    { name: 'refund', result: 'paid' },
    { error: 'failed', result: 'twice' },
  ]);
});

test('in any other stream, `answer` is the path to each piece', async () => {
  const pieces = [{ id: 1 }, { token: 'o' }, { type: 'tool_result', error: 'not found' }, { token: 'k' }];
  const good = {
    events: `: ping\n\n${events(...pieces, '[DONE]')}`,
    lines: typed('application/x-ndjson', lines(...pieces)),
    'events-as-text': typed('text/plain', events(...pieces)),
    'lines-as-json': typed('application/json', lines(...pieces)),
  };
  const bad = {
    cut: `${events(...pieces)}data: {"tok`,
    'cut-line': typed('application/x-ndjson', `${lines(...pieces)}{"tok`),
    'not-done': typed('application/x-ndjson', lines({ token: 'ok', done: false })),
    named: `${events(...pieces)}event: error\ndata: Oops\n\n`,
    failed: typed('application/x-ndjson', lines(...pieces, { error: 'Oops' })),
    elsewhere: events({ text: 'ok' }),
    empty: '',
  };
  const { ends } = await read({ ...good, ...bad }, { answer: 'token' });
  for (const [id, end] of Object.entries(ends)) expect([id, end]).toEqual([id, id in good ? 'ok' : 'agent error']);
});

test('with no `answer`, text is joined, and JSON events are refused', async () => {
  const { ends } = await read({
    raw: 'It is 42',
    words: `${events('It is', ' ', '42')}event: done\ndata: {"id":1}\n\n`,
    quoted: events('"It is"', '" 42"', '[DONE]'),
    json: events({ token: 'It is 42' }),
    cut: 'data: It is\n\ndata:  4',
  });
  expect(ends).toEqual({
    raw: 'It is 42',
    words: 'It is 42',
    quoted: 'It is 42',
    json: 'agent error',
    cut: 'agent error',
  });
});

test('a text whose connection breaks is no answer', async () => {
  const { url, server } = await httpServer(() => new Promise(() => {}));
  server.on('request', (_, response) => response.write('ok', () => response.socket.destroySoon()));
  const { rows } = await runAgent({ type: 'http', url });
  expect(rows.one.attempts[0].outcome).toBe('error');
});
