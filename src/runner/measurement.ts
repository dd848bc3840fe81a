import type { Attempt } from '../core/attempt.ts';
import { isCounted } from '../core/attempt.ts';
import type { Case } from '../core/case.ts';
import type { Tally } from '../core/tally.ts';
import { addAttempts, noAttempts } from '../core/tally.ts';
import type { AttemptRequest, Batch, Steps } from '../gate/steps.ts';
import { sum } from '../stats/distribution.ts';

interface AttemptSource {
  /** One attempt of a case. Undefined when the run has stopped, or the agent cannot be started. */
  get(testCase: Case, number: number): Promise<Attempt | undefined>;
  /** Is told of attempts that are about to be asked for. */
  expect(count: number): void;
  isStopped(): boolean;
  /** More urgent cases go first. */
  urgency(testCase: Case): number;
  /** The most cases that may wait for it at once. Queueing all of a large suite would take more memory than its results. */
  width: number;
}

/** One case's attempts on one side in one round. */
interface OpenBatch {
  /** Starts one more attempt. */
  add(): void;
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
    await measureSideBySide(round.map(([testCase, count]) => ({ testCase, sides: [this], count })));
  }

  openBatch(testCase: Case): OpenBatch {
    const { id } = testCase;
    const made = this.#attempts.get(id) ?? [];
    this.#attempts.set(id, made);
    const pending: Promise<Attempt | undefined>[] = [];
    let replacements = replacementsPerRound;
    let short: Tally['short'];
    const spoiled = new Set<number>();

    const getCounted = async (place: number): Promise<Attempt | undefined> => {
      const number = (this.#lastNumber.get(id) ?? 0) + 1;
      this.#lastNumber.set(id, number);
      const attempt = await this.source.get(testCase, number);
      if (attempt) made.push(attempt);
      if (attempt && isCounted(attempt)) return attempt;
      if (attempt) spoiled.add(place);
      if (attempt && replacements-- > 0) {
        this.source.expect(1);
        return getCounted(place);
      }
      if (this.source.isStopped()) this.interrupted.add(id);
      short = attempt ? 'errors' : (short ?? 'stopped');
      return undefined;
    };

    return {
      add: () => void pending.push(getCounted(pending.length)),
      finish: async () => {
        const batch = { attempts: (await Promise.all(pending)).filter((attempt) => attempt !== undefined), short };
        this.tallies.set(id, addAttempts(this.tallies.get(id) ?? noAttempts, batch));
        return { ...batch, spoiled: [...spoiled] };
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

/**
 * Makes one round, and returns each case's batches. A case's attempts are queued by turns, so that a slow minute or an
 * outage hits every version alike.
 */
async function measureSideBySide(round: SideBySide[]): Promise<Batch[][]> {
  const source = round[0]?.sides[0]?.source;
  if (!source) return [];
  const { urgency, expect, width } = source;
  expect(sum(round.map(({ sides, count }) => sides.length * count)));
  const results: Batch[][] = [];
  const queue = [...round.entries()].sort(([, a], [, b]) => urgency(b.testCase) - urgency(a.testCase)).values();

  async function work() {
    for (const [index, { testCase, sides, count }] of queue) {
      const batches = sides.map((side) => side.openBatch(testCase));
      for (let turn = 0; turn < count; turn++) {
        // No version always goes first, where it would meet a cold cache.
        for (const batch of turn % 2 === 0 ? batches : batches.toReversed()) batch.add();
      }
      results[index] = await Promise.all(batches.map((batch) => batch.finish()));
    }
  }

  await Promise.all(Array.from({ length: Math.min(width, round.length) }, work));
  return results;
}

/** Makes the attempts that a rule asks for, until it has a result. `findVersion` also gets the round that asks for it. */
export async function playSteps<Result, Version>(
  steps: Steps<Result, Version>,
  findCase: (id: string) => Case | undefined,
  findVersion: (version: Version, testCase: Case, round: AttemptRequest<Version>[]) => Measurement | undefined,
  afterRound?: () => Promise<void>,
): Promise<Result> {
  let step = steps.next();
  while (!step.done) {
    const requests = step.value;
    const round = requests.map(({ id, versions, count }) => {
      const testCase = findCase(id) as Case;
      return { testCase, count, sides: versions.map((each) => findVersion(each, testCase, requests) as Measurement) };
    });
    const results = await measureSideBySide(round);
    await afterRound?.();
    step = steps.next(results);
  }
  return step.value;
}
