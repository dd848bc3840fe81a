/** Something wrong in a user's file or command. */
export interface Problem {
  file?: string;
  line?: number;
  /** What is wrong, with the value. */
  message: string;
  /** What to do about it. */
  fix: string;
}

export function describeProblem({ file, line, message, fix }: Problem): string {
  const place = file ? `${file}${line ? `:${line}` : ''}: ` : '';
  return `${place}${message}\n  fix: ${fix}`;
}

/** Bad usage or files: exit code 2. */
export class UsageError extends Error {
  override readonly name = 'UsageError';
  readonly problems: Problem[];

  constructor(problems: Problem | Problem[]) {
    const all = [problems].flat();
    super(all.map(describeProblem).join('\n'));
    this.problems = all;
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
