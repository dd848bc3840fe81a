import { expect, test } from 'vitest';
import { renderComment } from '../../src/report/markdown/comment.ts';
import { clis } from '../agents/coding/clis.ts';
import { answering, fakeCli } from '../agents/coding/fake-cli.ts';
import { oneCase } from '../agents/coding/one-case.ts';

const broken = { '.claude/settings.json': '{ broken' };

/** The agent gives this answer whatever its harness is, so only the failure to load can block a change. */
async function recorded(answer = 'done') {
  const env = fakeCli(clis[0], answering(`echo ${answer}`));
  const config = { baseline_runs: 3, on_drift: 'warn' };
  const repo = oneCase({ type: 'claude-code', sandbox: 'off' }, { files: { '.claude/settings.json': {} }, config });
  expect((await repo.cli(['baseline'], { env })).code).toBe(0);
  repo.commit();
  return { repo, env, check: () => repo.report(['check', '--base', 'main'], { env }) };
}

test('a change that breaks the settings is red, and the comment names the file', async () => {
  const { repo, check } = await recorded();
  repo.write(broken);
  const { code, report } = await check();
  expect([code, report.reasons[0].code]).toEqual([1, 'harness_not_loaded']);
  expect(renderComment(report, { limit: 60_000 })).toContain('.claude/settings.json is not valid JSON');
});

test('when the base is broken too, nothing is green but the repair', async () => {
  const { repo, env, check } = await recorded();
  repo.write(broken).commit();
  const baseline = repo.read('evals/baseline.json');
  repo.write({ 'CLAUDE.md': 'Be brief.' });
  for (const { code, report } of [await check(), await repo.report(['run'], { env })]) {
    expect([code > 0, report.reasons[0].code]).toEqual([true, 'harness_not_loaded']);
  }
  expect((await repo.cli(['baseline'], { env })).code).not.toBe(0);
  expect(repo.read('evals/baseline.json')).toBe(baseline);

  repo.write({ '.claude/settings.json': {} });
  expect((await check()).code).toBe(0);
});

test('a case that was failing anyway does not hide it', async () => {
  const { repo, check } = await recorded('no');
  repo.write(broken);
  const { code, report } = await check();
  expect([code > 0, report.reasons[0].code]).toEqual([true, 'harness_not_loaded']);
});
