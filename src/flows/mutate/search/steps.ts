import type { Tally } from '../../../core/tally.ts';
import { addAttempts, noAttempts } from '../../../core/tally.ts';
import { type AttemptRequest, ask, type Batch, type Steps } from '../../../gate/steps.ts';

/** The project itself, or a copy of it without these rules. Rules are numbered, and a copy may lack none. */
export type HarnessVersion = 'project' | readonly number[];

export type Probe = AttemptRequest<HarnessVersion>;

export const lacksRules = (version: HarnessVersion): boolean => version !== 'project' && version.length > 0;

/** Without a rule, an answer that cannot be read is a failed attempt like any other. A crash says nothing about the rule. */
const failUnreadable = ({ attempts, short }: Batch): Batch => ({
  attempts: attempts.map((each) => (each.error === 'agent' && each.stage ? { ...each, outcome: 'fail' } : each)),
  short,
});

/** The work on one case. It yields a probe, or nothing to wait a round, and is resumed with a result for each version. */
export type CaseSteps<Result = void> = Generator<Probe | undefined, Result, Batch[]>;

export function* runOnce(id: string, version: HarnessVersion): CaseSteps<Tally> {
  const [result] = yield { id, versions: [version], count: 1 };
  return addAttempts(noAttempts, result as Batch);
}

/**
 * Advances up to `width` tasks in each round, and returns what each of them found. A task ends with no result when it does
 * not get an attempt that it asked for, so no task has to allow for that.
 */
export function* interleave<Result>(
  tasks: CaseSteps<Result>[],
  width: number,
): Steps<(Result | undefined)[], HarnessVersion> {
  const found: (Result | undefined)[] = tasks.map(() => undefined);
  const active = new Map<number, Batch[]>();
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
    const results = yield* ask([...round.values()]);
    for (const [position, [index, { versions }]] of [...round].entries()) {
      const batches = results[position] as Batch[];
      const own = batches.map((batch, side) => (lacksRules(versions[side] ?? []) ? failUnreadable(batch) : batch));
      if (own.some(({ short }) => short === 'stopped')) started = tasks.length;
      if (!own.some(({ short }) => short)) active.set(index, own);
      else if (active.delete(index)) tasks[index]?.return(undefined as never);
    }
  }
  return found;
}
