export type Outcome = 'pass' | 'fail' | 'error';
export type ErrorSource = 'agent' | 'judge' | 'api';
export type Status = 'pass' | 'flaky' | 'fail' | 'error' | 'not_run';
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
export declare const noAttempts: Tally;
export declare const isPassing: ({ passes, runs }: Counts) => boolean;
export declare function statusOf(tally: Tally): Status;
/** The share of attempts that passed, each case weighing the same. Null when no case has a graded attempt. */
export declare function meanRate(cases: Counts[]): number | null;
/** Allows for rounding: 33 passing cases of 36 meet a bar of 33/36. */
export declare const isUnder: (rate: number, bar: number) => boolean;
