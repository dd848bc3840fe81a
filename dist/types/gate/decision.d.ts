import type { BaselineCounts } from './baseline.js';
import type { Rules } from './policy.js';
import type { Counts, Tally } from './tally.js';
export type Verdict = 'pass' | 'fail' | 'inconclusive';
/** Why a run failed or was inconclusive, or what a warning is about. */
export interface Reason {
    code: string;
    /** The case id, category, `overall`, agent or file that it concerns. */
    subject: string;
    /** Plain text that stands alone: what happened, the numbers, and what to do. */
    message: string;
    /** The end of the message, when it says what to do and other reasons may say the same. */
    fix?: string;
}
export interface GateCase {
    id: string;
    category: string;
    /** The counts that the case is held to. */
    baseline?: BaselineCounts;
    /** An approval accepts this case's misses although its category's bar is 100%. */
    waived?: boolean;
    /** Its flip is drift, which `on_drift: warn` excuses. */
    drifted?: boolean;
}
export interface GateInput {
    cases: GateCase[];
    rules: Rules;
    tallies: ReadonlyMap<string, Tally>;
    /** A shard's ids. Only these are judged, each by itself, at the thresholds of all `cases`. */
    mine?: ReadonlySet<string>;
}
/** What one rule makes of the attempts so far. */
export interface Ruling {
    failure?: Reason;
    warning?: Reason;
    /** The attempts that it needs before its word is final. */
    more?: [id: string, count: number][];
}
/** Whose doing a flip is. */
export interface Attribution {
    cause: 'pr' | 'drift' | 'unknown';
    /** The case's attempts on the base commit's harness. */
    base?: Counts;
    /** The one changed file without which the case passes, and its attempts with that file reverted. */
    file?: {
        path: string;
        reverted: Counts;
    };
    /** Why no file is named, or why the cause is unknown. */
    note?: string;
}
/** A category, or the whole run. */
export interface Group {
    name: string;
    cases: number;
    bar: number | null;
    /** The baseline's rate over the same cases. */
    baseline: number | null;
    rate: number | null;
    /** A 95% interval for `rate`. */
    interval: [number, number] | null;
    /** `warn` is under the bar but within noise. */
    result: 'pass' | 'warn' | 'fail' | 'not_measured';
}
export interface Decision {
    verdict: Verdict;
    /** Failures first. Empty for a pass. */
    reasons: Reason[];
    warnings: Reason[];
    /** For each measured case that has baseline counts. */
    changes: Map<string, 'flip' | 'fixed' | 'held' | 'unresolved'>;
    attributions: Map<string, Attribution>;
    categories: Group[];
    overall: Group;
}
