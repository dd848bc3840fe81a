import type { Tally } from '../../../core/tally.ts';
import { addAttempts, noAttempts } from '../../../core/tally.ts';
import type { AttemptRequest, Batch, Steps } from '../../../gate/steps.ts';
import { sum } from '../../../stats/distribution.ts';
import { searchThresholds } from './thresholds.ts';

/** The project itself, or a copy of it without these rules. Rules are numbered, and a copy may lack none. */
export type HarnessVersion = 'project' | readonly number[];

export type Probe = AttemptRequest<HarnessVersion>;

export const lacksRules = (version: HarnessVersion): boolean => version !== 'project' && version.length > 0;

/** Without a rule, an answer that cannot be read is a failed attempt like any other. A crash says nothing about the rule. */
const failUnreadable = ({ attempts, short }: Batch): Batch => ({
  attempts: attempts.map((each) => (each.error === 'agent' && each.stage ? { ...each, outcome: 'fail' } : each)),
  short,
});

/**
 * A task's own time, in steps. Tasks learn from each other by these clocks, and never by the real one. So what a task knows
 * does not depend on the order in which attempts end. A task may set its clock forward, to let others go first.
 */
export interface Clock {
  now: number;
}

/**
 * The work on one case. It yields a probe, and is resumed with a result for each version. Or it yields a time that is not
 * past its own clock, and is resumed when all clocks have reached that time.
 */
export type CaseSteps<Result = void> = Generator<Probe | number, Result, Batch[]>;

export function* runOnce(id: string, version: HarnessVersion): CaseSteps<Tally> {
  const [result] = yield { id, versions: [version], count: 1 };
  return addAttempts(noAttempts, result as Batch);
}

/** One attempt of a case without a group of rules. */
export interface GroupAttempt {
  removed: ReadonlySet<number>;
  passed: boolean;
}

/** Makes one attempt without each of the groups, all at once. They must differ, or timing would decide which gets which result. */
export function* runWithout(id: string, groups: number[][]): CaseSteps<GroupAttempt[]> {
  const batches = groups.length > 0 ? yield { id, versions: groups, count: 1 } : [];
  return batches.map(({ attempts }, place) => ({
    removed: new Set(groups[place]),
    passed: attempts[0]?.outcome === 'pass',
  }));
}

interface Task<Result> {
  index: number;
  clock: Clock;
  steps: CaseSteps<Result>;
  /** Unset while its probe is under way. */
  wants?: Probe | number;
}

/** A probe ends with the slowest of its attempts. */
const countSteps = ({ versions, count }: Probe) => Math.sqrt(versions.length * count);

/** Each version that lacks rules needs a copy of its own, and any probe takes one place. */
const countPlaces = ({ versions }: Probe) => Math.max(1, versions.filter(lacksRules).length);

/**
 * Runs a task for each item, and returns what each found. A probe starts when fewer than `width` places are taken, the
 * earliest clock first. A task ends with no result when it does not get an attempt that it asked for, so no task has to
 * allow for that.
 */
export function* interleave<Item, Result>(
  items: Item[],
  width: number,
  start: (item: Item, clock: Clock) => CaseSteps<Result>,
): Steps<(Result | undefined)[], HarnessVersion> {
  const found: (Result | undefined)[] = items.map(() => undefined);
  /** In the order of their clocks. */
  const tasks: Task<Result>[] = [];
  const owners = new Map<Probe, Task<Result>>();

  function place(task: Task<Result>, step: IteratorResult<Probe | number, Result | undefined>): void {
    if (step.done) {
      found[task.index] = step.value;
      return;
    }
    task.wants = step.value;
    if (typeof step.value !== 'number') task.clock.now += countSteps(step.value);
    tasks.splice(tasks.findLastIndex(({ clock }) => clock.now <= task.clock.now) + 1, 0, task);
  }

  function resume(task: Task<Result>, batches: Batch[]): void {
    tasks.splice(tasks.indexOf(task), 1);
    place(task, batches.some(({ short }) => short) ? task.steps.return(undefined as never) : task.steps.next(batches));
  }

  const canGoOn = ({ wants }: Task<Result>) =>
    typeof wants === 'number' ? wants <= (tasks[0]?.clock.now ?? 0) : wants !== undefined;

  const hasRoom = () => sum([...owners.keys()].map(countPlaces)) < width;

  for (const [index, item] of items.entries()) {
    // Each task begins about when the earlier ones have had their first attempts.
    const clock = { now: (searchThresholds.firstSteps * index) / width };
    const steps = start(item, clock);
    place({ index, clock, steps }, steps.next());
  }
  for (;;) {
    const probes: Probe[] = [];
    for (let task = tasks.find(canGoOn); task && hasRoom(); task = tasks.find(canGoOn)) {
      const { wants } = task;
      task.wants = undefined;
      if (typeof wants === 'object') {
        owners.set(wants, task);
        probes.push(wants);
      } else resume(task, []);
    }
    if (owners.size === 0) return found;
    for (const [probe, batches] of yield probes) {
      const read = (batch: Batch, side: number) =>
        lacksRules(probe.versions[side] ?? []) ? failUnreadable(batch) : batch;
      resume(owners.get(probe) as Task<Result>, batches.map(read));
      owners.delete(probe);
    }
  }
}
