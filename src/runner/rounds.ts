import type { Attempt } from '../core/attempt.ts';
import type { Case } from '../core/case.ts';
import { noAttempts, type Tally } from '../core/tally.ts';

/** The attempts made on one version of the agents. */
export interface Measurement {
  /** One round: so many more graded attempts of each case. A case that falls short says so in its tally. */
  measure(round: Iterable<readonly [Case, number]>): Promise<void>;
  /** By case id. */
  readonly tallies: ReadonlyMap<string, Tally>;
  attempts(id: string): Attempt[];
}

interface AttemptSource {
  /** One attempt of a case, or undefined when the run has stopped. */
  get(testCase: Case, number: number): Promise<Attempt | undefined>;
  /** Told of attempts that are about to be asked for. */
  expect(count: number): void;
  /** More urgent cases go first. */
  urgency(testCase: Case): number;
  /** The most cases that may wait on it at once. Queueing all of a large suite would cost more memory than its results. */
  width: number;
}

const replacementsPerRound = 2;

/** Numbers attempts, replaces those that err, and keeps the tallies. */
export class Rounds implements Measurement {
  readonly tallies = new Map<string, Tally>();
  readonly #attempts = new Map<string, Attempt[]>();
  readonly #lastNumber = new Map<string, number>();
  readonly #source: AttemptSource;

  constructor(source: AttemptSource) {
    this.#source = source;
  }

  attempts(id: string): Attempt[] {
    return (this.#attempts.get(id) ?? []).toSorted((a, b) => a.number - b.number);
  }

  async measure(round: Iterable<readonly [Case, number]>): Promise<void> {
    const { urgency, expect, width } = this.#source;
    const ordered = [...round].sort(([a], [b]) => urgency(b) - urgency(a));
    expect(ordered.reduce((sum, [, count]) => sum + count, 0));
    const queue = ordered.values();
    const work = async () => {
      for (const [testCase, count] of queue) await this.#measureCase(testCase, count);
    };
    await Promise.all(Array.from({ length: Math.min(width, ordered.length) }, work));
  }

  async #measureCase(testCase: Case, count: number): Promise<void> {
    const { id } = testCase;
    const tally = { ...(this.tallies.get(id) ?? noAttempts) };
    const attempts = this.#attempts.get(id) ?? [];
    this.#attempts.set(id, attempts);
    let replacements = replacementsPerRound;

    const getGraded = async (): Promise<void> => {
      const number = (this.#lastNumber.get(id) ?? 0) + 1;
      this.#lastNumber.set(id, number);
      const attempt = await this.#source.get(testCase, number);
      if (!attempt) {
        tally.short ??= 'stopped';
        return;
      }
      attempts.push(attempt);
      add(tally, attempt);
      if (attempt.outcome !== 'error') return;
      if (replacements-- <= 0) {
        tally.short = 'errors';
        return;
      }
      this.#source.expect(1);
      return getGraded();
    };

    await Promise.all(Array.from({ length: count }, getGraded));
    this.tallies.set(id, tally);
  }
}

function add(tally: Tally, { outcome, error }: Attempt): void {
  if (outcome === 'error') tally.errors += 1;
  else tally.runs += 1;
  if (outcome === 'pass') tally.passes += 1;
  if (error === 'agent') tally.agentErrors += 1;
}
