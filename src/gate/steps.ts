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

/**
 * A rule that needs attempts, and does no I/O. It yields a round of requests, and is resumed with a batch for each
 * request and version, in the same order.
 */
export type Steps<Result = void, Version = Side> = Generator<AttemptRequest<Version>[], Result, Batch[][]>;
