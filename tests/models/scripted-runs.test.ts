import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { moduleProject } from '../agents/module-project.ts';
import { messagesApi } from '../support/messages-api.ts';
import { repoRoot } from '../support/project.ts';

const scripted = { agent: { script: 's.json' }, files: { 's.json': { default: [{ replies: ['ok'] }] } } };

const streamingModule = (options = '') => `
  import OpenAI from '${pathToFileURL(join(repoRoot, 'node_modules/openai/index.mjs'))}';
  export default ({ prompt }) =>
    new OpenAI(${options}).chat.completions.stream({ model: 'any', messages: [{ role: 'user', content: prompt }] }).finalContent();`;

async function startLiveApi() {
  const api = await messagesApi(() => 'ok');
  onTestFinished(api.close);
  return api;
}

test("a module's own OpenAI client reaches the script, also when it streams", async () => {
  const live = await startLiveApi();
  const { code } = await moduleProject(streamingModule(), scripted).run(live.env, ['--scripted']);
  expect([code, live.requests]).toEqual([0, []]);
});

test('an answer from another provider is an error, and not a scripted pass', async () => {
  const live = await startLiveApi();
  const source = streamingModule(`{ baseURL: '${live.url}/v1' }`);
  const { code, rows } = await moduleProject(source, scripted).run({}, ['--scripted']);
  expect(code).not.toBe(0);
  expect(rows.one.attempts[0]).toMatchObject({
    error: 'agent',
    reason: expect.stringContaining('No request reached s.json'),
  });
});

test('a module with no script cannot spend through an SDK in a scripted run', async () => {
  const live = await startLiveApi();
  const { rows, report } = await moduleProject(streamingModule()).run(live.env, ['--scripted']);
  expect(report.warnings).toMatchObject([{ code: 'not_scripted', subject: 'helper' }]);
  expect([rows.one.attempts[0].reason, live.requests]).toEqual([expect.stringContaining('has no `script`'), []]);
});
