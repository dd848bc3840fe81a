import { expect, test } from 'vitest';
import { okCases, runAgainst } from '../agents/anthropic-project.ts';
import { node } from '../support/project.ts';
import { stdioServer } from '../tools/mcp-server.ts';

// Each wait is a second more than the limit, and an attempt that does not wait has more than a second to spare.
const wait = 'await new Promise((done) => setTimeout(done, 2200));\n';
const within = (cases) => cases.map((testCase) => ({ ...testCase, checks: [{ equals: 'ok' }, { latency: 1.2 }] }));

test("starting an agent is not the attempt's time, and answering is", async () => {
  const model = { type: 'anthropic', model: 'claude-sonnet-5-6' };
  const agents = {
    module: { type: 'module', module: 'module.mjs' },
    tools: { ...model, tools: 'tools.mjs' },
    server: { ...model, mcp_servers: { shop: { command: [node, 'server.mjs'] } } },
    slow: { type: 'module', module: 'slow.mjs' },
  };
  const files = {
    'module.mjs': `${wait}export default () => 'ok';`,
    'tools.mjs': `${wait}export default () => [];`,
    'server.mjs': wait + stdioServer,
    'slow.mjs': `export default async () => { ${wait}return 'ok'; };`,
  };
  const cases = within(okCases(...Object.keys(agents))).map((testCase) => ({ ...testCase, agent: testCase.id }));
  const { rows } = await runAgainst(() => 'ok', { config: { agents }, files, cases });
  expect(Object.keys(agents).map((name) => rows[name].attempts[0].outcome)).toEqual(['pass', 'pass', 'pass', 'fail']);
  expect(rows.slow.attempts[0].duration_ms).toBeGreaterThan(2000);
});

test("waiting for another attempt to write the prompt cache is not the attempt's time", async () => {
  const { rows } = await runAgainst(({ number }) => ({ text: 'ok', latency_ms: number === 1 ? 2200 : 0 }), {
    agent: { system: 'long.md' },
    files: { 'long.md': 'Answer briefly. '.repeat(200) },
    cases: okCases('first', 'second').map((each) => ({ ...each, checks: [{ latency: 1 }] })),
  });
  expect([rows.first.passes, rows.second.passes]).toEqual([0, 1]);
});
