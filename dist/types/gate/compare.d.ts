import type { Reason, Verdict } from '../core/reason.js';
/** The least that a report needs for `compare`. */
export interface Comparable {
    scripted?: boolean;
    rows: {
        id: string | number;
        /** Null if the case was not measured. */
        pass: boolean | null;
        score?: number | null;
        change?: string | null;
        attempts?: {
            tool_calls: number;
            tool_errors: number;
        }[];
    }[];
}
export interface Side {
    pass: boolean | null;
    score: number | null;
    /** Means for one attempt, where the report has attempts. */
    tool_calls: number | null;
    tool_errors: number | null;
}
export interface ComparedRow {
    id: string;
    before: Side | null;
    after: Side | null;
    /** The change in score. */
    delta: number | null;
    change: 'flip' | 'fixed' | 'held' | 'new' | 'not_measured';
}
export interface Comparison {
    format: 1;
    scripted: boolean;
    verdict: Verdict;
    reasons: Reason[];
    rows: ComparedRow[];
}
/** Aligns two reports by id. It is literal: it confirms nothing, and knows nothing of noise. */
export declare function compareReports(a: Comparable, b: Comparable): Comparison;
