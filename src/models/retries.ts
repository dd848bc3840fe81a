import { setTimeout } from 'node:timers/promises';
import { type Fault, faultOf } from './anthropic/errors.ts';
import { type Account, attemptErrorOf, runStopFor } from './api-errors.ts';

const longestRetryAfterMs = 30_000;
/** So many refusals with no success between them are a limit on everyone, and no longer bad luck. */
const refusalsInARow = 10;

function retriesFor({ status }: Fault): number {
  if (status === 429) return 8;
  return status === undefined || status >= 500 || status === 408 || status === 409 ? 4 : 0;
}

const backOffMs = (retry: number) => Math.min(250 * 2 ** retry, 4000) * (1 - Math.random() / 4);

const errorOf = (fault: Fault) =>
  attemptErrorOf({ ...fault, message: fault.status ? `${fault.status} ${fault.message}` : fault.message });

/** Time that runs out during a back-off is the API's doing, not the agent's. */
const wait = (ms: number, fault: Fault, signal: AbortSignal) =>
  setTimeout(ms, undefined, { signal }).catch(() => Promise.reject(errorOf(fault)));

/**
 * Retries one agent's requests. A refused request waits alone, which keeps the others flowing; once the API refuses
 * everything, new requests wait too. Rejects with an `AttemptError`, a `RunStopped` or the signal's reason.
 */
export function retrier(account: Account) {
  let refusals = 0;
  let pause: { until: number; fault: Fault } | undefined;

  return async <T>(send: () => Promise<T>, signal: AbortSignal): Promise<T> => {
    for (let retry = 0; ; retry++) {
      if (pause && pause.until > Date.now()) await wait(pause.until - Date.now(), pause.fault, signal);
      try {
        const reply = await send();
        refusals = 0;
        return reply;
      } catch (error) {
        signal.throwIfAborted();
        const fault = faultOf(error);
        const stop = runStopFor(fault, account);
        if (stop) throw stop;
        if (retry >= retriesFor(fault)) throw errorOf(fault);
        const ms = Math.min(fault.retryAfterMs ?? backOffMs(retry), longestRetryAfterMs);
        if (fault.status === 429 && ++refusals >= refusalsInARow) pause = { until: Date.now() + ms, fault };
        await wait(ms, fault, signal);
      }
    }
  };
}
