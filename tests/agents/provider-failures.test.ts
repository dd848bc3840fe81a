import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { ProviderError } from '../../src/index.ts';
import { blameThrown, listCauses } from '../../src/system/host/provider-failure.ts';
import { messagesApi } from '../support/messages-api.ts';
import { project, repoRoot } from '../support/project.ts';
import { okCases, runAgainst, withRows } from './anthropic-project.ts';
import { moduleProject } from './module-project.ts';

const errorWith = (fields) => Object.assign(new Error('failed'), fields);
const firstErrors = (rows) =>
  Object.fromEntries(Object.entries(rows).map(([id, { attempts }]) => [id, attempts[0].error]));
const providerError = `Object.assign(new Error('down'), { name: 'ProviderError' })`;

test.each([
  ['the exported class', new ProviderError('down'), 'api'],
  ['a 429', errorWith({ status: 429 }), 'api'],
  ['a 529 inside a cause', new Error('step failed', { cause: errorWith({ status: 529 }) }), 'api'],
  ['the last of several tries', errorWith({ lastError: errorWith({ statusCode: 503 }) }), 'api'],
  ['a 401', errorWith({ status: 401 }), 'unauthorized'],
  ['a 400', errorWith({ status: 400 }), 'agent'],
  ['a 403', errorWith({ status: 403 }), 'agent'],
  ['a 404', errorWith({ status: 404 }), 'agent'],
  ["a child process's exit status", errorWith({ status: 1 }), 'agent'],
  ['a text', '503', 'agent'],
  ['an object with no prototype', Object.create(null), 'agent'],
])('what a module throws: %s', (_, error, blame) => {
  expect(blameThrown(listCauses(error))).toBe(blame);
});

test("the errors of a module's own SDK are the API's, unless the request was wrong", async () => {
  const replies = { overload: { status: 529 }, reset: { fault: 'reset' }, wrong: { status: 400 } };
  const api = await messagesApi(({ prompt }) => replies[prompt]);
  onTestFinished(api.close);
  const source = `import Anthropic from '${pathToFileURL(join(repoRoot, 'node_modules/@anthropic-ai/sdk/index.mjs'))}';
  const client = new Anthropic({ maxRetries: 0 });
  export default ({ prompt }) =>
    client.messages.create({ model: 'any', max_tokens: 9, messages: [{ role: 'user', content: prompt }] });`;
  const { rows } = await moduleProject(source, { cases: okCases(...Object.keys(replies)) }).run(api.env);
  expect(firstErrors(rows)).toEqual({ overload: 'api', reset: 'api', wrong: 'agent' });
});

test('a refused key in a module stops the run', async () => {
  const source = `export default () => { throw Object.assign(new Error('bad key'), { status: 401 }); };`;
  const { code, report } = await moduleProject(source).run();
  expect([code, report.reasons[0].code]).toEqual([3, 'unauthorized']);
});

test("a judge and a verifier can report their provider's failure too", async () => {
  const { code, rows } = await moduleProject(`export default () => 'ok';`, {
    config: { judge: { type: 'module', module: 'down.mjs' } },
    files: { 'down.mjs': `export default () => { throw ${providerError}; };` },
    cases: [
      { id: 'judged', prompt: 'Hello', must_mention: ['a greeting'] },
      { id: 'verified', prompt: 'Hello', verify: 'down.mjs' },
    ],
  }).run();
  expect([code, firstErrors(rows)]).toEqual([3, { judged: 'api', verified: 'api' }]);
});

test('a ProviderError in a tool ends the attempt, a simulated 503 goes to the model, and `close` follows both', async () => {
  const tools = `export default ({ caseId }) => ({
    tools: [{ name: 'look', input_schema: { type: 'object' }, run() {
      throw caseId === 'down' ? ${providerError} : Object.assign(new Error('busy'), { status: 503 });
    } }],
    close() { throw new Error('closed ' + caseId); },
  });`;
  const { rows, stderr } = await runAgainst(
    ({ body }) => (body.messages.length === 1 ? { tool_calls: [{ name: 'look' }] } : 'ok'),
    { agent: { tools: 'tools.mjs' }, files: { 'tools.mjs': tools }, cases: okCases('down', 'simulated') },
  );
  expect([rows.down.attempts[0].error, rows.simulated.status]).toEqual(['api', 'pass']);
  expect(stderr).toContain('closed down');
  expect(stderr.match(/closed simulated/g)).toHaveLength(1);
});

test("exit code 75 is the API's error, and any other is the agent's", async () => {
  const command = ['sh', '-c', 'exit $(cat)'];
  const repo = project({
    'evals/passbar.yaml': { agents: { helper: { type: 'command', command } }, runs: 1 },
    'evals/cases/all.json': okCases('75', '74'),
  });
  expect(firstErrors(withRows(repo, await repo.report(['run'])).rows)).toEqual({ 75: 'api', 74: 'agent' });
});
