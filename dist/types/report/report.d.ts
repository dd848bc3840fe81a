import type { Transcript } from '../agents/transcript.js';
import type { Approval, BaselineCounts, Versions, Weakening } from '../gate/baseline.js';
import type { Attribution, Group, Reason, Verdict } from '../gate/decision.js';
import type { Counts, ErrorSource, Outcome, Status } from '../gate/tally.js';
import type { Grade } from '../grading/grade-result.js';
export interface ToolUse {
    calls: number;
    errors: number;
    invalid_arguments: number;
    denied: number;
    duration_ms: number;
}
export interface Attempt {
    /** Counts from 1 for each case and run. */
    number: number;
    outcome: Outcome;
    /** Whose error it was. */
    error?: ErrorSource;
    /** Null for an error. */
    score: number | null;
    /** Cut when very long; the journal holds it whole. */
    answer: string;
    /** The first criterion missed. */
    criterion?: string;
    /** Why it failed or what the error was. Empty for a pass. */
    reason: string;
    tool_calls: number;
    tool_errors: number;
    /** By tool name. */
    tools?: Record<string, ToolUse>;
    /** The agent's own tokens and cost; the judge's stand apart. Null is an unknown price. */
    tokens: number;
    usd: number | null;
    duration_ms: number;
    judge?: {
        tokens: number;
        usd: number | null;
        model?: string;
        cut?: string;
    };
    model?: string;
    cli_version?: string;
    sandbox?: 'bubblewrap' | 'none';
    /** Taken from an earlier run's journal. */
    reused?: true;
}
export interface Row {
    id: string;
    category: string;
    /** Absent for a removed case. */
    agent?: string;
    source?: {
        file: string;
        line: number;
    };
    fingerprint?: string;
    /** What grades the case, such as `checks` or `checks+judge`. */
    grader?: string;
    /** The case's own checks expect tool errors. */
    expects_tool_errors?: true;
    status: Status;
    /** Whether the case is passing; null if it was not measured. */
    pass: boolean | null;
    score: number | null;
    passes: number;
    runs: number;
    errors: number;
    baseline: BaselineCounts | null;
    change: 'flip' | 'fixed' | 'held' | 'unresolved' | 'new' | 'edited' | 'removed' | null;
    cause?: Attribution['cause'];
    attribution?: Omit<Attribution, 'cause'>;
    attempts: Attempt[];
}
export interface Spend {
    tokens: number;
    /** Null when any price is unknown. */
    usd: number | null;
}
export interface Shard {
    /** Counts from 1. */
    index: number;
    of: number;
}
/** Each filter that is given must match; a list matches by any of its values. */
export interface Filters {
    case?: string[];
    category?: string[];
    tag?: string[];
    agent?: string[];
    smoke?: boolean;
}
/** What `merge` needs to choose the same cases and attempts as the shards did. */
export interface ShardOptions {
    filters?: Filters;
    runs?: number;
    onlyNew?: boolean;
}
export interface Report extends Versions {
    format: 1;
    /** Names the run's files under `.passbar`. */
    id: string;
    /** The run's label. */
    version: string;
    mode: 'run' | 'check' | 'baseline' | 'drift' | 'regrade';
    scripted: boolean;
    started: string;
    duration_ms: number;
    verdict: Verdict;
    reasons: Reason[];
    warnings: Reason[];
    /** Cases. A check with `total` 0 found nothing to run. */
    passed: number;
    total: number;
    /** By k: the chance that k attempts of a case all pass, averaged over cases. */
    pass_k: Record<string, number>;
    categories: Group[];
    overall: Group;
    /** What this run paid for: reused attempts are left out, attempts on the base harness are in. */
    cost: {
        agent: Spend;
        judge: Spend;
    };
    /** How many attempts came from earlier runs. */
    reused: number;
    /** The base commit of a check, and the changed files that selected cases. */
    base?: string;
    triggers: string[];
    /** On a check: the command that accepts its results as the new baseline. */
    accept_with?: string;
    /** Weakenings that no approval covers. */
    unapproved: Weakening[];
    /** The approvals new in this change. One that GitHub has not `confirmed` is self-declared. */
    approvals: (Approval & {
        confirmed: boolean;
    })[];
    /** Hold-outs appear as these counts and nowhere else. */
    holdouts?: Counts & {
        cases: number;
        passing: number;
        rate: number | null;
        baseline: number | null;
        /** By opaque name, for those that got all their attempts. */
        counts: Record<string, BaselineCounts>;
    };
    /** Set on one machine's part of a run. Shards of one run have the same `plan` and `options`. */
    shard?: Shard & {
        plan: string;
        options: ShardOptions;
        /** Its transcripts, as many as fit, for the merge's journal. */
        journal?: JournalEntry[];
    };
    /** The file that holds the full transcripts, relative to the project root. */
    journal: string | null;
    rows: Row[];
}
/** One line of a journal. Secrets are already redacted, and hold-outs never get here. */
export interface JournalEntry {
    case: string;
    /** `head`, `base`, or `reverted:<file>`. */
    harness: string;
    /** Equal keys mean the same harness, agent, model, case and judge. */
    key: string;
    at: string;
    scripted?: true;
    /** The prompt as sent. */
    prompt: string;
    attempt: Attempt;
    transcript?: Transcript;
    grade?: Grade;
}
