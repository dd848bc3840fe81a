import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readResponse } from '../../src/agents/http/response.ts';
import { AttemptError } from '../../src/core/errors.ts';
import { ApiError, readFailure } from '../../src/models/api-errors.ts';
import { editSystemPrompt } from '../../src/models/gateway/system-prompt.ts';
import { wires } from '../../src/models/wire/formats.ts';
import { scaleRuns } from '../support/property.ts';

// Damages good requests, replies and streams. A reader may refuse one, but must not crash or pass on a wrong type.

const options = { seed: 1, numRuns: scaleRuns(1000) };

const said = {
  id: 'reply-1',
  model: 'some-model',
  thinking: 'Hm.',
  text: 'Let me look.',
  toolCalls: [1, 2].map((order) => ({ id: `call-${order}`, name: 'look', input: { order } })),
  stopReason: 'tool_use',
  usage: { input_tokens: 30, output_tokens: 5, cache_read_input_tokens: 200 },
};

/** Stands for a value that is too deep for `JSON.stringify`. */
const deep = 'deep value';
const deepen = (text) => text.replaceAll(`"${deep}"`, `${'['.repeat(8000)}${']'.repeat(8000)}`);
const oddValues = [null, true, -1, 0.5, '', '7', 'error', '__proto__', [], [null], [[]], {}, { toString: 1 }, deep];
const keys = `type role text content error name id index arguments input output status usage delta model function_call
  refusal call_id executed_tools stop_details explanation toolName errorText finishReason done toString`.split(/\s+/);

const listHolders = (value) =>
  value && typeof value === 'object' ? [value, ...Object.values(value).flatMap(listHolders)] : [];

/** Gives copies of a value in which a few parts are replaced, removed or added. */
const damagedJson = (value) =>
  fc
    .array(
      fc.tuple(
        fc.nat(),
        fc.nat(),
        fc.constantFrom(undefined, ...oddValues),
        fc.option(fc.constantFrom(...keys), { freq: 2 }),
      ),
      { minLength: 1, maxLength: 4 },
    )
    .map((edits) => {
      const copy = JSON.parse(JSON.stringify(value));
      const holders = listHolders(copy);
      for (const [where, which, odd, key] of edits) {
        const holder = holders[where % holders.length];
        const own = Object.keys(holder);
        holder[(!Array.isArray(holder) && key) || own[which % own.length] || 0] = odd;
      }
      return JSON.stringify(copy);
    });

const damaged = (value) => damagedJson(value).map(deepen);

const toStream = (events) => events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('');
const listEvents = (stream) => stream.match(/(?<=^data: )\{.*/gm).map((data) => JSON.parse(data));
const damagedStream = (events) => damagedJson(events).map((json) => deepen(toStream(JSON.parse(json))));

/** Returns undefined for input that is refused in the proper way. */
function read(reader) {
  try {
    return reader();
  } catch (error) {
    if (error instanceof ApiError || error instanceof AttemptError || /^its reply is not/.test(error.message)) return;
    throw error;
  }
}

function expectTexts(...values) {
  expect(values.filter((value) => typeof value !== 'string')).toEqual([]);
}

function expectSound(reply) {
  if (!reply) return;
  const { text, stopReason, model = '', stopDetails = '', toolCalls, builtInCalls, usage = {} } = reply;
  expectTexts(text, stopReason, model, stopDetails, ...toolCalls.flatMap(({ id, name }) => [id, name]));
  expectTexts(...builtInCalls.flatMap(({ name, result = '' }) => [name, result]));
  expect(Object.values(usage).filter((count = 0) => !(Number.isFinite(count) && count >= 0))).toEqual([]);
}

const paths = ['/v1/messages', '/v1/chat/completions', '/v1/responses', '/v1beta/models/m:generateContent'];
const eventStream = new Headers({ 'content-type': 'text/event-stream' });

describe.each(paths)('%s', (path) => {
  const wire = wires.find(({ matches }) => matches(path));
  const stream = wire.writeStream(said);
  const reply = wire.readReply(wire.writeReply(said));

  test('a damaged request', () => {
    const tools = [{ name: 'look', input_schema: { type: 'object' } }];
    const results = [{ callId: 'call-1', text: 'Sent.', failed: true }];
    const messages = [
      { role: 'user', text: 'Hi' },
      { role: 'assistant', text: '', reply },
      { role: 'tool', results },
    ];
    const good = wire.writeRequest?.({ system: 'Be brief.', tools, messages }, { model: 'm' }) ?? {
      systemInstruction: { parts: [{ text: 'Be brief.' }] },
      tools: [{ functionDeclarations: tools }],
      contents: [
        reply.original,
        { parts: [{ functionResponse: { id: 'call-1', name: 'look', response: { error: 'No.' } } }] },
      ],
    };
    const check = (json) => {
      const { body } = editSystemPrompt({ path, headers: {}, body: Buffer.from(json) }, (text) => `${text}!`);
      const { system = '', model = '', messages, tools = [] } = wire.readRequest(JSON.parse(body), path);
      const texts = messages.flatMap(
        ({ text, results }) => results?.flatMap((one) => [one.callId, one.text]) ?? [text],
      );
      expectTexts(system, model, ...texts, ...tools.map(({ name }) => name));
    };
    fc.assert(fc.property(fc.oneof(damaged(good), fc.json()), check), options);
  });

  test('a damaged reply', () => {
    const check = (json) => {
      expectSound(read(() => wire.readReply(JSON.parse(json))));
      expectTexts(readFailure(500, undefined, json).message);
    };
    fc.assert(fc.property(damaged(wire.writeReply(said)), check), options);
  });

  test('a damaged stream, from a model or from a service', () => {
    const check = (text) => {
      expectSound(read(() => wire.readReply(wire.joinStream(text))));
      read(() => readResponse(text, eventStream, {}));
    };
    fc.assert(fc.property(damagedStream(listEvents(stream)), check), options);
  });

  test('a stream that is cut anywhere is refused, or has the whole reply', () => {
    const check = (end) => {
      const cut = stream.slice(0, end);
      const joined = read(() => wire.readReply(wire.joinStream(cut)));
      if (joined) expect([joined.text, joined.toolCalls.length]).toEqual([said.text, 2]);
      const served = read(() => readResponse(cut, eventStream, {}))?.reported;
      if (served) expect([served.answer, served.tool_calls?.length]).toEqual([said.text, 2]);
    };
    fc.assert(fc.property(fc.integer({ min: 'event:'.length, max: stream.length }), check), options);
  });
});

const uiEvents = [
  { type: 'start-step' },
  { type: 'tool-input-available', toolCallId: 'a', toolName: 'look', input: { order: 1 } },
  { type: 'tool-output-available', toolCallId: 'a', output: 'Sent.' },
  { type: 'text-start', id: 't' },
  { type: 'text-delta', id: 't', delta: 'Done.' },
  { type: 'text-end', id: 't' },
  { type: 'finish', finishReason: 'stop' },
];
const ownEvents = [
  { text: 'Do', event: 'piece' },
  { text: 'ne.', report: { tool_calls: [] }, done: true },
];

test.each([
  ["the AI SDK's", uiEvents, {}],
  ['its own', ownEvents, { answer: 'text', transcript: 'report' }],
])("a service's damaged stream of %s events", (_, events, definition) => {
  const check = (json, end) => {
    const values = JSON.parse(json);
    const lines = values.map((value) => JSON.stringify(value));
    for (const [text, headers] of [
      [toStream(values), eventStream],
      [lines.join('\n'), new Headers({ 'content-type': 'application/x-ndjson' })],
      [
        lines.map((line, index) => `${'f9a0d3'[index % 6]}:${line}`).join('\n'),
        new Headers({ 'x-vercel-ai-data-stream': 'v1' }),
      ],
    ]) {
      read(() => readResponse(deepen(text).slice(0, end ?? undefined), headers, definition));
    }
  };
  fc.assert(fc.property(damagedJson(events), fc.option(fc.nat(500), { freq: 2 }), check), options);
});
