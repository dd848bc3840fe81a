import type { AttemptOutcome, Tally } from '../../../core/tally.ts';
import { addAttempts, noAttempts } from '../../../core/tally.ts';

/** The project itself, or a copy of it without these rules. Rules are numbered, and a copy may lack none. */
export type HarnessVersion = 'project' | readonly number[];

/** So many attempts of one case on each version, side by side. */
export interface Probe {
  id: string;
  versions: HarnessVersion[];
  count: number;
}

/** The counted attempts on one version. An `error` is an attempt in which the agent did not get to answer. */
export interface ProbeResult extends Pick<Tally, 'short'> {
  attempts: { outcome: AttemptOutcome }[];
}

/** The work on one case. It yields a probe, or nothing to wait a round, and is resumed with a result for each version. */
export type CaseSteps<Result = void> = Generator<Probe | undefined, Result, ProbeResult[]>;

/** It does no I/O: it yields a round of probes, and is resumed with their results, in the same order. */
export type ProbeSteps<Result> = Generator<Probe[], Result, ProbeResult[][]>;

export function* runOnce(id: string, version: HarnessVersion): CaseSteps<Tally> {
  const [result] = yield { id, versions: [version], count: 1 };
  return addAttempts(noAttempts, result as ProbeResult);
}

/**
 * Advances up to `width` tasks in each round, and returns what each of them found. A task ends with no result when it does
 * not get an attempt that it asked for, so no task has to allow for that.
 */
export function* interleave<Result>(tasks: CaseSteps<Result>[], width: number): ProbeSteps<(Result | undefined)[]> {
  const found: (Result | undefined)[] = tasks.map(() => undefined);
  const active = new Map<number, ProbeResult[]>();
  for (let started = 0; started < tasks.length || active.size > 0; ) {
    while (active.size < width && started < tasks.length) active.set(started++, []);
    const round = new Map<number, Probe>();
    for (const [index, results] of active) {
      const step = (tasks[index] as CaseSteps<Result>).next(results);
      if (step.done) {
        found[index] = step.value;
        active.delete(index);
      } else if (step.value) round.set(index, step.value);
    }
    const results = round.size > 0 ? yield [...round.values()] : [];
    for (const [position, index] of [...round.keys()].entries()) {
      const own = results[position] as ProbeResult[];
      if (own.some(({ short }) => short === 'stopped')) started = tasks.length;
      if (!own.some(({ short }) => short)) active.set(index, own);
      else if (active.delete(index)) tasks[index]?.return(undefined as never);
    }
  }
  return found;
}
