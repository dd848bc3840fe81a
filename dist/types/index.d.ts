import type { Filters, Report } from './core/report.js';
import { type Progress } from './core/session.js';
import type { Comparable, Comparison } from './gate/compare.js';
export type { Attempt } from './core/attempt.js';
export { type Problem, UsageError } from './core/errors.js';
export type { Reason, Verdict } from './core/reason.js';
export type { Row } from './core/report.js';
export type { ToolCall, Transcript } from './core/transcript.js';
export type { ModuleAgent, ModuleRequest, ReportedTranscript, Tool, ToolsFactory, Verifier, } from './core/user-code.js';
export type { Comparable, Comparison, Filters, Progress, Report };
export interface Options {
    /** The project root. Default: the current folder. */
    cwd?: string;
    /** The suite's folder. Default: `evals`. */
    evals?: string;
    scripted?: boolean;
    /** The report's `version`. */
    label?: string;
    /** Take matching attempts of the last 24 hours from the journal. */
    reuse?: boolean;
    /** Default: `process.env`. */
    env?: Record<string, string | undefined>;
    /** Ends the run with an inconclusive report of what it has. */
    signal?: AbortSignal;
    onProgress?(progress: Progress): void;
    /** Takes warnings, the estimate, and what your agents' code prints. */
    onNote?(text: string): void;
}
export interface RunOptions extends Options, Filters {
    /** Attempts of each case. Default: the config's `runs`. */
    runs?: number;
}
export interface CheckOptions extends Options {
    /** A git ref. With none, every case is held to the working tree's baseline. */
    base?: string;
}
/** Measures cases. A failed case is in the report; only bad files or options reject, with a `UsageError`. */
export declare function run(options?: RunOptions): Promise<Report>;
/** Runs the gate. Its verdict is in the report; only bad files or options reject, with a `UsageError`. */
export declare function check(options?: CheckOptions): Promise<Report>;
/** Aligns two reports by id. Each is a report or the path of one. */
export declare const compare: (before: Comparable | string, after: Comparable | string) => Promise<Comparison>;
