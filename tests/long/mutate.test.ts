import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { messagesApi } from '../support/messages-api.ts';
import { project, repoRoot } from '../support/project.ts';
import { stdioServer } from '../tools/mcp-server.ts';

test("the repository's own suite guards 11 of its 16 rules, with a scripted model", async () => {
  const repo = project();
  cpSync(join(repoRoot, 'evals'), repo.path('evals'), { recursive: true });
  const { code, report, stdout } = await repo.report(['mutate', '--scripted', '--min', '60%']);
  expect([code, report.scripted]).toEqual([0, true]);
  expect(stdout).toMatch(/11 of 16 rules guarded.*\nScripted results/);
  expect(report.mutants).toContainEqual(expect.objectContaining({ line: 10, caught_by: ['one-sentence-reasons'] }));
});

test('each tool of an MCP server is a rule', async () => {
  const api = await messagesApi(({ body }) => (body.tools?.some(({ name }) => name === 'count') ? 'ok' : 'no'));
  const shop = { command: [process.execPath, 'server.mjs'], tools: ['count', 'pid'] };
  const repo = project({
    'server.mjs': stdioServer,
    'evals/passbar.yaml': { agents: { bot: { type: 'anthropic', model: 'claude-sonnet-5-6', mcp_servers: { shop } } } },
    'evals/cases/a.json': { id: 'a', prompt: 'Count.', expected: 'ok' },
  });
  const { report } = await repo.report(['mutate'], { env: api.env }).finally(api.close);
  expect(report.mutants.map(({ kind, text, status }) => [kind, text, status])).toEqual([
    ['tool', 'count', 'caught'],
    ['tool', 'pid', 'survived'],
  ]);
});
