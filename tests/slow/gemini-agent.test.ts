import { expect, onTestFinished, test } from 'vitest';
import { oneCase, runOnce } from '../agents/coding/one-case.ts';
import { messagesApi } from '../support/messages-api.ts';

const app = `
export default async ({ prompt }) => {
  const contents = [{ role: 'user', parts: [{ text: prompt }] }];
  for (;;) {
    const response = await fetch(process.env.GOOGLE_GEMINI_BASE_URL + '/v1beta/models/gemini-2.5-flash:generateContent', {
      method: 'POST', headers: { 'x-goog-api-key': process.env.GEMINI_API_KEY }, body: JSON.stringify({ contents }) });
    if (!response.ok) return 'Sorry, but I am done.';
    const { content } = (await response.json()).candidates[0];
    const { functionCall, text } = content.parts[0];
    if (!functionCall) return text;
    contents.push(content, { role: 'user', parts: [{ functionResponse: { name: functionCall.name, response: { output: 'Paid.' } } }] });
  }
};`;

async function run(answer) {
  const api = await messagesApi(answer);
  onTestFinished(api.close);
  const testCase = { checks: [{ contains: 'done' }, { tool_not_called: 'refund' }] };
  return runOnce(oneCase({ type: 'module', module: 'app.mjs' }, { files: { 'app.mjs': app }, testCase }), api.env);
}

test("an agent on Gemini's API is observed: a call that it does not report fails the case", async () => {
  const usage = { input_tokens: 1_000_000, output_tokens: 0 };
  const { code, transcript } = await run(({ number }) =>
    number === 1 ? { tool_calls: [{ name: 'refund' }], usage } : { text: 'done', usage },
  );
  expect(transcript).toMatchObject({ model: 'gemini-2.5-flash', tool_calls: [{ name: 'refund', result: 'Paid.' }] });
  expect([code, transcript.usd]).toEqual([1, 0.6]);
});

test("its apology for a 503 is the API's error", async () => {
  expect((await run(() => ({ status: 503 }))).attempt).toMatchObject({ outcome: 'error', error: 'api' });
});
