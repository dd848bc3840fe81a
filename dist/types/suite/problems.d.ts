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
