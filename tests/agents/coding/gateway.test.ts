import { expect, onTestFinished, test } from 'vitest';
import { messagesApi } from '../../support/messages-api.ts';
import { call, clis } from './clis.ts';
import { answering, fakeCli } from './fake-cli.ts';
import { oneCase, runOnce } from './one-case.ts';

const [claude] = clis;
const usage = { input_tokens: 10_000, output_tokens: 1000 };

/** A CLI that reports no cost and no error. It sends a request as each of these agents, and says "done" and its key. */
const asking = (agents) => `node -e '(async () => {
  const { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: key } = process.env;
  for (const [index, name] of ${JSON.stringify(agents)}.entries()) {
    const messages = [name, ...Array(index).fill("Go on.")].map((content) => ({ role: "user", content }));
    const body = JSON.stringify({ model: "claude-sonnet-5-6", messages, tools: [{ name }] });
    await (await fetch(url + "/v1/messages", { method: "POST", headers: { "x-api-key": key, "x-other": key }, body })).text();
  }
  console.log("done", key);
})()'`;

async function run(agents, { agent = {}, testCase = {}, reply = { ...call('Read', {}), usage }, env = {} } = {}) {
  const api = await messagesApi(() => reply);
  onTestFinished(api.close);
  const repo = oneCase({ type: claude.type, ...agent }, { testCase });
  const result = await runOnce(repo, { ...fakeCli(claude, answering(asking(agents))), ...api.env, ...env });
  return { ...result, requests: api.requests };
}

test('the gateway adds the real key and the workspace id, and counts the cost', async () => {
  const env = { TEAM_KEY: 'dummy-team-key', ANTHROPIC_WORKSPACE_ID: 'wrkspc_1' };
  const { code, requests, transcript } = await run(['main'], { agent: { api_key_env: 'TEAM_KEY' }, env });
  expect(requests).toMatchObject([{ apiKey: env.TEAM_KEY, headers: { 'anthropic-workspace-id': 'wrkspc_1' } }]);
  expect(transcript).toMatchObject({ usage, usd: expect.closeTo(0.03, 6), model_calls: 1 });
  expect(transcript.answer.trim()).toBe(`done ${requests[0].headers['x-other']}`);
  expect(transcript.answer).not.toMatch(/dummy|redacted/i);
  expect(code).toBe(0);
});

test.each([
  [
    'max_turns',
    { agent: { max_turns: 9 }, testCase: { max_turns: 2 } },
    ['main', 'helper', 'helper', 'main', 'main'],
    4,
  ],
  ['max_usd', { agent: { max_usd: 0.05 } }, ['main', 'helper', 'helper'], 2],
])('%s ends the attempt, whatever the CLI says', async (limit, setup, agents, sent) => {
  const { code, requests, transcript } = await run(agents, setup);
  expect([code, transcript.cut_short, requests.length]).toEqual([1, limit, sent]);
});

test("a provider's error that the CLI hides is still the provider's", async () => {
  const { code, report } = await run(['main'], { reply: { status: 529 } });
  expect([code, report.rows[0].attempts[0].error]).toEqual([3, 'api']);
});
