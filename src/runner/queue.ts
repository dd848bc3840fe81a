export interface Job {
  agent: string;
  /** Starts its attempts, and returns them. */
  start(): Promise<unknown>[];
}

interface Line {
  /** The last one is next. */
  waiting: Job[];
  running: number;
}

/**
 * Holds attempts back until there is room for them, so that a case which needs more does not wait behind all the cases that
 * have not begun. Each agent has a line of its own, because a slow one must not delay the others.
 */
export class AttemptQueue {
  readonly #lines = new Map<string, Line>();

  /** The jobs go first, in their order. A job starts once its agent has fewer than `width` attempts under way. */
  add(jobs: Job[], width: number): void {
    for (const job of jobs.toReversed()) {
      const line = this.#lines.get(job.agent) ?? { waiting: [], running: 0 };
      this.#lines.set(job.agent, line);
      line.waiting.push(job);
    }
    for (const agent of new Set(jobs.map(({ agent }) => agent))) advance(this.#lines.get(agent) as Line, width);
  }
}

function advance(line: Line, width: number): void {
  const leave = () => {
    line.running -= 1;
    advance(line, width);
  };
  while (line.running < width && line.waiting.length > 0) {
    for (const attempt of line.waiting.pop()?.start() ?? []) {
      line.running += 1;
      attempt.then(leave, leave);
    }
  }
}
