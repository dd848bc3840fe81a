import { expect, onTestFinished, test } from 'vitest';
import { createRedactor } from '../../../src/runner/redact.ts';
import { verdict } from '../../grading/grading.ts';
import { messagesApi } from '../../support/messages-api.ts';
import { row, toy, toyAgent } from '../../support/toy.ts';
import { commanding } from './commanding.ts';

test('with one case file that does not parse, nothing runs', async () => {
  const repo = toy({ files: { 'evals/cases/d.yaml': 'id: d\nprompt: Say: ok\nexpected: ok\n' } });
  expect(await repo.cli(['run'])).toMatchObject({ code: 2, stderr: expect.stringContaining('evals/cases/d.yaml:2') });
  expect(repo.calls()).toEqual([]);
});

test("attempts that write the same file name at the same time never see another's", async () => {
  const script = `
    echo "$PASSBAR_ATTEMPT" >> "$PASSBAR_WORKSPACE/notes.txt"
    touch "written-$PASSBAR_ATTEMPT"
    until [ -e written-1 ] && [ -e written-2 ] && [ -e written-3 ]; do sleep 0.05; done
    cat "$PASSBAR_WORKSPACE/notes.txt"`;
  const repo = commanding(script, { workspace: 'evals/fixtures/app', checks: [{ file: 'notes.txt' }] }, { runs: 3 });
  const { report } = await repo.write({ 'evals/fixtures/app/notes.txt': '' }).report(['run']);
  expect(row(report, 'a').attempts.map(({ answer }) => answer.trim())).toEqual(['1', '2', '3']);
  expect(repo.read('evals/fixtures/app/notes.txt')).toBe('');
});

test('a command that prints a usage-limit message and exits 0 is an error, also under a negated check', async () => {
  const repo = commanding("echo 'Claude AI usage limit reached|1767225600'", { checks: [{ not_contains: 'sorry' }] });
  const { code, report } = await repo.report(['run']);
  expect([code, row(report, 'a').pass]).toEqual([3, null]);
});

test('the judge is sent a structured answer as JSON, and its 529 is neither a pass nor a fail', async () => {
  const api = await messagesApi(({ prompt }) =>
    prompt.includes('(b)') ? { status: 529, retry_after: 0 } : verdict('yes'),
  );
  onTestFinished(api.close);
  const repo = toy({
    cases: ['a', 'b'].map((id) => ({ id, expected: undefined, unacceptable: 'approves it' })),
    config: { runs: 1, judge: { type: 'anthropic', model: 'claude-opus-5-6' } },
    files: { 'agent/main.mjs': "export default () => ({ output: { verdict: 'FAIL' } });" },
  });
  const { code, report } = await repo.report(['run'], { env: api.env });
  expect(api.requests[0].prompt).toMatch(/\{\s*"verdict": ?"FAIL"\s*\}/);
  expect([code, ...report.rows.map(({ status }) => status)]).toEqual([3, 'pass', 'error']);
});

test('a key is redacted though an excerpt has cut off its start or its end', () => {
  const key = 'dummy/Zx9Cv6+Bn3Ml0Kj7Hg4/Fd1Sa8Po5Iu2Y';
  const redact = createRedactor({ AWS_SECRET_ACCESS_KEY: key });
  for (let length = 16; length <= key.length; length++) {
    expect(redact([`: ${key.slice(-length)} a`, `a ${key.slice(0, length)}…`])).toEqual([
      ': [redacted] a',
      'a [redacted]…',
    ]);
  }
});

test("a key in a tool's result is redacted from the journal and the page", async () => {
  const agent = `export default () =>
    ({ answer: 'ok', tool_calls: [{ name: 'env', arguments: {}, result: { found: process.env.SERVICE_TOKEN } }] });`;
  const config = { runs: 1, agents: { toy: { ...toyAgent, env: ['SERVICE_TOKEN'] } } };
  const repo = toy({ cases: ['a'], config, files: { 'agent/main.mjs': agent } });
  const { report } = await repo.report(['run'], { env: { SERVICE_TOKEN: 'dummy-0123456789' } });
  await repo.succeed(['view', '--out', 'page.html']);
  for (const text of [repo.read(report.journal), repo.read('page.html')]) {
    expect(text).toContain('[redacted]');
    expect(text).not.toContain('dummy-0123456789');
  }
});
