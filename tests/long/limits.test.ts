import { mkdirSync, utimesSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { withFileLock } from '../../src/system/files/write.ts';
import { okCases, runAgainst, runAgent } from '../agents/anthropic-project.ts';
import { sleepers } from '../bundle/sleepers.ts';
import { httpServer } from '../support/http-server.ts';
import { node, project } from '../support/project.ts';
import { toy } from '../support/toy.ts';
import { answerMcp } from '../tools/mcp-server.ts';

const slow = { type: 'object', properties: { name: { type: 'string', pattern: '^(\\w+\\s?)*$' } } };
const endless = { name: `${'a'.repeat(60)}!` };

test("a pattern of an MCP tool that backtracks without end refuses the tool's input or result", async () => {
  const { url } = await httpServer(({ body }) => {
    const tools = [{ name: 'find', inputSchema: slow, outputSchema: slow }];
    const result = { 'tools/list': { tools }, 'tools/call': { content: [], structuredContent: endless } }[body?.method];
    if (body?.id === undefined) return { status: body ? 202 : 405 };
    return { json: result ? { jsonrpc: '2.0', id: body.id, result } : answerMcp(body) };
  });
  const tool_calls = [endless, { name: 'a' }].map((input) => ({ name: 'find', arguments: input }));
  const { transcript } = await runAgainst(({ body }) => (body.messages.length === 1 ? { tool_calls } : 'ok'), {
    agent: { mcp_servers: { shop: { url } } },
  });
  const result = expect.stringContaining('took more than 2 s');
  expect(transcript('one').tool_calls).toMatchObject([
    { error: 'invalid_arguments', result },
    { error: 'failed', result },
  ]);
});

const forever = [node, '-e', 'setInterval(() => {}, 1000)'];

test("a budget in minutes ends the base's setup", async () => {
  const repo = toy({ cases: ['a'], config: { base_setup: forever, budget: { check: { minutes: 0.05 } } } });
  await repo.branch();
  repo.plan({ a: 'wrong' });
  const { code, report } = await repo.check();
  expect([code, report.reasons.map(({ code }) => code)]).toEqual([1, ['flip', 'budget']]);
});

test("a budget in minutes ends a service's start", async () => {
  const agent = { type: 'http', url: 'http://127.0.0.1:{{port}}', start: forever, start_timeout: 9000 };
  const { report } = await runAgent(agent, { config: { budget: { minutes: 0.01 } } });
  expect(report.reasons[0].code).toBe('budget');
});

test.each([
  [
    { type: 'http', url: 'http://127.0.0.1:{{port}}', start: [node, 'agent.mjs'] },
    "(await import('node:http')).createServer((_, reply) => reply.end('ok')).listen(process.env.PORT, '127.0.0.1');",
  ],
  [{ type: 'module', module: 'agent.mjs' }, "export default () => 'ok';"],
])('a detached worker ends with the run: $type', async (agent, source) => {
  const { sleep, running } = sleepers();
  const start = `(await import('node:child_process')).spawn('sleep', ['${sleep.slice(6)}'], { detached: true, stdio: 'ignore' });`;
  const { code } = await runAgent(agent, { files: { 'agent.mjs': start + source }, cases: okCases('one') });
  expect(code).toBe(0);
  await expect.poll(running, { timeout: 10_000 }).toBe(0);
});

test('a flip is red in a checkout where nothing can be stored', async () => {
  const repo = toy({ cases: ['a'] });
  await repo.branch();
  // Permissions would not stop root, but a file in the place of the folder does.
  repo.write({ '.passbar': null }).write({ '.passbar': '' });
  repo.plan({ a: 'wrong' });
  const { code, report } = await repo.check();
  expect([code, report.verdict]).toEqual([1, 'fail']);
});

test('a recording waits for one that is writing, and not for one that was killed', async () => {
  const repo = toy({ cases: ['a'] });
  let recording: Promise<unknown> | undefined;
  await withFileLock(repo.path('evals/baseline.json'), async () => {
    recording = repo.succeed(['baseline']);
    await expect.poll(() => repo.has('.passbar/reports'), { timeout: 60_000 }).toBe(true);
    await setTimeout(300);
    expect(repo.has('evals/baseline.json')).toBe(false);
  });
  await recording;
  mkdirSync(repo.path('evals/baseline.json.lock'));
  utimesSync(repo.path('evals/baseline.json.lock'), 0, 0);
  await repo.succeed(['baseline']);
  expect([Object.keys(repo.baseline().cases), repo.has('evals/baseline.json.lock')]).toEqual([['a'], false]);
});

test('`validate` names each of many broken skills', async () => {
  const skills = [1, 2, 3, 4].map((step) => `.claude/skills/step-${step}/SKILL.md`);
  const { stderr } = await project({
    'evals/passbar.yaml': { agents: { cli: { type: 'claude-code' } } },
    'evals/cases/all.json': okCases('one'),
    ...Object.fromEntries(skills.map((file) => [file, '---\nname: "a\n  - b: [\n---\nText.'])),
  }).cli(['validate']);
  for (const file of skills) expect(stderr).toContain(file);
});

const tenOf = (value) => Array(10).fill(value);
const layers = (wrap, leaf) =>
  Object.fromEntries(
    [...Array(10).keys()].map((at) => [at, at < 9 ? wrap(tenOf({ $ref: `#/definitions/${at + 1}` })) : leaf]),
  );
const top = { $ref: '#/definitions/0' };
const check = { type: 'contains', value: 'a' };

test.each(
  Object.entries({
    values: { definitions: layers((list) => list, 'a'), tests: [{ vars: { q: top }, assert: [check] }] },
    sets: { definitions: layers((assert) => ({ type: 'assert-set', assert }), check), tests: [{ assert: [top] }] },
    loops: {
      prompts: [`${'{% for a in n %}'.repeat(12)}${'{% endfor %}'.repeat(12)}`],
      tests: [{ vars: { n: tenOf(1) }, assert: [check] }],
    },
    variables: { tests: [{ vars: { q: '{{q}}'.repeat(40) + 'a'.repeat(5000) }, assert: [check] }] },
  }),
)('a promptfoo file whose %s multiply without end is refused', async (_, config) => {
  const user = project({ 'promptfooconfig.json': { prompts: ['{{q}}'], ...config } });
  const { code, stderr } = await user.cli(['import', '.']);
  expect([code, stderr]).toEqual([2, expect.stringMatching(/expand to over 128 MB|too long to render/)]);
});

test.each([
  ['a.yaml', `expected: [${'1,'.repeat(2_100_000)}1]`, 'over 2,000,000 values'],
  ['a.jsonl', 'x\n'.repeat(3_000_000), 'not read beyond'],
])('%s is refused before it fills the memory', async (name, text, message) => {
  const { code, stderr } = await toy({ files: { [`evals/cases/${name}`]: text } }).cli(['validate']);
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
});
