import { describe, expect, onTestFinished, test } from 'vitest';
import { clis } from '../../agents/coding/clis.ts';
import { leftBehind, oneCase } from '../../agents/coding/one-case.ts';
import { expectNothingLeft, patiently, sleepers } from '../../bundle/sleepers.ts';
import { pinnedPath, runWith } from '../../real/real-cli.ts';
import { messagesApi } from '../../support/messages-api.ts';

const model = 'claude-sonnet-5-6';

describe.each(clis)('$type', (cli) => {
  const { type } = cli;

  test("a provider's hang times out, keeps what was spent, and is made again", async () => {
    // Several times what the CLI needs to start on a busy machine.
    const repo = oneCase({ type, model, timeout: type === 'opencode' ? 60 : 15 });
    const { code, report } = await runWith(repo, [cli.read('notes.txt'), { fault: 'hang' }, 'done']);
    const [hung, ...others] = report.rows[0].attempts;
    expect(hung).toMatchObject({
      error: 'api',
      reason: expect.stringContaining('timed out'),
      tool_calls: 1,
    });
    expect(hung.usd).toBeGreaterThan(0);
    expect([code, others]).toMatchObject([0, [{ outcome: 'pass' }]]);
    expect(leftBehind(repo)).toEqual([]);
  });

  test('with no sandbox, a shell command ends when passbar is killed', async () => {
    const { sleep, running } = sleepers();
    const api = await messagesApi(() => cli.shell(`sh -c '${sleep}; true'`));
    onTestFinished(api.close);
    const repo = oneCase({ type, sandbox: 'off', allowed_tools: ['Bash'] });
    const { child } = repo.cli(['run'], { env: { ...pinnedPath, ...api.env } });
    await expect.poll(running, patiently).toBe(1);
    child.kill('SIGKILL');
    await expectNothingLeft(repo, running);
  });
});

test('claude-code does not fall back to another model', async () => {
  const repo = oneCase({ type: 'claude-code', model: 'claude-opus-5-6' });
  const { requests } = await runWith(repo, [{ status: 404 }]);
  expect(new Set(requests.map(({ body }) => body.model))).toEqual(new Set(['claude-opus-5-6']));
});
