export type Environment = Record<string, string | undefined>;
/** How far a run has come, in attempts. */
export interface Progress {
    done: number;
    /** Grows as confirmation asks for more. */
    total: number;
    failed: number;
    errors: number;
    usd: number | null;
}
/** Where a flow's remarks go. Their text may be a user's or a model's, so the entry makes it harmless. */
export interface Log {
    note(text: string): void;
    progress(progress: Progress): void;
}
/** What every flow is given by the CLI, the Action or the library. */
export interface Session {
    /** The project root, absolute. */
    root: string;
    /** The root as a suggested command must name it with `-C`. Unset when it is where commands are typed. */
    typedRoot?: string;
    /** The suite's folder, relative to the root. */
    evals: string;
    scripted: boolean;
    /** Flows read no other environment. The hold-out key is `PASSBAR_HOLDOUT_KEY`. */
    env: Environment;
    /** Aborted by SIGINT and SIGTERM. A flow then returns what it has, as inconclusive. */
    signal: AbortSignal;
    log: Log;
}
/** Spells the suite's folder as git does, however it was typed: `./evals/`, or an absolute path. */
export declare const sessionAt: (session: Session) => Session;
