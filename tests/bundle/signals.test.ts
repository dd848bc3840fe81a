import { appendFileSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { moduleProject } from '../agents/module-project.ts';
import { commanding } from '../flows/run/commanding.ts';
import { project } from '../support/project.ts';
import { toy } from '../support/toy.ts';

test.each(['SIGINT', 'SIGTERM'])('%s gives a partial report that counts no aborted attempt', async (signal) => {
  const repo = toy({ cases: ['a', 'b'], plan: { a: 'wrong', b: 'hang' }, config: { concurrency: 1, runs: 1 } });
  const running = repo.cli(['run', '--out', 'r.json']);
  await vi.waitUntil(() => repo.calls().includes('b 1'), { timeout: 60_000 });
  running.child.kill(signal);
  expect((await running).code).toBe(3);
  const report = repo.json('r.json');
  expect(report.reasons[0].code).toBe('cancelled');
  expect(report.rows.map(({ status, attempts }) => [status, attempts.length])).toEqual([
    ['fail', 1],
    ['not_run', 0],
  ]);
  expect(readdirSync(repo.home).filter((name) => name.startsWith('passbar'))).toEqual([]);
});

test("SIGTERM ends a command's children, and the resumed run makes the aborted attempt anew", async () => {
  const script = 'if [ -e pid ]; then echo ok; else sleep 600 & echo $! > draft; mv draft pid; wait; fi';
  const agents = { sh: { type: 'command', command: ['sh', 'agent.sh'], harness: ['agent.sh'] } };
  const repo = commanding(script, { expected: 'ok' }, { agents });
  const running = repo.cli(['run']);
  await vi.waitUntil(() => repo.has('pid'), { timeout: 60_000 });
  running.child.kill('SIGTERM');
  expect((await running).code).toBe(3);
  const status = join('/proc', repo.read('pid').trim(), 'status');
  expect(existsSync(status) ? readFileSync(status, 'utf8') : 'zombie').toContain('zombie');
  expect((await repo.report(['run', '--reuse'])).report).toMatchObject({ reused: 0, rows: [{ passes: 1, errors: 0 }] });
});

test('a run resumed after a kill repeats no finished attempt, though the journal was torn', async () => {
  const repo = toy({ cases: ['a', 'b'], plan: { b: 'hang' }, config: { concurrency: 1, runs: 2 } });
  const killed = repo.cli(['run']);
  await vi.waitUntil(() => repo.calls().includes('b 1'), { timeout: 60_000 });
  killed.child.kill('SIGKILL');
  await killed;
  const [journal] = readdirSync(repo.path('.passbar/journal'));
  appendFileSync(repo.path(`.passbar/journal/${journal}`), '{"case":"b","harn');
  const { report } = await repo.report(['run', '--reuse', '--case', 'a', '--runs', '3']);
  expect(repo.calls()).toEqual(['a 3']);
  expect(report.reused).toBe(2);
});

test('no process is left when passbar is killed while a module blocks', async () => {
  const repo = moduleProject(`import { writeFileSync } from 'node:fs';
  export default () => {
    writeFileSync('pid', String(process.pid));
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 100_000);
  };`);
  const run = repo.cli(['run']);
  await vi.waitFor(() => expect(repo.read('pid')).toMatch(/\d/), { timeout: 60_000 });
  run.child.kill('SIGKILL');
  await vi.waitFor(() => expect(() => process.kill(Number(repo.read('pid')), 0)).toThrow(), { timeout: 60_000 });
});

test('one Ctrl-C ends an import in the middle of a long computation', async () => {
  const repo = project({ 'rows.yaml': '- { question: a, answer: b }\n'.repeat(300_000) });
  const run = repo.cli(['import', 'rows.yaml', '--map', 'prompt=question', '--map', 'expected=answer']);
  await setTimeout(1500);
  run.child.kill('SIGINT');
  expect([(await run).signal, repo.has('evals')]).toEqual(['SIGINT', false]);
});
