import type { Usage } from '../agents/transcript.js';
export interface CheckResult {
    /** What was required, in the user's terms: `number: 1280`, or a rubric's question. */
    criterion: string;
    pass: boolean;
    /** What was found instead, or the judge's reasoning. */
    reason: string;
    /** A verifier's own score. */
    score?: number;
}
/** What the judge made of one answer. */
export interface Judgement {
    pass: boolean;
    score: number;
    /** The miss that fails the answer. Absent for a pass. */
    missed?: CheckResult;
    items: CheckResult[];
    usage: Usage;
    usd: number | null;
    model?: string;
    /** How a transcript too long for the judge was cut. */
    cut?: string;
}
export interface Grade {
    pass: boolean;
    /** From 0 to 1. */
    score: number;
    /** The first criterion missed, and why. Both are empty for a pass. */
    criterion: string;
    reason: string;
    checks: CheckResult[];
    judgement?: Judgement;
}
