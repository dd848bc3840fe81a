import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { moduleProject } from '../agents/module-project.ts';
import { messagesApi } from '../support/messages-api.ts';
import { project, repoRoot } from '../support/project.ts';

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

const readLane = `[process.env.NO_PROXY, process.env.ANTHROPIC_AUTH_TOKEN ?? 'no token'].join()`;
const askScript = `await fetch(process.env.ANTHROPIC_BASE_URL + '/v1/messages', {
  method: 'POST', headers: { 'x-api-key': process.env.ANTHROPIC_API_KEY }, body: '{"messages":[]}' });`;

test.each([
  [{ type: 'module', module: 'agent.mjs' }, `export default async () => { ${askScript} return ${readLane}; };`],
  [{ type: 'command', command: ['node', 'agent.mjs'] }, `${askScript} console.log(${readLane});`],
])('a scripted $type gets no live token, and is told to skip the proxy', async (agent, source) => {
  const proxy = await startLiveApi();
  const repo = project({
    'evals/passbar.yaml': {
      agents: { helper: { ...agent, script: 's.json', env: ['ANTHROPIC_AUTH_TOKEN'] } },
      runs: 1,
    },
    'evals/cases/all.json': [{ id: 'one', prompt: 'Hello', checks: [{ contains: '127.0.0.1,no token' }] }],
    'agent.mjs': source,
    ...scripted.files,
  });
  const env = { HTTP_PROXY: proxy.url, ANTHROPIC_AUTH_TOKEN: 'dummy-live-token' };
  const { code, stderr } = await repo.cli(['run', '--scripted'], { env });
  expect(code, stderr).toBe(0);
});
