import { expect, test } from 'vitest';
import { project } from '../support/project.ts';
import { graded } from './grading.ts';

const returning = (result) => graded({ verify: 'v.js' }, 'Hi', { callModule: async () => result });

test.each([
  [{ pass: true }, { pass: true, score: 1 }],
  [
    { pass: true, score: 0.5, note: 'Half.' },
    { pass: true, score: 0.5, reason: '' },
  ],
  [
    { pass: false, note: 'No refund.' },
    { pass: false, score: 0, criterion: 'verify: v.js', reason: 'No refund.' },
  ],
])('a verifier that returns %j', async (result, grade) => {
  expect(await returning(result)).toMatchObject(grade);
});

test.each([
  undefined,
  null,
  true,
  'pass',
  {},
  { pass: 'false' },
  { pass: 1 },
  { pass: true, score: 7 },
  { pass: true, score: null },
])('a verifier that returns %j is an error', async (result) => {
  await expect(returning(result)).rejects.toMatchObject({ source: 'judge' });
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
}, 60_000);
