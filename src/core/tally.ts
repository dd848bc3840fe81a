import type { AttemptCount } from './bounded.ts';

export type AttemptOutcome = 'pass' | 'fail' | 'error';
export type ErrorSource = 'agent' | 'judge' | 'user' | 'api';
/** Where an error arose, if the agent itself had finished. */
export type GradingStage = 'output' | 'checks' | 'judge';
export type CaseStatus = 'pass' | 'flaky' | 'fail' | 'error' | 'not_run';

export interface Counts {
  passes: AttemptCount;
  /** The attempts that count: all but those that a failure of the API or the judge spoiled. */
  runs: AttemptCount;
}

/** A case's attempts on one version of the agent. */
export interface Tally extends Counts {
  /** The counted attempts that ended in an error. They did not pass. */
  errors: number;
  /** Why the case did not get every attempt that was asked for. Asking again is of no use. */
  short?: 'errors' | 'stopped';
}

export const noAttempts: Tally = { passes: 0, runs: 0, errors: 0 };

export const addTallies = (a: Tally, b: Tally): Tally => ({
  passes: a.passes + b.passes,
  runs: a.runs + b.runs,
  errors: a.errors + b.errors,
  short: b.short ?? a.short,
});

export function addAttempts(
  tally: Tally,
  batch: Pick<Tally, 'short'> & { attempts: { outcome: AttemptOutcome }[] },
): Tally {
  const having = (wanted: AttemptOutcome) => batch.attempts.filter(({ outcome }) => outcome === wanted).length;
  return addTallies(tally, {
    passes: having('pass'),
    runs: batch.attempts.length,
    errors: having('error'),
    short: batch.short,
  });
}

export const isPassing = ({ passes, runs }: Counts): boolean => passes * 2 > runs;

export function getStatus(tally: Tally): CaseStatus {
  if (tally.short === 'errors') return 'error';
  if (tally.short === 'stopped' || tally.runs === 0) return 'not_run';
  if (tally.passes === tally.runs) return 'pass';
  if (isPassing(tally)) return 'flaky';
  return tally.passes + tally.errors === tally.runs ? 'error' : 'fail';
}

/** The share of attempts that passed, each case weighing the same. Null when no case has an attempt. */
export function meanRate(cases: Counts[]): number | null {
  const measured = cases.filter(({ runs }) => runs > 0);
  if (measured.length === 0) return null;
  return measured.reduce((sum, { passes, runs }) => sum + passes / runs, 0) / measured.length;
}

/** Allows for rounding: 33 passing cases of 36 meet a bar of 33/36. */
export const isUnder = (rate: number, bar: number): boolean => rate < bar - 1e-9;
