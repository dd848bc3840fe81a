import type { Clock } from '../core/environment.ts';
import { AttemptError } from '../core/errors.ts';
import {
  type Account,
  ApiError,
  type ApiFailure,
  describeFailure,
  toAttemptError,
  toRunStopped,
} from './api-errors.ts';

const longestRetryAfterMs = 30_000;
/** An overloaded API usually recovers within this time, and a quota for each minute is full again. */
const longestOverloadMs = 120_000;
/** This many refusals with no success between them show a problem of the whole account or API, and not bad luck. */
const refusalsInARow = 10;

/** Bedrock and Gemini do not say how long their 429 lasts. */
const isOverload = ({ status = 0, message, retryAfterMs }: ApiFailure) =>
  status === 529 || (status >= 500 && /overload/i.test(message)) || (status === 429 && retryAfterMs === undefined);

function countRetries({ status }: ApiFailure): number {
  if (status === 429) return 8;
  return status === undefined || status >= 500 || status === 408 || status === 409 ? 4 : 0;
}

function chooseWaitMs(failure: ApiFailure, retry: number): number {
  const backOff = Math.min(250 * 2 ** retry, 4000) * (1 - Math.random() / 4);
  const asked = Math.min(failure.retryAfterMs ?? backOff, longestRetryAfterMs);
  // Overloads are retried by time and not by count, so a `retry-after` of 0 must not make a busy loop.
  return isOverload(failure) ? Math.max(asked, backOff) : asked;
}

const giveUp = (failure: ApiFailure) => toAttemptError({ ...failure, message: describeFailure(failure) });

/** Sends a request until it succeeds. Rejects with an `AttemptError`, a `RunStopped` or the signal's reason. */
export type Retry = <T>(send: () => Promise<T>, signal: AbortSignal) => Promise<T>;

/**
 * Retries one agent's requests. A refused request waits alone, so that the others go on. Once the API refuses
 * everything, new requests wait too.
 */
export function createRetrier(account: Account, clock: Clock): Retry {
  let refusals = 0;
  let pause: { until: number; failure: ApiFailure } | undefined;
  // This is shared, so that the attempts which follow a long outage do not each wait for two more minutes.
  let overloadedSince: number | undefined;

  // When the attempt's time runs out during a back-off, the API is to blame and not the agent.
  const wait = (ms: number, failure: ApiFailure, signal: AbortSignal) =>
    clock.sleep(ms, signal).catch(() => Promise.reject(giveUp(failure)));

  function mayRetry(failure: ApiFailure, retry: number, firstSent: number): boolean {
    if (retry < countRetries(failure)) return true;
    if (!isOverload(failure)) return false;
    overloadedSince ??= firstSent;
    return clock.now() - Math.min(firstSent, overloadedSince) < longestOverloadMs;
  }

  return async (send, signal) => {
    const firstSent = clock.now();
    for (let retry = 0; ; retry++) {
      if (pause && pause.until > clock.now()) await wait(pause.until - clock.now(), pause.failure, signal);
      try {
        const reply = await send();
        refusals = 0;
        overloadedSince = undefined;
        return reply;
      } catch (error) {
        signal.throwIfAborted();
        if (!(error instanceof ApiError)) throw error;
        const { failure } = error;
        const stop = toRunStopped(failure, account);
        if (stop) throw stop;
        if (!mayRetry(failure, retry, firstSent)) throw giveUp(failure);
        const ms = chooseWaitMs(failure, retry);
        const isRefusal = failure.status === 429 || isOverload(failure);
        if (isRefusal && ++refusals >= refusalsInARow) pause = { until: clock.now() + ms, failure };
        await wait(ms, failure, signal);
      }
    }
  };
}

/**
 * Retries the requests of one attempt, and decides whose error a time-out is. Nearly every time-out falls during some
 * request, so the API is blamed only when the attempt spent most of its time waiting for replies that did not come.
 */
export function blameSilentApi(retry: Retry, clock: Clock): Retry {
  let started: number | undefined;
  let wastedMs = 0;

  return async (send, signal) => {
    const asked = clock.now();
    started ??= asked;
    let lastSent = asked;
    try {
      const reply = await retry(() => {
        lastSent = clock.now();
        return send();
      }, signal);
      wastedMs += lastSent - asked;
      return reply;
    } catch (error) {
      const timedOut = error === signal.reason && error instanceof AttemptError;
      const now = clock.now();
      if (!timedOut || wastedMs + now - asked < (now - started) / 2) throw error;
      throw new AttemptError('api', `The API did not answer, and the attempt ${error.message}`);
    }
  };
}
