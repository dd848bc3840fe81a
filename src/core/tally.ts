export type AttemptOutcome = 'pass' | 'fail' | 'error';
export type ErrorSource = 'agent' | 'judge' | 'api';
export type CaseStatus = 'pass' | 'flaky' | 'fail' | 'error' | 'not_run';

export interface Counts {
  passes: number;
  /** Graded attempts: passes and fails, never errors. */
  runs: number;
}

/** All that the gate knows of a case's attempts. Being sums, tallies cannot depend on the order of attempts. */
export interface Tally extends Counts {
  errors: number;
  agentErrors: number;
  /** Why the case did not get every attempt asked of it. Asking again is of no use. */
  short?: 'errors' | 'stopped';
}

export const noAttempts: Tally = { passes: 0, runs: 0, errors: 0, agentErrors: 0 };

export const isPassing = ({ passes, runs }: Counts): boolean => passes * 2 > runs;

export function getStatus(tally: Tally): CaseStatus {
  if (tally.short === 'errors') return 'error';
  if (tally.short === 'stopped' || tally.runs === 0) return 'not_run';
  if (tally.passes === tally.runs) return 'pass';
  return isPassing(tally) ? 'flaky' : 'fail';
}

/** The share of attempts that passed, each case weighing the same. Null when no case has a graded attempt. */
export function meanRate(cases: Counts[]): number | null {
  const measured = cases.filter(({ runs }) => runs > 0);
  if (measured.length === 0) return null;
  return measured.reduce((sum, { passes, runs }) => sum + passes / runs, 0) / measured.length;
}

/** Allows for rounding: 33 passing cases of 36 meet a bar of 33/36. */
export const isUnder = (rate: number, bar: number): boolean => rate < bar - 1e-9;
