import { describe, expect, test } from 'vitest';
import { leftBehind, oneCase } from '../clis/one-case.ts';
import { clis, runWith } from './real-cli.ts';

const model = 'claude-sonnet-5-6';

describe.each(clis)('$type', (cli) => {
  const { type } = cli;
  const busy = { status: 429, retry_after: 0 };

  test('a 401 stops the run, and names the key', async () => {
    const { code, report } = await runWith(oneCase({ type }), [{ status: 401 }]);
    expect(report.reasons[0]).toMatchObject({ code: 'unauthorized', message: expect.stringContaining('API_KEY') });
    expect(code).toBe(3);
  });

  test("a 429 that outlasts its retries is the API's error, and the attempt is replaced", async () => {
    const tries = type === 'opencode' ? 6 : 4;
    const { code, report } = await runWith(oneCase({ type }), [...Array(tries).fill(busy), busy, 'done']);
    expect(report.rows[0].attempts).toMatchObject([{ error: 'api' }, { outcome: 'pass' }]);
    expect(code).toBe(0);
  });

  test('a hang times out, keeps what was spent, and is replaced', async () => {
    const repo = oneCase({ type, model, timeout: type === 'opencode' ? 30 : 8 });
    const { code, report } = await runWith(repo, [cli.read('notes.txt'), { fault: 'hang' }, 'done']);
    const [hung, replacement] = report.rows[0].attempts;
    expect(hung).toMatchObject({ error: 'agent', reason: expect.stringContaining('timed out'), tool_calls: 1 });
    expect(hung.usd).toBeGreaterThan(0);
    expect(replacement.outcome).toBe('pass');
    expect(code).toBe(0);
    expect(leftBehind(repo)).toEqual([]);
  });

  test.each([
    ['max_turns', { max_turns: 2 }, { ...cli.read('notes.txt'), text: 'done' }],
    ['max_usd', { max_usd: 0.001 }, { ...cli.read('notes.txt'), text: 'done' }],
    ['refusal', {}, { text: 'done', stop_reason: 'refusal' }],
    ['max_tokens', {}, { text: 'done', stop_reason: 'max_tokens' }],
  ])('%s is a fail, whatever was said by then', async (reason, limits, reply) => {
    const { code, transcript, attempt } = await runWith(oneCase({ type, model, ...limits }), [reply]);
    expect([transcript.cut_short, attempt.outcome, code]).toEqual([reason, 'fail', 1]);
  });
});

test('claude-code stops the run on an unknown model, and does not fall back to another', async () => {
  const repo = oneCase({ type: 'claude-code', model: 'claude-opus-5-6' });
  const { report, requests } = await runWith(repo, [{ status: 404 }]);
  expect(report.reasons[0].code).toBe('unknown_model');
  expect(new Set(requests.map(({ body }) => body.model))).toEqual(new Set(['claude-opus-5-6']));
});
