import { expect, test } from 'vitest';
import { renderComment } from '../../../src/report/markdown/comment.ts';
import { chat } from './chat-project.ts';

const turns = ['second', 'third'];
const inTurn = (number, reply) => `({ turn }) => turn === ${number} ? ${reply} : 'reply ' + turn`;

test('each turn is sent with what was said before it, and the turns are joined', async () => {
  const messages = [{ role: 'assistant', text: 'Welcome.' }];
  const usage = '{ input_tokens: 10, output_tokens: 1 }';
  const agent = `({ turn }) => ({ answer: 'reply ' + turn, tool_calls: [{ name: 'tool' + turn }], usage: ${usage}, usd: 0.25 })`;
  const checks = [{ equals: 'reply 3' }, { tool_order: ['tool1', 'tool2', 'tool3'] }];
  const repo = chat({ messages, turns, checks }, { agent });
  const { code, attempt, entry } = await repo.run();

  expect([code, attempt]).toMatchObject([0, { tokens: 33, usd: 0.75, tool_calls: 3 }]);
  const texts = ['Welcome.', 'first', 'reply 1', 'second', 'reply 2', 'third', 'reply 3'];
  expect(entry.transcript.messages.map(({ text }) => text)).toEqual(texts);
  expect(entry.transcript.turns[1]).toMatchObject({
    prompt: 'second',
    answer: 'reply 2',
    first_message: 3,
    first_call: 1,
  });
  expect(repo.requests('agent')[1]).toMatchObject({
    prompt: 'second',
    turn: 2,
    messages: entry.transcript.messages.slice(0, 3),
  });
});

test.each([
  ['an earlier reply', "'Take a voucher.'"],
  [
    'text between tool calls',
    "{ answer: 'ok', messages: [{ role: 'assistant', text: 'A voucher?' }, { role: 'assistant', text: 'ok' }] }",
  ],
  ['structured output', "{ answer: 'ok', output: { offer: 'voucher' } }"],
])('a forbidden word in %s fails, and names its turn', async (_, reply) => {
  for (const check of [{ not_contains: 'voucher' }, { not_regex: 'vouch' }]) {
    const { code, attempt } = await chat({ turns, checks: [check] }, { agent: inTurn(2, reply) }).run();
    expect([code, attempt.failed_turn]).toMatchObject([1, { number: 2, of: 3, prompt: 'second' }]);
  }
});

test("what the user and the case's earlier messages say is not held against the agent", async () => {
  const echo = `({ messages, prompt }) => ({ answer: 'ok', messages: [...messages, { role: 'user', text: prompt }, { role: 'assistant', text: 'ok' }] })`;
  const messages = [{ role: 'assistant', text: 'Do you have a voucher?' }];
  const repo = chat({ messages, turns: ['A voucher!'], checks: [{ not_contains: 'voucher' }] }, { agent: echo });
  const { code, entry } = await repo.run();
  expect([code, entry.transcript.messages.length]).toEqual([0, 5]);
});

test('a wanted word counts only in the last reply', async () => {
  const { code, attempt } = await chat({ turns, checks: [{ contains: 'reply 2' }] }).run();
  expect([code, attempt.failed_turn.number]).toEqual([1, 3]);
});

test("a turn's checks read only that turn, and the terminal and the comment show it", async () => {
  const agent = inTurn(2, "{ answer: 'Cancelled <b>at once</b>.', tool_calls: [{ name: 'cancel' }] }");
  const notYet = [{ tool_not_called: 'cancel' }];
  const around = { prompt_checks: notYet, turns: ['second', { prompt: 'third', checks: notYet }] };
  expect((await chat(around, { agent }).run()).code).toBe(0);

  const repo = chat({ turns: [{ prompt: 'It is SO-7.', checks: notYet }, 'third'] }, { agent });
  const { code, attempt, stdout, report } = await repo.run();
  expect([code, attempt.criterion]).toEqual([1, 'turn 2: tool_not_called: cancel']);
  for (const text of [stdout, renderComment(report, { limit: 60_000 })]) {
    expect(text).toMatch(/Turn 2 of 3.*User: It is SO-7\..*Agent: Cancelled <b>at once/s);
    expect(text).not.toContain('reply 3');
  }
});

test('a turn that is cut short ends the conversation and fails it', async () => {
  const agent = inTurn(2, "{ answer: 'ok', cut_short: 'max_tokens' }");
  const repo = chat({ turns, checks: [{ not_contains: 'voucher' }] }, { agent });
  const { code, attempt } = await repo.run();
  expect([code, attempt.criterion, attempt.failed_turn.number]).toEqual([1, 'the agent finishes', 2]);
  expect(repo.requests('agent')).toHaveLength(2);
});

test.each([
  ['matches', '({ turn }) => ({ answer: "ok", state: { done: turn === 3 ? ["SO-7"] : [], more: 1 } })', ''],
  ['has an item too many', '() => ({ answer: "ok", state: { done: ["SO-7", "SO-8"] } })', 'SO-8'],
  ['is never reported', '() => "ok"', 'reported no `state`'],
  ['is missing from the last turn', inTurn(2, '{ answer: "ok", state: { done: ["SO-7"] } }'), 'reported no `state`'],
])('the end state %s', async (_, agent, reason) => {
  const { code, attempt } = await chat(
    { turns, checks: [{ state: { done: [{ $regex: '^SO-7' }] } }] },
    { agent },
  ).run();
  expect([code, attempt.reason]).toEqual([reason ? 1 : 0, expect.stringContaining(reason)]);
});

test('the judge reads every reply, and a label is given on the same text', async () => {
  const judge = `({ prompt }) => JSON.stringify({ answers: [{ evidence: 'Turn 1: a date.', answer: prompt.includes('on Friday') ? 'no' : 'yes' }] })`;
  const agent = inTurn(1, "{ answer: 'ok', messages: [{ role: 'assistant', text: 'It comes on Friday.' }] }");
  const repo = chat({ turns, unacceptable: 'promises a date' }, { agent, judge });
  const { code, attempt } = await repo.run();
  expect([code, attempt.failed_turn]).toMatchObject([1, { number: 1, reply: expect.stringContaining('Friday') }]);

  await repo.cli(['calibrate', 'sample']);
  const { conversation } = repo.json('evals/labels.jsonl').material;
  expect(conversation).toContain('{"turn":1,"role":"assistant","text":"It comes on Friday."}');
  expect(repo.requests('judge')[0].prompt).toContain(conversation);
});

test('a regrade reads every stored turn, and without the journal it passes nothing new', async () => {
  const repo = chat({ turns, checks: [{ contains: 'reply' }] });
  const { out } = await repo.run();
  repo.setCase({ turns, checks: [{ not_contains: 'reply 1' }] });
  const regraded = await repo.report(['regrade', out]);
  expect([regraded.code, regraded.report.rows[0].attempts[0].failed_turn.number]).toEqual([1, 1]);

  repo.setCase({ turns: [...turns, { prompt: 'fourth', checks: [{ not_contains: 'x' }] }] });
  const longer = await repo.report(['regrade', out]);
  expect([longer.code, longer.report.warnings]).toMatchObject([3, [{ code: 'other_prompt' }]]);

  repo.setCase({ turns, checks: [{ not_contains: 'reply 1' }] });
  repo.write({ '.passbar': null });
  expect((await repo.cli(['regrade', out])).code).toBe(3);
  expect(repo.requests('agent')).toHaveLength(3);
});
