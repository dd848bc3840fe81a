import { type Attempt, isCounted } from '../core/attempt.ts';
import type { Case } from '../core/case.ts';
import { addAttempts, noAttempts, type Tally } from '../core/tally.ts';
import type { Batch } from '../gate/rule/state.ts';
import { sum } from '../stats/distribution.ts';

interface AttemptSource {
  /** One attempt of a case. Undefined when the run has stopped, or the agent cannot be started. */
  get(testCase: Case, number: number): Promise<Attempt | undefined>;
  /** Is told of attempts that are about to be asked for. */
  expect(count: number): void;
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
    await measureSideBySide(
      [this],
      round.map(([testCase, count]) => ({ testCase, counts: [count] })),
    );
  }

  openBatch(testCase: Case): OpenBatch {
    const { id } = testCase;
    const made = this.#attempts.get(id) ?? [];
    this.#attempts.set(id, made);
    const pending: Promise<Attempt | undefined>[] = [];
    let replacements = replacementsPerRound;
    let short: Tally['short'];

    const getCounted = async (): Promise<Attempt | undefined> => {
      const number = (this.#lastNumber.get(id) ?? 0) + 1;
      this.#lastNumber.set(id, number);
      const attempt = await this.source.get(testCase, number);
      if (attempt) made.push(attempt);
      if (attempt && isCounted(attempt)) return attempt;
      if (attempt && replacements-- > 0) {
        this.source.expect(1);
        return getCounted();
      }
      short = attempt ? 'errors' : (short ?? 'stopped');
      return undefined;
    };

    return {
      add: () => void pending.push(getCounted()),
      finish: async () => {
        const batch = { attempts: (await Promise.all(pending)).filter((attempt) => attempt !== undefined), short };
        this.tallies.set(id, addAttempts(this.tallies.get(id) ?? noAttempts, batch));
        return batch;
      },
    };
  }
}

/**
 * Makes one round on several versions at once, with `counts` attempts on each, and returns each case's batches. A case's
 * attempts are queued by turns, so that a slow minute or an outage hits every version alike.
 */
export async function measureSideBySide(
  sides: [Measurement, ...Measurement[]],
  round: { testCase: Case; counts: number[] }[],
): Promise<Batch[][]> {
  const { urgency, expect, width } = sides[0].source;
  expect(sum(round.flatMap(({ counts }) => counts)));
  const results: Batch[][] = [];
  const queue = [...round.entries()].sort(([, a], [, b]) => urgency(b.testCase) - urgency(a.testCase)).values();

  async function work() {
    for (const [index, { testCase, counts }] of queue) {
      const batches = sides.map((side) => side.openBatch(testCase));
      for (let turn = 0; turn < Math.max(...counts); turn++) {
        const due = batches.filter((_, side) => turn < (counts[side] ?? 0));
        // No version always goes first, where it would meet a cold cache.
        for (const batch of turn % 2 === 0 ? due : due.reverse()) batch.add();
      }
      results[index] = await Promise.all(batches.map((batch) => batch.finish()));
    }
  }

  await Promise.all(Array.from({ length: Math.min(width, round.length) }, work));
  return results;
}
