import { setImmediate } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { systemClock } from '../../src/core/session.ts';
import { ApiError } from '../../src/models/api-errors.ts';
import { createRetrier } from '../../src/models/retries.ts';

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
