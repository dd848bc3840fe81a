import { expect, test } from 'vitest';
import { loadSuite } from '../../src/suite/load.ts';
import { suiteProject } from '../suite/suites.ts';

const said = ['Where is SO-1?', 'It shipped.', 'Refund it.', 'Refunded.'];
const chat = (toMessage) => said.map((text, index) => toMessage(index % 2 ? 'assistant' : 'user', text));
const plain = chat((role, content) => ({ role, content }));
const parts = chat((role, content) => ({ role, parts: [{ type: 'text', content }] }));

const gemini = chat((role, text) => ({ role: role === 'user' ? role : 'model', parts: [{ text }] }));
const withCall = chat((role, text) => ({ role, content: [{ type: 'text', text }] })).toSpliced(
  3,
  0,
  { role: 'assistant', content: [{ type: 'tool-call', toolName: 'refund' }] },
  { role: 'user', content: [{ type: 'tool_result', content: 'done' }] },
);
const events = plain.map(({ role, content }, index) =>
  index < 3 ? [`gen_ai.${role}.message`, { content }] : ['gen_ai.choice', { index: 0, message: { content } }],
);
const json = JSON.stringify;
const toPairs = (fields) => Object.entries(fields).map(([key, value]) => ({ key, type: 'string', value }));

const span = (traceId, messages) => ({
  traceId,
  attributes: [
    { key: 'gen_ai.input.messages', value: { stringValue: JSON.stringify(messages.slice(0, -1)) } },
    { key: 'gen_ai.output.messages', value: { stringValue: JSON.stringify(messages.slice(-1)) } },
  ],
});
const otlp = (...spans) => ({ resourceSpans: [{ scopeSpans: [{ spans }] }] });

async function addTrace(trace, ...flags) {
  const user = suiteProject(null, { 'trace.json': trace });
  const result = await user.cli(['case', 'add', '--trace', 'trace.json', '--not-contains', 'refunded', ...flags]);
  return { ...result, added: result.code === 0 ? (await loadSuite(user.dir, 'evals')).cases[0] : undefined };
}

test.each(
  Object.entries({
    "Anthropic's request": {
      system: 'Be kind.',
      messages: [
        plain[0],
        { role: 'assistant', content: [{ type: 'tool_use', id: '1', name: 'get', input: {} }] },
        { role: 'user', content: [{ type: 'tool_result', tool_use_id: '1', content: 'shipped' }] },
        ...plain.slice(1),
      ],
    },
    "OpenAI's request and response": {
      request: {
        messages: [
          { role: 'system', content: 'Be kind.' },
          plain[0],
          { role: 'assistant', content: null, tool_calls: [{ id: '1', function: { name: 'get' } }] },
          { role: 'tool', tool_call_id: '1', content: 'shipped' },
          ...plain.slice(1, 3),
        ],
      },
      response: { choices: [{ message: plain[3] }] },
    },
    'a message on each line': plain.map((message) => JSON.stringify(message)).join('\n'),
    'OTLP spans': otlp(span('t1', parts), span('t1', parts.slice(0, 2))),
    'a structured event': {
      attributes: { 'gen_ai.input.messages': parts.slice(0, 3), 'gen_ai.output.messages': parts.slice(3) },
    },
    'a Jaeger export': {
      data: [
        {
          traceID: 't',
          spans: [
            {
              tags: toPairs({
                'gen_ai.input.messages': json(parts.slice(0, 3)),
                'gen_ai.output.messages': json(parts.slice(3)),
              }),
            },
          ],
        },
      ],
    },
    OpenInference: {
      attributes: Object.fromEntries(
        plain.flatMap(({ role, content }, index) => {
          const start = index < 3 ? `llm.input_messages.${index}.message` : 'llm.output_messages.0.message';
          return [
            [`${start}.role`, role],
            [`${start}.contents.0.message_content.text`, content],
          ];
        }),
      ),
    },
    "the AI SDK's span": {
      attributes: { 'ai.prompt.messages': json(withCall.slice(0, -1)), 'ai.response.text': said[3] },
    },
    'a span with an event for each message': {
      events: events.map(([name, body]) => ({ name, attributes: { 'gen_ai.event.content': json(body) } })),
    },
    'a log record for each message': events.map(([name, body]) => ({
      span_id: 's',
      attributes: { 'event.name': name },
      body,
    })),
    "Jaeger's logs": { spanID: 's', logs: events.map(([event, body]) => ({ fields: toPairs({ event, ...body }) })) },
    'parts as JSON text': withCall.map(({ role, content }) => ({ role, content: json(content) })),
    "Gemini's request and response": {
      request: {
        contents: [
          gemini[0],
          { role: 'model', parts: [{ text: 'Hm.', thought: true }, { functionCall: { name: 'get' } }] },
          { role: 'user', parts: [{ functionResponse: { name: 'get', response: {} } }] },
          ...gemini.slice(1, 3),
        ],
      },
      response: { candidates: [{ content: gemini[3] }] },
    },
    'an older span': {
      attributes: Object.fromEntries(
        plain.flatMap((message, index) =>
          Object.entries(message).map(([key, value]) => [
            `gen_ai.${index < 3 ? `prompt.${index}` : 'completion.0'}.${key}`,
            value,
          ]),
        ),
      ),
    },
  }),
)('%s becomes a case, with its reply as a bad sample', async (name, trace) => {
  const { added, stderr } = await addTrace(trace);
  expect(added).toMatchObject({
    id: 'refund-it',
    messages: [
      { role: 'user', text: said[0] },
      { role: 'assistant', text: said[1] },
    ],
    inputs: { prompt: said[2] },
    samples: { bad: [said[3]] },
    origin: expect.stringContaining('turn 2 of the trace trace.json'),
  });
  expect(stderr.includes('text only: get')).toBe(name.includes('request'));
});

test('secrets are redacted from the whole case, and ordinary words are not', async () => {
  const secrets = [`sk-ant-${'a'.repeat(12)}`, `AKIA${'A'.repeat(16)}`, 'b'.repeat(20), 'hunter22', 'c0rrect'];
  const text = `${secrets[0]} ${secrets[1]} Bearer ${secrets[2]} postgres://me:${secrets[3]}@db password: ${secrets[4]} My password is forgotten.`;
  const { added, stdout } = await addTrace([
    { role: 'user', content: text },
    { role: 'assistant', content: `Refunded. ${text}` },
  ]);
  for (const secret of secrets) expect(JSON.stringify(added) + stdout).not.toContain(secret);
  expect(added.inputs.prompt).toContain('My password is forgotten.');
});

test('a secret with no digit is redacted after its label', async () => {
  const text = `password: SECRETONE {"api_key": "SECRET TWO"} DB_PASSWORD = 'SECRET' token=SECRETTHREE authorization: bearer SECRET`;
  const { added } = await addTrace([{ role: 'user', content: `${text} The secret: patience.` }]);
  expect(added.inputs.prompt).toBe(`${text.replace(/SECRET( ?[A-Z]+)?/g, '[redacted]')} The secret: patience.`);
});

test('one of several conversations must be chosen, and a span that is cut short is refused', async () => {
  const two = otlp(span('t1', parts), span('t2', parts.slice(2)));
  expect(await addTrace(two)).toMatchObject({ code: 2, stderr: expect.stringContaining('one of: t1, t2') });
  expect((await addTrace(two, '--conversation', 't1', '--turn', '1')).added.inputs).toEqual({ prompt: said[0] });
  const cut = { attributes: { 'gen_ai.input.messages': JSON.stringify(parts).slice(0, 50) } };
  expect(await addTrace(cut)).toMatchObject({ code: 2, stderr: expect.stringContaining('cut short') });
  expect(await addTrace({ name: 'span' })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('no conversation'),
  });
});
