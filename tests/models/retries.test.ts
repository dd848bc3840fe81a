import { setImmediate } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { AttemptError } from '../../src/core/errors.ts';
import { systemClock } from '../../src/core/session.ts';
import { ApiError } from '../../src/models/api-errors.ts';
import { blameSilentApi, createRetrier } from '../../src/models/retries.ts';

const refusal = () => Promise.reject(new ApiError({ status: 429, message: 'slow down', retryAfterMs: 30_000 }));

/** Sends one request for each reply, in turn, and says whether one more then goes out at once. */
async function sendsAfter(replies) {
  const retrying = createRetrier({ name: 'helper', model: 'any', keyVariable: 'KEY' }, systemClock);
  const next = vi.fn();
  for (const send of [...replies, next]) {
    const stop = new AbortController();
    onTestFinished(() => stop.abort());
    retrying(send, stop.signal).catch(() => {});
    await setImmediate();
  }
  return next.mock.calls.length > 0;
}

test('refusals between successes hold up nobody else', async () => {
  expect(await sendsAfter([...Array(9).fill(refusal), async () => 'ok', ...Array(9).fill(refusal)])).toBe(true);
});

test('once the API refuses everything, new requests wait too', async () => {
  expect(await sendsAfter(Array(10).fill(refusal))).toBe(false);
});

/** A clock in which a sleep takes no real time. */
function createClock() {
  let now = 0;
  const sleep = async (ms) => {
    now += ms;
  };
  return { now: () => now, sleep };
}

const account = { name: 'helper', model: 'any', keyVariable: 'KEY' };
const { signal } = new AbortController();
const overload = () => Promise.reject(new ApiError({ status: 529, message: 'Overloaded', retryAfterMs: 0 }));

test('an overload of 100 seconds loses no request', async () => {
  const clock = createClock();
  const send = vi.fn(async () => (clock.now() < 100_000 ? overload() : 'ok'));
  expect(await createRetrier(account, clock)(send, signal)).toBe('ok');
  expect(send.mock.calls.length).toBeLessThan(50);
});

test('a rate limit that does not say how long it lasts is waited out for over a minute', async () => {
  const clock = createClock();
  const throttle = () => Promise.reject(new ApiError({ status: 429, message: 'Too many tokens' }));
  expect(await createRetrier(account, clock)(async () => (clock.now() < 65_000 ? throttle() : 'ok'), signal)).toBe(
    'ok',
  );
});

test('after two minutes of overload, later requests give up quickly', async () => {
  const clock = createClock();
  const retry = createRetrier(account, clock);
  await expect(retry(overload, signal)).rejects.toMatchObject({ source: 'api' });
  expect(clock.now()).toBeGreaterThanOrEqual(120_000);
  await expect(retry(overload, signal)).rejects.toMatchObject({ source: 'api' });
  expect(clock.now()).toBeLessThan(135_000);
});

test.each([
  ['the first request hangs', [], 300, 'api'],
  ['a request hangs after two quick turns', [5, 5], 290, 'api'],
  ['the agent takes many slow turns', Array(14).fill(20), 20, 'agent'],
])('a time-out when %s', async (_, turns, lastTurn, source) => {
  const clock = createClock();
  const send = blameSilentApi(createRetrier(account, clock), clock);
  const attempt = new AbortController();
  for (const seconds of turns) await send(() => clock.sleep(seconds * 1000), attempt.signal);
  const hang = async () => {
    await clock.sleep(lastTurn * 1000);
    attempt.abort(new AttemptError('agent', 'timed out after 300 s'));
    throw new ApiError({ message: 'aborted' });
  };
  await expect(send(hang, attempt.signal)).rejects.toMatchObject({ source });
});
