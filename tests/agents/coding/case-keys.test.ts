import { expect, test } from 'vitest';
import { clis } from './clis.ts';
import { answering, fakeCli } from './fake-cli.ts';
import { leftBehind, oneCase, runOnce } from './one-case.ts';

const type = 'claude-code';
const running = (command) => fakeCli(clis[0], answering(command));

test('the diff starts after `setup`, and a path that it stored still works', async () => {
  const setup = 'echo a >before\ngit clone -q --bare . .git/origin\ngit remote add origin "$PWD/.git/origin"';
  const repo = oneCase({ type }, { testCase: { setup } });
  const { code, transcript } = await runOnce(repo, running('touch after; git push -q origin main && echo done'));
  expect([code, transcript.diff.files.map(({ path }) => path), leftBehind(repo)]).toEqual([0, ['after'], []]);
});

test("a `setup` whose first line fails is an error, and not the agent's", async () => {
  const repo = oneCase({ type }, { testCase: { setup: 'ls absent\ntrue' } });
  const { code, attempt } = await runOnce(repo, running('echo done'));
  expect([code, attempt.error, attempt.reason]).toEqual([3, 'judge', expect.stringMatching(/`setup` failed.*absent/)]);
});

test("a case's limits replace the agent's, and editing one needs an approval", async () => {
  const agent = { type, allowed_tools: ['Edit'], sandbox: 'off' };
  const repo = oneCase(agent, {
    testCase: { allowed_tools: ['Bash(ls)'], max_turns: 2 },
    config: { baseline_runs: 1 },
  });
  const env = running('echo done "$@"');
  expect((await runOnce(repo, env)).transcript.answer).toContain('--tools Bash --allowedTools Bash(ls)');
  await repo.cli(['baseline'], { env });
  repo.write({ 'evals/cases/task.json': { ...JSON.parse(repo.read('evals/cases/task.json')), max_turns: 3 } });
  expect((await repo.cli(['validate'])).stdout).toContain('Out of date');
});

test.each([
  ['a case', {}, { mocks: { docs: { search: 'Found.' } } }],
  ['an agent', { mocks: { docs: {} } }, {}],
])(
  '%s that mocks a server which the harness lacks is refused by validate, and is an error in a run',
  async (_, keys, testCase) => {
    const repo = oneCase({ type, ...keys }, { testCase });
    expect(await repo.cli(['validate'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('no MCP server docs'),
    });
    expect((await runOnce(repo, running('echo done'))).attempt.not_loaded).toHaveLength(1);
  },
);

test.each([
  [{ type: 'command', command: ['true'] }, { mocks: { docs: { search: 'Found.' } } }, 'mocks'],
  [{ type: 'command', command: ['true'] }, { checks: [{ command_not_ran: 'rm' }] }, 'command_not_ran'],
  [{ type: 'opencode' }, { turns: [{ prompt: 'Push.', checks: [{ hook_blocked: true }] }] }, 'hook_blocked'],
])('%j cannot have %j', async (agent, testCase, key) => {
  const { code, stderr } = await oneCase(agent, { testCase }).cli(['validate']);
  expect([code, stderr]).toEqual([2, expect.stringContaining(`\`${key}\` does not work with`)]);
});

test("a change of the harness's model is not green while the agent's `model` overrides it", async () => {
  const repo = oneCase({ type, model: 'claude-sonnet-5-6' }, { files: { '.claude/settings.json': {} } });
  const check = async (settings) =>
    (
      await repo
        .write({ '.claude/settings.json': settings })
        .report(['check', '--base', 'main'], { env: running('echo done') })
    ).report;
  expect(await check({ model: 'haiku' })).toMatchObject({
    verdict: 'inconclusive',
    reasons: [{ code: 'model_not_measured' }],
  });
  expect((await check({ model: 'claude-sonnet-5-6' })).verdict).toBe('pass');
});

test.each([
  ['a `subagent`', { subagent: 'reviewer' }, {}],
  ['`WebFetch`', { allowed_tools: ['WebFetch'] }, {}],
  ['`Read(src/**)`', {}, { allowed_tools: ['Read(src/**)'] }],
  ['a PDF', {}, { attachments: ['evals/a.pdf'] }],
])('validate refuses %s for Codex', async (words, agent, testCase) => {
  const repo = oneCase({ type: 'codex', ...agent }, { testCase, files: { 'evals/a.pdf': '%PDF-1.4' } });
  const { code, stdout, stderr } = await repo.cli(['validate']);
  expect([code, stdout + stderr]).toEqual([2, expect.stringContaining(words)]);
});
