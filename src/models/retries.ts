import type { Clock } from '../core/session.ts';
import { type Account, ApiError, type ApiFailure, toAttemptError, toRunStopped } from './api-errors.ts';

const longestRetryAfterMs = 30_000;
/** This many 429s with no success between them show a limit on the whole account, and not bad luck. */
const refusalsInARow = 10;

function countRetries({ status }: ApiFailure): number {
  if (status === 429) return 8;
  return status === undefined || status >= 500 || status === 408 || status === 409 ? 4 : 0;
}

const backOffMs = (retry: number) => Math.min(250 * 2 ** retry, 4000) * (1 - Math.random() / 4);

const giveUp = (failure: ApiFailure) =>
  toAttemptError({ ...failure, message: failure.status ? `${failure.status} ${failure.message}` : failure.message });

/**
 * Retries one agent's requests. A refused request waits alone, so that the others go on. Once the API refuses
 * everything, new requests wait too. Rejects with an `AttemptError`, a `RunStopped` or the signal's reason.
 */
export function createRetrier(account: Account, clock: Clock) {
  let refusals = 0;
  let pause: { until: number; failure: ApiFailure } | undefined;

  // When the attempt's time runs out during a back-off, the API is to blame and not the agent.
  const wait = (ms: number, failure: ApiFailure, signal: AbortSignal) =>
    clock.sleep(ms, signal).catch(() => Promise.reject(giveUp(failure)));

  return async <T>(send: () => Promise<T>, signal: AbortSignal): Promise<T> => {
    for (let retry = 0; ; retry++) {
      if (pause && pause.until > clock.now()) await wait(pause.until - clock.now(), pause.failure, signal);
      try {
        const reply = await send();
        refusals = 0;
        return reply;
      } catch (error) {
        signal.throwIfAborted();
        if (!(error instanceof ApiError)) throw error;
        const { failure } = error;
        const stop = toRunStopped(failure, account);
        if (stop) throw stop;
        if (retry >= countRetries(failure)) throw giveUp(failure);
        const ms = Math.min(failure.retryAfterMs ?? backOffMs(retry), longestRetryAfterMs);
        if (failure.status === 429 && ++refusals >= refusalsInARow) pause = { until: clock.now() + ms, failure };
        await wait(ms, failure, signal);
      }
    }
  };
}
