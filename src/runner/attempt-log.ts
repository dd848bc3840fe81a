import type { Attempt, JournalEntry } from '../core/attempt.ts';
import type { Case } from '../core/case.ts';
import type { Log, Progress } from '../core/session.ts';
import type { Journal } from '../store/journal.ts';
import type { BudgetTracker } from './budget.ts';
import { countsOnly } from './summarize.ts';

/** Takes each attempt as it ends, and passes it on to the journal and the progress display. */
export class AttemptLog {
  readonly journal: Journal;
  readonly #log: Log;
  readonly #budget: BudgetTracker;
  readonly #progress: Progress = { done: 0, total: 0, failed: 0, errors: 0, usd: 0 };

  constructor(journal: Journal, log: Log, budget: BudgetTracker) {
    this.journal = journal;
    this.#log = log;
    this.#budget = budget;
    this.expect(0);
  }

  expect(change: number, isEstimate = false): void {
    this.#progress.total += change;
    if (isEstimate) this.#progress.isEstimate = true;
    this.#show();
  }

  /** Shows the grading of a stored attempt as progress. */
  track<T>(grading: Promise<T>): Promise<T> {
    this.expect(1);
    return grading.finally(() => {
      this.#progress.done += 1;
      this.#show();
    });
  }

  /** Returns what a report may show of the attempt. For a hold-out that is only numbers, and nothing is journalled. */
  add(testCase: Case, attempt: Attempt, entry: JournalEntry | undefined): Attempt {
    if (entry && !testCase.holdout) this.journal.append(entry);
    const progress = this.#progress;
    progress.done += 1;
    progress.failed += Number(attempt.outcome === 'fail');
    progress.errors += Number(attempt.outcome === 'error');
    this.#show();
    return testCase.holdout ? countsOnly(attempt) : attempt;
  }

  #show(): void {
    this.#log.progress({ ...this.#progress, usd: this.#budget.usd });
  }
}
