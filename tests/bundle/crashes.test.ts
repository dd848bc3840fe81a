import { expect, test } from 'vitest';
import { okCases } from '../agents/anthropic-project.ts';
import { moduleProject } from '../agents/module-project.ts';
import { project } from '../support/project.ts';

test.each([
  ['throws', 'throw new RangeError("out of tea")', 'RangeError: out of tea (agent.mjs:2)'],
  ['exits with 0', 'process.exit(0)', 'exited with code 0'],
  ['leaves a rejection unhandled', 'Promise.reject(new Error("too late"))', 'too late'],
  ['returns too much', 'return "x".repeat(2 ** 25)', 'over 32 MB'],
  ['never returns', 'await new Promise(() => {})', /time/i],
  ['blocks its process', 'Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)', /time/i],
])('a module that %s is an error of that case alone', async (_, misdeed, reason) => {
  const source = `export default async ({ caseId }) => {
    if (caseId === 'culprit') ${misdeed};
    else await new Promise((resolve) => setTimeout(resolve, 200));
    return 'ok';
  };`;
  const cases = okCases('before', 'culprit', 'later');
  const { code, rows } = await moduleProject(source, { cases, config: { timeout: 3 } }).run();
  expect(code).toBe(3);
  // The agent's own error counts as an attempt that did not pass, so it is not replaced.
  expect(rows.culprit.attempts.map(({ error }) => error)).toEqual(['agent']);
  expect(rows.culprit.attempts[0].reason).toMatch(reason);
  for (const id of ['before', 'later']) expect(rows[id]).toMatchObject({ passes: 1, errors: 0 });
});

test('real verifiers read the end state, and those that throw, exit or hang never pass', async () => {
  const bodies = {
    reads: "return { pass: existsSync(workspace + '/made') && state.refunds === 1 && answer === 'Hi' }",
    throws: "throw new Error('broken')",
    exits: 'process.exit(0)',
    hangs: 'await new Promise(() => {})',
  };
  const signature = "import { existsSync } from 'node:fs';\nexport default async ({ answer, state, workspace }) =>";
  const repo = project({
    'agent.mjs': `import { writeFileSync } from 'node:fs';
      export default ({ workspace }) => (writeFileSync(workspace + '/made', ''), { answer: 'Hi', state: { refunds: 1 } });`,
    'evals/passbar.yaml': { agents: { a: { type: 'module', module: 'agent.mjs', timeout: 60 } }, runs: 1, timeout: 3 },
    'evals/cases/all.json': Object.keys(bodies).map((id) => ({ id, prompt: 'Go.', verify: `${id}.mjs` })),
    ...Object.fromEntries(Object.entries(bodies).map(([id, body]) => [`${id}.mjs`, `${signature} { ${body} };`])),
  });
  const { code, report } = await repo.report(['run']);
  const statuses = Object.fromEntries(report.rows.map(({ id, status }) => [id, status]));
  expect(statuses).toEqual({ reads: 'pass', throws: 'error', exits: 'error', hangs: 'error' });
  expect(code).toBe(3);
});
