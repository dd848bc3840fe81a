import { expect, test } from 'vitest';
import { messagesApi } from '../../support/messages-api.ts';
import { codes } from '../../support/toy.ts';
import { chat } from './chat-project.ts';

const user = { goal: 'Get a refund for SO-9.' };
const twice = `({ turn }) => turn <= 3 ? { answer: 'user ' + turn, usd: 0.125 } : { answer: '', usd: 0.125 }`;
const wanted = [{ contains: 'reply' }];

test('the user takes over after the written turns, until it is done or has used its turns', async () => {
  const repo = chat({ turns: ['second'], user, checks: wanted }, { user: twice });
  const { code, entry, attempt, report, stdout } = await repo.run();
  const sent = entry.transcript.turns.map(({ prompt, simulated }) => [prompt, simulated]);
  expect([code, ...sent]).toEqual([0, ['first', undefined], ['second', undefined], ['user 3', true]]);
  expect([attempt.user, report.cost.user]).toMatchObject([{ usd: 0.25, turns: 1 }, { usd: 0.25 }]);
  expect(stdout).toMatch(/User cost +\$0.25/);

  const endless = chat({ user: { ...user, max_turns: 3 }, checks: wanted }, { user: '() => "more"' });
  expect((await endless.run()).attempt.answer).toBe('reply 3');
  expect(endless.requests('user')).toHaveLength(2);
});

test('the user sees its goal and the chat, and nothing else of the case or the agent', async () => {
  const agent = `() => ({ answer: 'Hello.', state: 'HIDDEN', tool_calls: [{ name: 'HIDDEN', result: 'HIDDEN' }], messages: [{ role: 'assistant', text: 'HIDDEN' }] })`;
  const agents = { shop: { type: 'module', module: 'agent/main.mjs', prompt: 'HIDDEN {{prompt}}' } };
  const testCase = {
    user,
    attachments: 'evals/fixtures/receipt.png',
    expected: 'HIDDEN',
    checks: [{ state: 'HIDDEN' }],
  };
  const repo = chat(testCase, { agent, user: twice, config: { agents } });
  await repo.run();
  expect(JSON.stringify(repo.requests('user'))).not.toContain('HIDDEN');
  const [request] = repo.requests('user');
  expect(request).toMatchObject({
    ...user,
    turn: 2,
    messages: [{ text: 'first\n[attached: receipt.png]' }, { text: 'Hello.' }],
  });
  expect(request.prompt).toContain(user.goal);
  expect(JSON.stringify(repo.requests('agent'))).not.toContain(user.goal);
});

test.each([
  ['crashes', "() => Promise.reject(new Error('broke'))"],
  ['hangs', '() => new Promise(() => {})'],
  ['is cut short', "() => ({ answer: '', cut_short: 'refusal' })"],
  ['gives JSON that is no message', `() => '{"messa'`],
])("a user that %s leaves the run inconclusive, and is never the agent's error", async (_, broken) => {
  const config = { user: { type: 'module', module: 'user/main.mjs', timeout: 0.2 } };
  const { code, report } = await chat({ user, checks: wanted }, { user: broken, config }).run();
  expect([code, report.rows[0].runs]).toEqual([3, 0]);
  for (const attempt of report.rows[0].attempts) {
    expect(attempt).toMatchObject({ error: 'user', reason: expect.stringMatching(/^the simulated user: /) });
  }
});

test('a user that ends at once cannot make a case pass that only forbids things', async () => {
  const run = (checks) => chat({ user, checks }, { user: '() => ""' }).run();
  expect(await run([{ tool_not_called: 'refund' }])).toMatchObject({ code: 3, attempt: { error: 'user' } });
  expect(await run([{ not_contains: 'reply' }])).toMatchObject({ code: 1 });
  expect(await run(wanted)).toMatchObject({
    code: 0,
    report: { warnings: [{ code: 'silent_user', subject: 'talk' }] },
  });
});

test("by default the judge's model plays the user, without the judge's system prompt", async () => {
  const api = await messagesApi(({ number }) => ({ json: { message: number === 1 ? 'It is SO-9.' : '' } }));
  const judge = { type: 'anthropic', model: 'claude-opus-5-6', system: 'judge.md' };
  const repo = chat({ user, checks: wanted }, { config: { judge }, files: { 'judge.md': 'Grade harshly.' } });
  const { code, report } = await repo.run([], { env: api.env }).finally(api.close);
  expect([code, repo.requests('agent')[1].prompt]).toEqual([0, 'It is SO-9.']);
  expect(api.requests[0].system).toMatch(/^You play the user/);
  expect(report).toMatchObject({ cost: { judge: { tokens: 0 } }, models: { 'simulated user': ['claude-opus-5-6'] } });
  expect(report.cost.user.usd).toBeGreaterThan(0);
});

test("the user's cost counts toward the budget", async () => {
  const config = { runs: 3, concurrency: 1, budget: { usd: 0.3 } };
  const { code, report } = await chat({ user, checks: wanted }, { user: twice, config }).run();
  expect([code, codes(report)]).toEqual([3, expect.arrayContaining(['budget run'])]);
});

test('a suite with no simulated user stores nothing about one', async () => {
  const repo = chat({ turns: ['second'], checks: wanted }, { judge: true });
  const { report } = await repo.report(['baseline']);
  expect(repo.json('evals/baseline.json').policy).not.toHaveProperty('user');
  expect(report.cost).not.toHaveProperty('user');
});

test('the user hears what the agent says beside a tool call', async () => {
  const messages = [
    ['user', 'first'],
    ['assistant', 'That costs $5.'],
    ['tool', 'HIDDEN'],
    ['assistant', 'Done.'],
  ];
  const reply = { answer: 'Done.', messages: messages.map(([role, text]) => ({ role, text })) };
  const repo = chat({ user, checks: wanted }, { agent: `() => (${JSON.stringify(reply)})`, user: twice });
  await repo.run();
  expect(repo.requests('user')[0].messages[1].text).toBe('That costs $5.\n\nDone.');
});
