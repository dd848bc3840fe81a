import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { verdict } from '../grading/grading.ts';
import { messagesApi } from '../support/messages-api.ts';
import { project, repoRoot } from '../support/project.ts';

const agent = `import { appendFileSync, writeFileSync } from 'node:fs';
export default ({ workspace, prompt }) => {
  appendFileSync('calls.log', '.');
  writeFileSync(workspace + '/out.txt', 'made');
  if (prompt === 'crash') throw new Error('crashed');
  return { answer: prompt === 'long' ? 'x'.repeat(9000) + ' 7' : 'It is 7.', tool_calls: [{ name: 'look' }] };
};`;

const casesFile = (cases) => ({
  'evals/cases/all.json': Object.entries(cases).map(([id, keys]) => ({ id, prompt: 'Go.', ...keys })),
});

/** Runs the cases once, and returns a function that regrades that run after an edit. */
async function ran(cases, { config = {}, files = {}, env = {} } = {}) {
  const repo = project({
    'agent.mjs': agent,
    'evals/passbar.yaml': { agents: { a: { type: 'module', module: 'agent.mjs' } }, runs: 1, ...config },
    ...casesFile(cases),
    ...files,
  });
  const { out } = await repo.report(['run'], { env });
  const calls = repo.read('calls.log');
  return async (edited, changes = {}) => {
    const result = await repo.write({ ...casesFile(edited), ...changes }).report(['regrade', out], { env });
    expect(repo.read('calls.log')).toBe(calls);
    const { rows, warnings } = result.report;
    const statuses = Object.fromEntries(rows.map(({ id, status }) => [id, status]));
    return { ...result, statuses, warnings: warnings.map(({ code }) => code) };
  };
}

test('the example: an exact check rejects a right answer, and `number` mends it', async () => {
  const repo = project();
  cpSync(join(repoRoot, 'examples/regrade'), repo.dir, { recursive: true });
  const [failure, change] = [...repo.read('README.md').matchAll(/```text\n(.*)/g)].map((match) => match[1]);
  const before = await repo.report(['run']);
  expect(before.code).toBe(1);
  expect(before.stdout).toContain(failure);

  const edited = repo.read('evals/cases/total.yaml').replace(/- \{.*/, '- number: 1280');
  const after = await repo.write({ 'evals/cases/total.yaml': edited }).report(['regrade']);
  expect(after.code).toBe(0);
  expect(after.stdout).toContain(change);
  expect(after.report.rows[0].attempts[0].answer).toBe(before.report.rows[0].attempts[0].answer);
  expect((await repo.cli(['compare', after.out, before.out])).code).toBe(1);
  expect((await repo.cli(['baseline', '--from', after.out])).code).toBe(2);
});

test('a workspace check keeps its stored result, and a new one cannot pass', async () => {
  const regrade = await ran({
    kept: { checks: [{ file: 'out.txt' }, { number: 8 }] },
    keptMiss: { checks: [{ file: 'other.txt' }] },
    added: { expected: 7 },
    protocol: { expected: { total: 7 } },
    crashed: { prompt: 'crash', expected: 7 },
    removed: { expected: 7 },
  });
  const { code, statuses, warnings } = await regrade({
    kept: { checks: [{ file: 'out.txt' }, { number: 7 }, { tool_called: 'look' }] },
    keptMiss: { checks: [{ file: 'other.txt' }] },
    added: { checks: [{ file: 'out.txt' }] },
    protocol: { prompt: 'Reworded.', expected: 7 },
    crashed: { prompt: 'crash', checks: [{ not_contains: 'sorry' }] },
  });
  expect(statuses).toEqual({ kept: 'pass', keptMiss: 'fail', added: 'error', protocol: 'pass', crashed: 'error' });
  expect(warnings).toEqual(['case_gone', 'kept_result', 'other_prompt']);
  expect(code).toBe(1);
});

test("with no journal, the report's answers and counts are graded, and nothing else is guessed", async () => {
  const regrade = await ran({ counts: { expected: 8 }, calls: { expected: 7 }, long: { prompt: 'long', expected: 7 } });
  const edited = {
    counts: { checks: [{ number: 7, tool_calls: 1 }] },
    calls: { checks: [{ tool_not_called: 'look' }] },
    long: { prompt: 'long', checks: [{ not_contains: 7 }] },
  };
  const { code, statuses, warnings } = await regrade(edited, { '.passbar': null });
  expect(statuses).toEqual({ counts: 'pass', calls: 'error', long: 'error' });
  expect(warnings).toEqual(['no_journal']);
  expect(code).toBe(3);
});

test("today's verifier and rubric grade the stored answer, and only the judge is paid", async () => {
  const api = await messagesApi(({ prompt }) => verdict(prompt.includes('Is it in French?') ? 'no' : 'yes'));
  onTestFinished(api.close);
  const cases = { judged: { rubric: 'evals/rubric.yaml' }, verified: { verify: 'verify.mjs' } };
  const files = (question, pass) => ({
    'evals/rubric.yaml': { version: 1, questions: [question] },
    'verify.mjs': `export default () => ({ pass: ${pass} });`,
  });
  const config = { judge: { type: 'anthropic', model: 'claude-opus-5-6' } };
  const regrade = await ran(cases, { config, files: files('Is it short?', false), env: api.env });

  const { statuses, report, stdout } = await regrade(cases, files('Is it in French?', true));
  expect(statuses).toEqual({ judged: 'fail', verified: 'pass' });
  expect(stdout).toContain('now: Is it in French?');
  expect(api.count()).toBe(2);
  expect(report.cost.agent.usd).toBe(0);
  expect(report.cost.judge.usd).toBeGreaterThan(0);
});
