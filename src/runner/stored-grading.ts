import pLimit from 'p-limit';
import { getConcurrencyLimit } from '../agents/registry.ts';
import type { Grade, Spend } from '../core/attempt.ts';
import { AttemptError, AttemptLost, RunStopped } from '../core/errors.ts';
import type { Reason } from '../core/reason.ts';
import type { Session } from '../core/session.ts';
import type { Budget, Suite } from '../core/suite.ts';
import { BudgetTracker } from './budget.ts';
import { type Graders, openGraders } from './graders.ts';
import { createRedactor } from './redact.ts';
import { Aborted, Stop } from './stop.ts';
import { type AttemptEnding, summarizeAttempt } from './summarize.ts';

/** Grades one stored item. */
export type Grading = (graders: Graders, signal: AbortSignal) => Promise<Grade>;

interface Graded {
  /** In the order of the work. Undefined for an item that was not reached. */
  endings: (AttemptEnding | undefined)[];
  stopped: Reason | undefined;
  cost: Spend;
}

const maxTries = 3;

/** Grades without calling an agent, within a run's limits: concurrency, time-outs, budget, cancellation and redaction. */
export async function gradeStored(session: Session, suite: Suite, budget: Budget, work: Grading[]): Promise<Graded> {
  const { judge, concurrency, timeout } = suite.config;
  const limit = pLimit(Math.min(concurrency, judge ? getConcurrencyLimit(judge) : Infinity));
  const redact = createRedactor(session.env, suite.config);
  const graders = openGraders(session, suite);
  const stop = new Stop(session.signal);
  const tracker = new BudgetTracker(budget, stop);

  async function gradeOnce(grading: Grading): Promise<AttemptEnding | undefined> {
    if (stop.reason) return undefined;
    try {
      return { grade: await stop.within(judge?.timeout ?? timeout, 'judge', (signal) => grading(graders, signal)) };
    } catch (error) {
      if (error instanceof AttemptLost) return gradeOnce(grading);
      if (error instanceof AttemptError) {
        return { error: error.source, message: error.message, judgeTranscript: error.transcript };
      }
      if (error instanceof RunStopped) stop.abort(error.code, redact(error.message));
      else if (!(error instanceof Aborted)) throw error;
      return undefined;
    }
  }

  async function gradeWithRetries(grading: Grading, tries = maxTries): Promise<AttemptEnding | undefined> {
    const ending = await gradeOnce(grading);
    if (!ending) return undefined;
    tracker.charge(summarizeAttempt(0, undefined, ending, 0));
    return 'error' in ending && ending.error !== 'agent' && tries > 1
      ? gradeWithRetries(grading, tries - 1)
      : redact(ending);
  }

  try {
    const endings = await limit.map(work, (grading) => gradeWithRetries(grading));
    return { endings, stopped: endings.includes(undefined) ? stop.reason : undefined, cost: tracker.cost.judge };
  } finally {
    stop.close();
    tracker.close();
    await graders.close();
  }
}
