import { noAttempts, type Tally } from '../gate/tally.ts';
import type { Attempt } from '../report/report.ts';
import type { Case } from '../suite/suite.ts';
import type { Measurement } from './measurement.ts';

/** Gets one attempt of a case, or undefined when the run has stopped. */
export type AttemptSource = (testCase: Case, number: number) => Promise<Attempt | undefined>;

const replacementsPerRound = 2;

/** Numbers attempts, replaces those that err, and keeps the tallies. */
export class Rounds implements Measurement {
  readonly tallies = new Map<string, Tally>();
  readonly #attempts = new Map<string, Attempt[]>();
  readonly #lastNumber = new Map<string, number>();
  readonly #source: AttemptSource;
  readonly #urgency: (testCase: Case) => number;

  constructor(source: AttemptSource, urgency: (testCase: Case) => number) {
    this.#source = source;
    this.#urgency = urgency;
  }

  attempts(id: string): Attempt[] {
    return (this.#attempts.get(id) ?? []).toSorted((a, b) => a.number - b.number);
  }

  async measure(round: Iterable<readonly [Case, number]>): Promise<void> {
    const ordered = [...round].sort(([a], [b]) => this.#urgency(b) - this.#urgency(a));
    await Promise.all(ordered.map(([testCase, count]) => this.#measureCase(testCase, count)));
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
      const attempt = await this.#source(testCase, number);
      if (!attempt) {
        tally.short ??= 'stopped';
        return;
      }
      attempts.push(attempt);
      add(tally, attempt);
      if (attempt.outcome !== 'error') return;
      if (replacements-- > 0) return getGraded();
      tally.short = 'errors';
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
