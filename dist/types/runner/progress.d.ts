/** How far a run has come, in attempts. */
export interface Progress {
    done: number;
    /** Grows as confirmation asks for more. */
    total: number;
    failed: number;
    errors: number;
    usd: number | null;
}
