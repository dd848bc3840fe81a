import { setTimeout } from 'node:timers/promises';
import { type Account, attemptErrorFor, isTransient, retryAfterMs, statusOf, stopFor } from './faults.ts';

const retries = { limited: 8, other: 4 };
const longestRetryAfterMs = 30_000;
/** So many refusals with no success between them are a limit on everyone, and no longer bad luck. */
const refusalsInARow = 10;

const backOffMs = (retry: number) => Math.min(250 * 2 ** retry, 4000) * (1 - Math.random() / 4);

/**
 * Retries one agent's requests. A refused request waits alone, which keeps the others flowing; once the API refuses
 * everything, new requests wait too. Rejects with an `AttemptError`, a `RunStopped` or the signal's reason.
 */
export function retrier(account: Account) {
  let refusals = 0;
  let pausedUntil = 0;
  let lastRefusal: unknown;

  /** Time that runs out during a back-off is the API's doing, not the agent's. */
  const wait = (ms: number, signal: AbortSignal, fault: unknown) =>
    setTimeout(ms, undefined, { signal }).catch(() => Promise.reject(attemptErrorFor(fault)));

  return async <T>(send: () => Promise<T>, signal: AbortSignal): Promise<T> => {
    for (let retry = 0; ; retry++) {
      if (refusals >= refusalsInARow) await wait(Math.max(0, pausedUntil - Date.now()), signal, lastRefusal);
      try {
        const reply = await send();
        refusals = 0;
        return reply;
      } catch (error) {
        signal.throwIfAborted();
        const stop = stopFor(error, account);
        if (stop) throw stop;
        const limited = statusOf(error) === 429;
        if (!isTransient(error) || retry >= retries[limited ? 'limited' : 'other']) throw attemptErrorFor(error);
        const ms = Math.min(retryAfterMs(error) ?? backOffMs(retry), longestRetryAfterMs);
        if (limited) {
          refusals++;
          pausedUntil = Date.now() + ms;
          lastRefusal = error;
        }
        await wait(ms, signal, error);
      }
    }
  };
}
