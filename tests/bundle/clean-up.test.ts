import { describe, expect, test } from 'vitest';
import { clis } from '../agents/coding/clis.ts';
import { answering, fakeCli } from '../agents/coding/fake-cli.ts';
import { leftBehind, oneCase, runOnce } from '../agents/coding/one-case.ts';
import { expectNothingLeft, patiently, sleepers } from './sleepers.ts';

const [claude] = clis;
const { type } = claude;

describe.each(['off', 'required'])('with the sandbox %s', (sandbox) => {
  test.each([
    ['SIGINT', 3],
    ['SIGTERM', 3],
    ['SIGKILL', null],
  ])('no process or folder is left after %s', async (signal, code) => {
    const { running, hang } = sleepers();
    const repo = oneCase({ type, sandbox });
    const run = repo.cli(['run'], { env: fakeCli(claude, hang) });
    await expect.poll(running, patiently).toBe(2);
    expect(leftBehind(repo)).not.toEqual([]);
    run.child.kill(signal);
    expect((await run).code).toBe(code);
    await expectNothingLeft(repo, running);
  });

  test('a child that outlives the CLI and holds its output open is ended', async () => {
    const { sleep, running } = sleepers();
    const repo = oneCase({ type, sandbox });
    expect((await runOnce(repo, fakeCli(claude, `${sleep} & ${answering('echo done')}`))).code).toBe(0);
    await expectNothingLeft(repo, running);
  });

  test('a CLI that prints without end is stopped at the cap', async () => {
    const { attempt } = await runOnce(oneCase({ type, sandbox }), fakeCli(claude, 'yes "$(printf %9999s)"'));
    expect(attempt).toMatchObject({ error: 'agent', reason: expect.stringContaining('more than 32 MB was printed') });
    expect(attempt.reason).not.toContain('bwrap');
  });
});

test('no process or folder is left after a time-out', async () => {
  const { running, hang } = sleepers();
  const repo = oneCase({ type, sandbox: 'off', timeout: 3 });
  const once = `if mkdir ${repo.path('hung')}; then ${hang}; else ${answering('echo done')}; fi`;
  const { attempt } = await runOnce(repo, fakeCli(claude, once));
  expect(repo.has('hung')).toBe(true);
  expect(attempt).toMatchObject({ error: 'agent', reason: 'timed out after 3 s' });
  await expectNothingLeft(repo, running);
});

test('of a flood on stderr, only the end is reported', async () => {
  const flood = 'yes | head -c 1000000 >&2; echo "The cause." >&2; exit 1';
  const { attempt } = await runOnce(oneCase({ type }), fakeCli(claude, flood));
  expect(attempt.reason).toMatch(/^No answer: claude exited with code 1.{0,1100}The cause\.$/s);
});
