import type { ErrorSource } from './tally.js';
import type { Transcript } from './transcript.js';
/** Something wrong in a user's file or command. */
export interface Problem {
    file?: string;
    line?: number;
    /** What is wrong, with the value. */
    message: string;
    /** What to do about it. */
    fix: string;
}
export declare function describeProblem({ file, line, message, fix }: Problem): string;
/** Bad usage or files: exit code 2. */
export declare class UsageError extends Error {
    readonly name = "UsageError";
    readonly problems: Problem[];
    constructor(problems: Problem | Problem[]);
}
export declare const messageOf: (error: unknown) => string;
/** The attempt is neither a pass nor a fail. */
export declare class AttemptError extends Error {
    readonly source: ErrorSource;
    /** What had happened, and been paid for, by then. */
    readonly transcript: Transcript | undefined;
    constructor(source: ErrorSource, message: string, transcript?: Transcript);
}
export type StopCode = 'missing_key' | 'unauthorized' | 'spend_limit' | 'unknown_model' | 'missing_cli' | 'no_sandbox';
/** No further attempt can succeed, so the whole run ends. The message names the cause and the fix, and no case. */
export declare class RunStopped extends Error {
    readonly code: StopCode;
    constructor(code: StopCode, message: string);
}
/** Another attempt took this one down with it. It is made again and counts for nothing. */
export declare class AttemptLost extends Error {
}
