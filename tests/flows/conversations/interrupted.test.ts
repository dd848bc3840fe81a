import { expect, test } from 'vitest';
import { messagesApi } from '../../support/messages-api.ts';
import { chat } from './chat-project.ts';

const user = { goal: 'Get a refund for SO-9.' };

/** Only its first attempt is bad, so a replacement would pass. */
const rudeOnce = `({ attempt }) => attempt === 1 ? 'Go away.' : 'Done.'`;
const easilyUpset = `({ messages }) => {
  if (messages.at(-1).text === 'Go away.') throw new Error('upset');
  return messages.length < 4 ? 'Please.' : '';
}`;

test.each([
  ["a turn's own check", { prompt_checks: [{ contains: 'Done' }], checks: [{ contains: 'Done' }] }],
  ['what the whole case forbids', { checks: [{ not_contains: 'away' }] }],
])('an agent that fails %s, and then upsets the simulated user, has failed', async (_, keys) => {
  const repo = chat({ user, ...keys }, { agent: rudeOnce, user: easilyUpset });
  const { code, report, out } = await repo.run();
  expect(code).toBe(1);
  expect(report.rows[0].attempts).toMatchObject([{ outcome: 'fail', error: 'user', failed_turn: { number: 1 } }]);

  // Half of a conversation cannot show a pass, whatever today's checks are.
  repo.setCase({ user, checks: [{ contains: 'away' }] });
  expect((await repo.cli(['regrade', out])).code).toBe(1);
});

test('an API error in a later turn washes out no failed check, and fails none of its own turn', async () => {
  const agent = `({ attempt, turn }) => {
    if (attempt === 1 && turn === 2) throw Object.assign(new Error('down'), { status: 503 });
    return attempt === 1 ? 'Hi.' : 'Hi. Done.';
  }`;
  const done = [{ contains: 'Done' }];
  const run = (keys) => chat({ turns: [{ prompt: 'second', checks: done }], checks: done, ...keys }, { agent }).run();
  expect(await run({ prompt_checks: done })).toMatchObject({ code: 1, attempt: { outcome: 'fail', error: 'api' } });
  expect(await run({})).toMatchObject({ code: 0, attempt: { outcome: 'error', error: 'api' } });
});

test('a forbidden call counts though the API fails before the turn ends', async () => {
  const replies = [{ tool_calls: [{ name: 'refund' }] }, { status: 422 }];
  const api = await messagesApi(() => replies.shift() ?? 'Done.');
  const config = { agents: { shop: { type: 'anthropic', model: 'claude-sonnet-5-6' } } };
  const repo = chat({ checks: [{ contains: 'Done' }, { tool_not_called: 'refund' }] }, { config });
  const { code, attempt } = await repo.run([], { env: api.env }).finally(api.close);
  expect([code, attempt.criterion]).toEqual([1, expect.stringContaining('tool_not_called')]);
});
