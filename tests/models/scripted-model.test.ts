import Anthropic from '@anthropic-ai/sdk';
import { expect, onTestFinished, test } from 'vitest';
import { serveOnLoopback } from '../../src/models/gateway/server.ts';
import { loadScriptedModel } from '../../src/models/scripted/model.ts';
import { project } from '../support/project.ts';

async function scripted(script) {
  const model = await loadScriptedModel(project({ 'script.yaml': script }).dir, 'script.yaml');
  const attempts = [];
  const { url, close } = await serveOnLoopback((sent, signal) => attempts[sent.path.split('/')[1]](sent, signal));
  onTestFinished(close);
  return (caseId = 'one', attempt = 1) => {
    const [baseUrl, apiKey] = [`${url}/${attempts.push(model({ caseId, attempt })) - 1}`, 'dummy'];
    const { messages } = new Anthropic({ baseURL: baseUrl, apiKey, maxRetries: 0 });
    const say = async (system?) => (await messages.create({ ...request, system })).content[0].text;
    return { messages, say, baseUrl, apiKey };
  };
}

const request = { model: 'asked-for', max_tokens: 9, messages: [{ role: 'user', content: 'Hi' }] };
const only = (...replies) => ({ default: [{ replies }] });

test('each attempt plays its queue from the start, and running out is an error that names the script', async () => {
  const attempt = await scripted(only('first', 'second'));
  const [one, two] = [attempt(), attempt()];
  expect([await one.say(), await two.say(), await one.say()]).toEqual(['first', 'first', 'second']);
  await expect(one.say()).rejects.toThrow('422 script.yaml ran out of replies for case one, after 2');
});

test('a queue is chosen by case, attempt number and the text of the request, however it is wrapped', async () => {
  const attempt = await scripted(`
cases:
  __proto__:
    - { attempt: [2], replies: [second attempt] }
    - { when: ['Say "no"  politely', Hi], unless: Shout, replies: [{ text: polite, repeat: true }] }
default:
  - { when: Shout, replies: [1280] }
`);
  const first = attempt('__proto__');
  expect(await first.say('Say "no"\r\npolitely.')).toBe('polite');
  expect(await first.say('Say "no" politely. Shout.')).toBe('1280');
  expect(await first.say('Say "no" politely.')).toBe('polite');
  expect(await attempt('__proto__', 2).say()).toBe('second attempt');
  await expect(attempt('constructor').say()).rejects.toThrow('no queue that matches this request of case constructor');
});

test('a streamed reply adds up to the same message as a whole one', async () => {
  const reply = { thinking: 'Hm.', json: { a: 1 }, tool_calls: [{ name: 'get', arguments: { id: '一' } }] };
  const attempt = await scripted({
    model: 'answered',
    ...only({ ...reply, usage: { input_tokens: 7, output_tokens: 3 } }),
  });
  const message = {
    model: 'answered',
    stop_reason: 'tool_use',
    usage: { input_tokens: 7, output_tokens: 3 },
    content: [{ thinking: 'Hm.' }, { text: '{"a":1}' }, { name: 'get', input: { id: '一' } }],
  };
  expect(await attempt().messages.create(request)).toMatchObject(message);
  expect(await attempt().messages.stream(request).finalMessage()).toMatchObject(message);
});

test("the CLIs' way of asking works, and counting tokens uses up no reply", async () => {
  const { baseUrl, apiKey } = (await scripted(only('ok')))();
  const post = (path) =>
    fetch(`${baseUrl}${path}?beta=true`, {
      method: 'POST',
      headers: { 'x-api-key': apiKey },
      body: JSON.stringify(request),
    });
  expect((await (await post('/v1/messages/count_tokens')).json()).input_tokens).toBeGreaterThan(0);
  expect(await (await post('/v1/messages')).json()).toMatchObject({ model: 'asked-for', content: [{ text: 'ok' }] });
});

test('faults reach the SDK as the real ones do', async () => {
  const limit = { status: 429, error_code: 'enforced_spend_limit_reached', retry_after: 2 };
  const { say, messages } = (await scripted(only(limit, { fault: 'reset' }, { fault: 'cut' }, { fault: 'hang' })))();
  const refusal = await say().catch((error) => error);
  expect([refusal.errorCode, refusal.headers.get('retry-after')]).toEqual([limit.error_code, '2']);
  await expect(say()).rejects.toThrow(Anthropic.APIConnectionError);
  await expect(messages.stream(request).finalMessage()).rejects.toThrow();
  await expect(messages.create(request, { timeout: 100 })).rejects.toThrow(Anthropic.APIConnectionTimeoutError);
});

test('a mistake in a script is reported with its line and fix', async () => {
  const script = 'cases:\n  one:\n    - replies:\n        - txt: ok\n';
  await expect(scripted(script)).rejects.toThrow(/script\.yaml:4: .*txt.*\n.*text/);
});
