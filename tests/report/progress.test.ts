import { PassThrough } from 'node:stream';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createProgressLog } from '../../src/runner/progress-log.ts';

const progress = { done: 6, total: 12, failed: 1, errors: 0, usd: null };

function open(isTTY, env = {}) {
  const stderr = Object.assign(new PassThrough({ encoding: 'utf8' }), { isTTY, columns: 100, rows: 30 });
  const log = createProgressLog(stderr, env);
  onTestFinished(() => {
    log.done();
    vi.useRealTimers();
  });
  return { log, written: () => stderr.read() ?? '' };
}

test.each([
  ['a pipe', false, {}],
  ['a terminal in CI', true, { CI: 'true' }],
])('%s gets a heartbeat line, also while no attempt ends', (_name, isTTY, env) => {
  vi.useFakeTimers();
  const { log, written } = open(isTTY, env);
  log.progress(progress);
  expect(written()).toBe('');
  vi.advanceTimersByTime(30_000);
  const lines = ['1.0s', '5.0s', '15.0s', '30.0s'].map((time) => `6 of 12 attempts, 1 failed, cost unknown, ${time}\n`);
  expect(written()).toBe(lines.join(''));
  log.done();
  vi.advanceTimersByTime(30_000);
  expect(written()).toBe('');
});

test.each([
  [{ done: 0, total: 0 }, 'Preparing the attempts, 1.0s'],
  [{ isEstimate: true }, '6 of about 12 attempts'],
])('a total that is not known yet is not shown as known: %j', (more, line) => {
  vi.useFakeTimers();
  const { log, written } = open(false);
  log.progress({ ...progress, ...more });
  vi.advanceTimersByTime(1000);
  expect(written()).toContain(line);
});

test('a terminal gets a bar, which is erased at the end', async () => {
  const { log, written } = open(true);
  log.progress(progress);
  await vi.waitFor(() => expect(written()).toContain(`${'█'.repeat(12)}${'░'.repeat(12)} 6 of 12`), 60_000);
  log.done();
  expect(written()).toContain('\u001b[2K');
});

test('a note cannot issue a runner command', () => {
  const { log, written } = open(false);
  log.note('hello\n::error::forged');
  expect(written()).toBe('hello\n: :error::forged\n');
});
