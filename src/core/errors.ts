import type { StopCode } from './reason.ts';
import type { ErrorSource, GradingStage } from './tally.ts';
import type { Transcript } from './transcript.ts';

/** Something wrong in a user's file or command. */
export interface Problem {
  file?: string;
  line?: number;
  /** What is wrong, with the value. */
  message: string;
  /** What to do about it. */
  fix: string;
}

/** A value read from a user's file, which can say where each of its parts was written. */
export interface LocatedValue {
  file: string;
  value: unknown;
  /** How messages name the value, such as `agents.orders`. Empty for a whole case or file. */
  name: string;
  /**
   * Returns the line of a part (or of the nearest part above it that is there), and a scalar's text as it was typed.
   * `file` is set for a part that comes from another file, such as a default. `comment` follows text with no quotes.
   */
  locate(path: (string | number)[]): { file?: string; line: number; text?: string; comment?: string };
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

export const errorMessage = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** The attempt is neither a pass nor a fail. */
export class AttemptError extends Error {
  readonly source: ErrorSource;
  /** What had happened, and been paid for, by then. */
  readonly transcript: Transcript | undefined;
  /** Set for an error that arose after the agent had finished. */
  stage?: GradingStage;

  constructor(source: ErrorSource, message: string, transcript?: Transcript) {
    super(message);
    this.source = source;
    this.transcript = transcript;
  }
}

/** No further attempt can succeed, so the whole run ends. The message names the cause and the fix, and no case. */
export class RunStopped extends Error {
  readonly code: StopCode;
  readonly quote: string | undefined;
  readonly #parts: { problem: string; fix: string };

  /** `quote` is what a service or a program said. */
  constructor(code: StopCode, { problem, quote, fix }: { problem: string; quote?: string; fix: string }) {
    super(`${problem}${quote ? ` (${quote})` : ''}. ${fix}`);
    this.code = code;
    this.quote = quote;
    this.#parts = { problem, fix };
  }

  /** A service's own words could repeat a hold-out. */
  withoutQuote(): RunStopped {
    return new RunStopped(this.code, this.#parts);
  }
}

/** An earlier attempt may have crashed the process that this one used. This one is made again, and is not counted. */
export class AttemptLost extends Error {}
