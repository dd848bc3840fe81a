import { describe, expect, test } from 'vitest';
import { okCases, runAgainst, runAgent } from '../agents/anthropic-project.ts';
import { project } from '../support/project.ts';
import { expectNothingLeft, patiently, sleepers } from './sleepers.ts';

const agents = {
  'an MCP server': (command) => ({
    type: 'anthropic',
    model: 'any',
    script: 's.json',
    mcp_servers: { shop: { command } },
  }),
  'an HTTP service': (start, start_timeout) => ({
    type: 'http',
    url: 'http://127.0.0.1:{{port}}',
    script: 's.json',
    start,
    start_timeout,
  }),
};

describe.each(Object.entries(agents))('%s that hangs and ignores SIGTERM', (_, toAgent) => {
  function start(config = {}) {
    const { sleep, running } = sleepers();
    const agent = toAgent(['bash', '-c', `trap '' TERM; ${sleep} & set -m; ${sleep} & wait`], config.timeout);
    const repo = project({
      'evals/passbar.yaml': { agents: { agent }, runs: 1, ...config },
      'evals/cases/all.json': okCases('one'),
      's.json': { default: [{ replies: ['ok'] }] },
    });
    return { repo, running, run: repo.cli(['run', '--scripted']) };
  }

  test.each([
    ['SIGINT', 3],
    ['SIGKILL', null],
  ])('is ended after %s', async (signal, code) => {
    const { repo, running, run } = start();
    await expect.poll(running, patiently).toBe(2);
    run.child.kill(signal);
    expect((await run).code).toBe(code);
    await expectNothingLeft(repo, running);
  });

  test('is ended after a time-out', async () => {
    const { repo, running, run } = start({ timeout: 1 });
    expect((await run).stdout).toMatch(/(timed out|not ready) after 1 s/);
    await expectNothingLeft(repo, running);
  });
});

test('a service that one request blocks for ever is started again, so later attempts do not fail with it', async () => {
  const server = `import { createServer } from 'node:http';
    import { text } from 'node:stream/consumers';
    createServer(async (request, response) => {
      if ((await text(request)).includes('blocks')) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
      response.end('ok');
    }).listen(process.env.PORT, '127.0.0.1');`;
  const agent = { type: 'http', url: 'http://127.0.0.1:{{port}}', start: ['node', 'server.mjs'] };
  const { rows } = await runAgent(agent, {
    files: { 'server.mjs': server },
    cases: okCases('blocks', 'later'),
    config: { concurrency: 1, timeout: 5 },
  });
  expect([rows.blocks.attempts[0].reason, rows.later.passes]).toEqual(['timed out after 5 s', 1]);
});

test('`close` of a tools module is called after a time-out', async () => {
  const tools = `export default () => ({
    tools: [{ name: 'wait', input_schema: { type: 'object' }, run: () => new Promise(() => {}) }],
    close: () => console.log('The tools are closed.'),
  });`;
  const { stderr } = await runAgainst(() => ({ tool_calls: [{ name: 'wait' }] }), {
    agent: { tools: 'tools.mjs', timeout: 2 },
    files: { 'tools.mjs': tools },
  });
  expect(stderr).toContain('The tools are closed.');
});
