import { expect, test } from 'vitest';
import { httpServer } from '../../support/http-server.ts';
import { messagesApi } from '../../support/messages-api.ts';
import { node } from '../../support/project.ts';
import { chat, png } from './chat-project.ts';

const messages = [
  { role: 'user', text: 'Hello' },
  { role: 'assistant', text: 'Hi' },
];
const conversation = { messages, attachments: ['evals/fixtures/receipt.png'], turns: ['second'] };

test('the tool loop sends one growing history, with its attachments, and keeps its tools', async () => {
  const call = { tool_calls: [{ name: 'count' }] };
  const api = await messagesApi(({ number }) => [call, '', call, 'done'][number - 1]);
  const tools = `export default () => { const state = { calls: 0 }; return { state, tools: [{ name: 'count', input_schema: { type: 'object' }, run: () => ++state.calls }] }; };`;
  const agents = { shop: { type: 'anthropic', model: 'claude-sonnet-5-6', tools: 'tools.mjs', max_turns: 2 } };
  const turns = [{ prompt: 'second', attachments: 'terms.pdf' }];
  const repo = chat(
    { ...conversation, turns, prompt_checks: [{ state: { calls: 1 } }], checks: [{ state: { calls: 2 } }] },
    { config: { agents }, files: { 'tools.mjs': tools, 'terms.pdf': '%PDF-1.4' } },
  );
  const { code, entry } = await repo.run([], { env: api.env }).finally(api.close);
  expect(code).toBe(0);

  const image = { type: 'image', source: { type: 'base64', media_type: 'image/png', data: png.toString('base64') } };
  // The empty reply is left out, because the API would refuse it.
  expect(api.requests[2].body.messages).toMatchObject([
    { role: 'user', content: 'Hello' },
    { role: 'assistant', content: 'Hi' },
    { role: 'user', content: [image, { text: 'first' }] },
    { role: 'assistant', content: [{ type: 'tool_use' }] },
    { role: 'user', content: [{ type: 'tool_result' }] },
    { role: 'user', content: [{ type: 'document' }, { text: 'second' }] },
  ]);
  const stored = { name: 'receipt.png', media_type: 'image/png', file: 'evals/fixtures/receipt.png' };
  expect(entry.transcript.turns[0].attachments).toEqual([{ ...stored, digest: expect.any(String) }]);
});

test("a scripted module keeps its memory and its script's place from turn to turn", async () => {
  const source = `const seen = new Map();
export default async ({ workspace, endpoint, attachments }) => {
  seen.set(workspace, [...(seen.get(workspace) ?? []), attachments[0]?.data ?? 'none']);
  const reply = await fetch(endpoint.baseUrl + '/v1/messages', { method: 'POST', headers: { 'x-api-key': endpoint.apiKey }, body: '{"messages":[]}' });
  return { answer: (await reply.json()).content[0].text, state: seen.get(workspace) };
};`;
  const agents = { shop: { type: 'module', module: 'own.mjs', script: 'script.json' } };
  const files = { 'own.mjs': source, 'script.json': { default: [{ replies: ['one', 'two'] }] } };
  const checks = [{ equals: 'two' }, { state: [png.toString('base64'), 'none'] }];
  const { attempt } = await chat({ ...conversation, checks }, { config: { agents }, files }).run(['--scripted']);
  expect(attempt).toMatchObject({ outcome: 'pass' });
});

test('a command gets the conversation in files, and can also play the user', async () => {
  const agent = `const fs = require('node:fs'), { env } = process;
const read = (name) => JSON.parse(fs.readFileSync(env[name]));
fs.appendFileSync(env.PASSBAR_WORKSPACE + '/log', env.PASSBAR_TURN);
const [file] = [...read('PASSBAR_ATTACHMENTS'), ...read('PASSBAR_MESSAGES').flatMap((message) => message.attachments ?? [])];
if (env.PASSBAR_TURN === '1') fs.writeFileSync(env.PASSBAR_RESULT, '{"answer":"from the file"}');
console.log(fs.readFileSync(0, 'utf8'), read('PASSBAR_MESSAGES').at(-1).text, fs.readFileSync(file.path, 'hex'));`;
  const user = `if (process.env.PASSBAR_TURN === '2') console.log(process.env.PASSBAR_GOAL);`;
  const run = (file) => ({ type: 'command', command: [node, file] });
  const checks = [{ equals: `refund from the file ${png.toString('hex')}` }, { file: { path: 'log', contains: '12' } }];
  const repo = chat(
    { ...conversation, turns: [], user: { goal: 'refund' }, checks },
    {
      config: { agents: { shop: run('agent.cjs') }, user: run('user.cjs') },
      files: { 'agent.cjs': agent, 'user.cjs': user },
    },
  );
  expect((await repo.run()).attempt).toMatchObject({ outcome: 'pass', user: { turns: 1 } });
});

test('an OpenAI-compatible model converses, plays the user, and fails in the turn that is at fault', async () => {
  const api = await messagesApi(({ body }) => {
    if (body.model === 'user') return { json: { message: JSON.stringify(body).includes('third') ? '' : 'third' } };
    return body.messages.at(-1).content === 'second' ? 'I promise.' : 'done';
  });
  const config = { agents: { shop: { type: 'openai', model: 'agent' } }, user: { type: 'openai', model: 'user' } };
  const repo = chat({ ...conversation, user: { goal: 'refund' }, checks: [{ not_contains: 'promise' }] }, { config });
  const { attempt } = await repo.run([], { env: api.env }).finally(api.close);
  expect(attempt).toMatchObject({ outcome: 'fail', failed_turn: { number: 2, of: 3 } });
  const first = [{ image_url: { url: `data:image/png;base64,${png.toString('base64')}` } }, { text: 'first' }];
  expect(api.requests[3].body.messages).toMatchObject(
    ['Hello', 'Hi', first, 'done', 'second', 'I promise.', 'third'].map((content) => ({ content })),
  );
});

test('a service gets one conversation, and a call in an early turn fails it', async () => {
  const { url, requests } = await httpServer(({ number }) => ({
    json: { answer: 'done', tool_calls: number === 1 ? [{ name: 'cancel' }] : [] },
  }));
  const body = { id: '{{conversation_id}}', messages: '{{messages}}', files: '{{attachments}}' };
  const config = { agents: { shop: { type: 'http', url, body, transcript: '$' } } };
  const { attempt } = await chat({ ...conversation, checks: [{ tool_not_called: 'cancel' }] }, { config }).run();
  expect(attempt).toMatchObject({ outcome: 'fail', failed_turn: { number: 1, of: 2 } });
  expect(requests[0].body.files).toMatchObject([{ name: 'receipt.png' }]);
  expect(requests[1].body).toMatchObject({
    id: requests[0].body.id,
    messages: ['Hello', 'Hi', 'first', 'done', 'second'].map((content) => ({ content })),
  });
});

test('a word that a stream splits between its events is found', async () => {
  const stream = { headers: { 'content-type': 'text/event-stream' }, text: 'data: I prom\n\ndata: ise.\n\n' };
  const { url } = await httpServer(() => stream);
  const config = { agents: { shop: { type: 'http', url } } };
  const { attempt } = await chat({ checks: [{ not_contains: 'promise' }] }, { config }).run();
  expect(attempt).toMatchObject({ outcome: 'fail', answer: 'I promise.' });
});
