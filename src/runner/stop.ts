import { setMaxListeners } from 'node:events';
import { AttemptError } from '../core/errors.ts';
import type { Reason, StopCode } from '../core/reason.ts';
import type { ErrorSource } from '../core/tally.ts';

/** Runs something that does not count toward the time limit. Afterwards the limit starts again from zero. */
export type PauseTimer = <T>(other: () => Promise<T>) => Promise<T>;

/** Ends a run early, and ends work that takes too long. */
export class Stop {
  /** The first reason given. Once there is one, no attempt starts. */
  reason: Reason | undefined;
  readonly #ended = new AbortController();
  /** Aborts when work under way must end. It is for work outside `within`, such as a build or the start of a service. */
  readonly signal: AbortSignal = this.#ended.signal;
  readonly #running = new Set<AbortController>();
  readonly #signal: AbortSignal;
  readonly #cancel = () => this.abort('cancelled', 'The run was cancelled before it could finish. Run it again.');

  /** The signal cancels the run. */
  constructor(signal: AbortSignal) {
    this.#signal = signal;
    setMaxListeners(0, this.signal);
    signal.addEventListener('abort', this.#cancel);
    if (signal.aborted) this.#cancel();
  }

  /** Ends any work that is still running. */
  close(): void {
    this.#signal.removeEventListener('abort', this.#cancel);
    this.#endWork();
  }

  #endWork(): void {
    this.#ended.abort(new Aborted());
    for (const controller of this.#running) controller.abort(new Aborted());
  }

  /** Lets attempts under way finish, since they are already paid for. */
  drain(code: StopCode, message: string): void {
    this.reason ??= { code, subject: 'run', message };
  }

  abort(code: StopCode, message: string): void {
    this.drain(code, message);
    this.#endWork();
  }

  /** Runs work with a signal. After an abort, it throws the abort's reason, unless the work's own error says more. */
  async within<T>(
    seconds: number,
    source: ErrorSource,
    work: (signal: AbortSignal, pauseTimer: PauseTimer) => Promise<T>,
  ): Promise<T> {
    if (this.signal.aborted) throw new Aborted();
    const controller = new AbortController();
    const timeOut = () => controller.abort(new AttemptError(source, `timed out after ${seconds} s`));
    let timer = setTimeout(timeOut, timerDelay(seconds));
    const pauseTimer: PauseTimer = (other) => {
      clearTimeout(timer);
      return other().finally(() => {
        timer = setTimeout(timeOut, timerDelay(seconds));
      });
    };
    this.#running.add(controller);
    try {
      return await work(controller.signal, pauseTimer);
    } catch (error) {
      if (this.signal.aborted) throw new Aborted();
      throw controller.signal.aborted && !(error instanceof AttemptError) ? controller.signal.reason : error;
    } finally {
      clearTimeout(timer);
      this.#running.delete(controller);
    }
  }
}

/** The run was stopped during an attempt. That attempt is not counted. */
export class Aborted extends Error {}

/** A timer past 2^31 ms would fire at once. */
export const timerDelay = (seconds: number): number => Math.min(seconds * 1000, 2 ** 31 - 1);
