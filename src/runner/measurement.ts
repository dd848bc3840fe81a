import type { Attempt } from '../core/attempt.ts';
import { isCounted } from '../core/attempt.ts';
import type { Case } from '../core/case.ts';
import type { Tally } from '../core/tally.ts';
import { addAttempts, noAttempts } from '../core/tally.ts';
import type { AttemptRequest, Batch, Reply, Steps } from '../gate/steps.ts';
import { sum } from '../stats/distribution.ts';
import { AttemptQueue, type Job } from './queue.ts';

interface AttemptSource {
  /** One attempt of a case. Undefined when the run has stopped, or the agent cannot be started. */
  get(testCase: Case, number: number): Promise<Attempt | undefined>;
  /** Starts its agents now, and not with the first attempt. */
  start(): Promise<void>;
  /** Changes the run's total of attempts. With `isEstimate`, the total depends on results that are still to come. */
  expect(change: number, isEstimate?: boolean): void;
  isStopped(): boolean;
  /** More urgent cases go first. */
  urgency(testCase: Case): number;
  /** How many attempts it makes at once. */
  width: number;
}

/** One case's attempts on one side in one round. */
interface OpenBatch {
  /** Starts one more attempt. */
  add(): Promise<unknown>;
  finish(): Promise<Batch>;
}

const replacementsPerRound = 2;

/** The attempts made on one version of the agents. It numbers them, and replaces those that the API or the judge spoiled. */
export class Measurement {
  /** By case id. */
  readonly tallies = new Map<string, Tally>();
  /** The cases that lack an attempt because the run was stopped. */
  readonly interrupted = new Set<string>();
  /** Why this version could not run, if it could not. */
  failure: string | undefined;
  readonly source: AttemptSource;
  readonly #attempts = new Map<string, Attempt[]>();
  readonly #lastNumber = new Map<string, number>();

  constructor(source: AttemptSource) {
    this.source = source;
  }

  attempts(id: string): Attempt[] {
    return (this.#attempts.get(id) ?? []).toSorted((a, b) => a.number - b.number);
  }

  /** Makes so many more attempts of each case. A case that does not get them all says so in its tally. */
  async measure(round: (readonly [Case, number])[]): Promise<void> {
    const wanted = round.map(([testCase, count]) => ({ testCase, sides: [this], count }));
    await Promise.all(measureSideBySide(new AttemptQueue(), wanted));
  }

  openBatch(testCase: Case): OpenBatch {
    const { id } = testCase;
    const made = this.#attempts.get(id) ?? [];
    this.#attempts.set(id, made);
    const pending: Promise<Attempt | undefined>[] = [];
    const get = async () => {
      const number = (this.#lastNumber.get(id) ?? 0) + 1;
      this.#lastNumber.set(id, number);
      const attempt = await this.source.get(testCase, number);
      if (attempt) made.push(attempt);
      else if (this.source.isStopped()) this.interrupted.add(id);
      else this.source.expect(-1);
      return attempt;
    };

    return {
      add() {
        const attempt = get();
        pending.push(attempt);
        return attempt;
      },
      finish: async () => {
        const places = await Promise.all(pending);
        const listSpoiled = () => places.flatMap((attempt, place) => (attempt && !isCounted(attempt) ? place : []));
        const spoiled = listSpoiled();
        // Replacing waits for the whole batch, so that the order in which attempts end gives no place another number.
        for (let left = replacementsPerRound; left > 0 && listSpoiled().length > 0; ) {
          const again = listSpoiled().slice(0, left);
          left -= again.length;
          this.source.expect(again.length);
          await Promise.all(again.map(async (place) => places.splice(place, 1, await get())));
        }
        const attempts = places.filter((attempt): attempt is Attempt => attempt !== undefined && isCounted(attempt));
        const short = listSpoiled().length > 0 ? 'errors' : attempts.length < places.length ? 'stopped' : undefined;
        this.tallies.set(id, addAttempts(this.tallies.get(id) ?? noAttempts, { attempts, short }));
        return { attempts, short, spoiled };
      },
    };
  }
}

/** So many attempts of one case on each of these versions. */
interface SideBySide {
  testCase: Case;
  sides: Measurement[];
  count: number;
}

/** Returns each case's batches. Its attempts are queued by turns, so that a slow minute or an outage hits every version alike. */
function measureSideBySide(queue: AttemptQueue, round: SideBySide[], mayGrow?: boolean): Promise<Batch[]>[] {
  const source = round[0]?.sides[0]?.source;
  if (!source) return [];
  source.expect(sum(round.map(({ sides, count }) => sides.length * count)), mayGrow);
  const jobs: (Job & { urgency: number })[] = [];
  const results = round.map(
    ({ testCase, sides, count }, index) =>
      new Promise<Batch[]>((resolve) => {
        function start() {
          const batches = sides.map((side) => side.openBatch(testCase));
          // No version always goes first, where it would meet a cold cache.
          const turns = Array.from({ length: count }, (_, turn) =>
            (index + turn) % 2 ? batches.toReversed() : batches,
          );
          const attempts = turns.flat().map((batch) => batch.add());
          resolve(Promise.all(batches.map((batch) => batch.finish())));
          return attempts;
        }
        jobs.push({ agent: testCase.agent, urgency: source.urgency(testCase), start });
      }),
  );
  queue.add(
    jobs.sort((a, b) => b.urgency - a.urgency),
    source.width,
  );
  return results;
}

/**
 * Makes the attempts that a rule asks for, until it has a result. `findVersion` also gets all the requests that are not done.
 * `beforeReplies` runs before the rule gets them.
 */
export async function playSteps<Result, Version>(
  steps: Steps<Result, Version>,
  findCase: (id: string) => Case | undefined,
  findVersion: (version: Version, testCase: Case, open: Set<AttemptRequest<Version>>) => Measurement | undefined,
  beforeReplies?: (replies: Reply<Version>[]) => Promise<void>,
): Promise<Result> {
  const queue = new AttemptQueue();
  const open = new Set<AttemptRequest<Version>>();
  const done: Promise<Reply<Version>>[] = [];
  let wake = () => {};
  let step = steps.next();
  while (!step.done) {
    const requests = step.value;
    for (const request of requests) open.add(request);
    const round = requests.map(({ id, versions, count }) => {
      const testCase = findCase(id) as Case;
      return { testCase, count, sides: versions.map((each) => findVersion(each, testCase, open) as Measurement) };
    });
    for (const [index, result] of measureSideBySide(queue, round, true).entries()) {
      const reply = result.then((batches) => [requests[index], batches] as Reply<Version>);
      const arrive = () => {
        done.push(reply);
        wake();
      };
      reply.then(arrive, arrive);
    }
    if (done.length === 0) await new Promise<void>((resolve) => (wake = resolve));
    const replies = await Promise.all(done.splice(0));
    for (const [request] of replies) open.delete(request);
    await beforeReplies?.(replies);
    step = steps.next(replies);
  }
  return step.value;
}
