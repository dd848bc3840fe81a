import type { Attempt } from '../core/attempt.ts';
import type { RecordedSpend } from '../core/spend.ts';
import type { Tally } from '../core/tally.ts';

export type Side = 'head' | 'base';

/** So many attempts of one case on each version, side by side. */
export interface AttemptRequest<Version = Side> {
  id: string;
  versions: Version[];
  count: number;
}

/** The counted attempts on one version, in order. With `short`, there are fewer than were asked for. */
export interface Batch extends Pick<Tally, 'short'> {
  attempts: (Pick<Attempt, 'outcome' | keyof RecordedSpend> & Partial<Attempt>)[];
  /** The places, among the attempts asked for, at which the API or the judge spoiled the first try. */
  spoiled?: number[];
}

/** A request, with a batch for each of its versions. */
export type Reply<Version = Side> = [request: AttemptRequest<Version>, batches: Batch[]];

/**
 * A rule that needs attempts, and does no I/O. It yields its new requests, which may be none. It is resumed as soon as some
 * of its open requests are done. What it asks for and returns must not depend on which are done first.
 */
export type Steps<Result = void, Version = Side> = Generator<AttemptRequest<Version>[], Result, Reply<Version>[]>;

/** Waits for all of these requests, and returns their batches in the same order. */
export function* ask<Version>(requests: AttemptRequest<Version>[]): Steps<Batch[][], Version> {
  const done = new Map(requests.length > 0 ? yield requests : []);
  while (done.size < requests.length) for (const [request, batches] of yield []) done.set(request, batches);
  return requests.map((request) => done.get(request) as Batch[]);
}

/** Lets each task go on as soon as its own requests are done. The tasks must share no state. */
export function* together(tasks: Steps[]): Steps {
  const owners = new Map<AttemptRequest, Steps>();
  const resume = (task: Steps, replies: Reply[]) => {
    const requests = task.next(replies).value ?? [];
    for (const request of requests) owners.set(request, task);
    return requests;
  };
  for (let requests = tasks.flatMap((task) => resume(task, [])); owners.size > 0; ) {
    requests = (yield requests).flatMap((reply) => {
      const task = owners.get(reply[0]) as Steps;
      owners.delete(reply[0]);
      return resume(task, [reply]);
    });
  }
}
