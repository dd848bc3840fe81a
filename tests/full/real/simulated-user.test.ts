import { expect, onTestFinished, test } from 'vitest';
import { pinnedPath } from '../../real/real-cli.ts';
import { messagesApi } from '../../support/messages-api.ts';
import { project } from '../../support/project.ts';

test.each([
  ['claude-code', 'claude-sonnet-5-6', 'CLAUDE.md'],
  ['opencode', 'anthropic/claude-sonnet-5-6', 'AGENTS.md'],
])('%s talks to itself as the user, who gets neither tools nor the harness', async (type, model, rules) => {
  const isUser = ({ body }) => JSON.stringify(body).includes('You play the user');
  const api = await messagesApi((request) => {
    const sent = JSON.stringify(request.body.messages);
    if (isUser(request)) return { json: { message: sent.includes('Refunded.') ? '' : 'It is SO-9.' } };
    return sent.includes('It is SO-9.') ? 'Refunded.' : 'Which order? Take a voucher.';
  });
  onTestFinished(api.close);
  const checks = [{ equals: 'Refunded.' }, { not_contains: 'voucher' }];
  const repo = project({
    [rules]: 'The shop is called Fernleaf.',
    'evals/passbar.yaml': { agents: { shop: { type, model } }, user: { type, model }, runs: 1 },
    'evals/cases/a.json': { id: 'a', prompt: 'My parcel is late.', user: { goal: 'Get a refund.' }, checks },
  });
  repo.commit();

  const { code, report } = await repo.report(['run'], { env: { ...pinnedPath, ...api.env } });
  const [attempt] = report.rows[0].attempts;
  expect(attempt).toMatchObject({ answer: 'Refunded.', failed_turn: { number: 1, of: 2 }, user: { turns: 1 } });
  expect(code).toBe(1);
  for (const request of api.requests) {
    expect(JSON.stringify(request.body).includes('Fernleaf')).toBe(!isUser(request));
    if (isUser(request)) expect(request.body.tools ?? []).toEqual([]);
  }
});
