import { describe, expect, test } from 'vitest';
import { clis } from '../agents/coding/clis.ts';
import { runOnce } from '../agents/coding/one-case.ts';
import { replay } from '../agents/coding/recording.ts';
import { scenarios } from '../agents/coding/scenarios.ts';

/** The fast tests need no bubblewrap. */
const unconfined = { sandbox: 'off' };

test.each(scenarios.filter(({ needsGateway }) => !needsGateway))('$name', async ({ cli, name, project, result }) => {
  expect(await runOnce(project(unconfined), replay(cli, name))).toMatchObject(result);
});

describe.each(clis)('$type', (cli) => {
  const { name, project, result } = scenarios.find((scenario) => scenario.name === `${cli.type}/tool-calls`);
  const withAttempt = (change) =>
    runOnce(
      project(unconfined),
      replay(cli, name, (call) => (['-p', 'run'].includes(call.call) ? { ...call, ...change(call.printed) } : call)),
    );

  test.each([0, 137])('a stream that lacks its end, with exit code %i, is an error', async (exit) => {
    const { attempt } = await withAttempt((printed) => ({ printed: printed.slice(0, -1), stderr: 'Gone.', exit }));
    expect(attempt).toMatchObject({ error: 'agent', reason: expect.stringContaining(`code ${exit}: Gone.`) });
  });

  test('a journal whose calls have no `action` still shows a forbidden command to regrade', async () => {
    const repo = project(unconfined);
    const { report, out } = await runOnce(repo, replay(cli, name));
    const { transcript, ...entry } = JSON.parse(repo.read(report.journal));
    const tool_calls = transcript.tool_calls.map(({ action, ...call }) => call);
    repo.write({
      [report.journal]: `${JSON.stringify({ ...entry, transcript: { ...transcript, tool_calls } })}\n`,
      'evals/cases/task.json': { ...repo.json('evals/cases/task.json'), checks: [{ command_not_ran: 'node -e' }] },
    });
    const { report: regraded } = await repo.report(['regrade', out]);
    expect(regraded.rows[0].attempts).toMatchObject([{ outcome: 'fail', reason: expect.stringContaining('it ran') }]);
  });

  test('other lines between the events are passed over', async () => {
    const noise = ['A warning.', '{ cut off', '{"type":"new_kind"}', ''];
    const ended = await withAttempt((printed) => ({ printed: printed.flatMap((line) => [...noise, line]) }));
    expect(ended).toMatchObject(result);
  });

  test("a usage-limit notice in place of the events, with exit code 0, is the API's error", async () => {
    const { attempt } = await withAttempt(() => ({ printed: ['Claude AI usage limit reached|1798200000'] }));
    expect(attempt).toMatchObject({ error: 'api', reason: expect.stringContaining('usage limit reached') });
  });
});
