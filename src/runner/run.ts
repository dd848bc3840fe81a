import pLimit, { type LimitFunction } from 'p-limit';
import type { Attempt, JournalEntry } from '../core/attempt.ts';
import { type Case, needsJudge } from '../core/case.ts';
import { AttemptLost, messageOf, RunStopped, UsageError } from '../core/errors.ts';
import { barOf } from '../core/policy.ts';
import type { Reason } from '../core/reason.ts';
import type { Progress, Session } from '../core/session.ts';
import type { Budget, Suite } from '../core/suite.ts';
import { Journal } from '../store/journal.ts';
import { createRunId } from '../store/state.ts';
import { makeAttempt, type Result } from './attempt.ts';
import { Meter } from './budget.ts';
import { type Graders, openGraders } from './graders.ts';
import { redactor } from './redact.ts';
import { attemptKey, type Recall } from './reuse.ts';
import { type Harness, type Measurement, Rounds, type Runner } from './rounds.ts';
import { Aborted, Stop } from './stop.ts';
import { type Subject, subjectAt } from './subject.ts';
import { countsOnly } from './summarize.ts';

export interface RunPlan {
  cases: Case[];
  budget: Budget;
  /** Attempts from earlier runs that may stand in for new ones. */
  recall?: Recall;
  /** What the shards of this run made of a case: an attempt, `missing` with its shard, or nothing yet. */
  fromShards?(id: string, number: number): { attempt: Attempt; entry?: JournalEntry } | 'missing' | undefined;
}

/** Makes a run's attempts, within its concurrency and budget, and journals them. */
export class Run implements Runner {
  readonly id = createRunId();
  readonly head: Measurement;
  readonly journal: Journal;
  readonly meter: Meter;
  /** Bad files that came to light only once an agent started. */
  usageError: UsageError | undefined;
  readonly #session: Session;
  readonly #suite: Suite;
  readonly #plan: RunPlan;
  readonly #stop = new Stop();
  readonly #graders: Graders;
  readonly #limit: LimitFunction;
  readonly #redact: <T>(value: T) => T;
  readonly #subjects: Subject[] = [];
  readonly #progress: Progress = { done: 0, total: 0, failed: 0, errors: 0, usd: 0 };
  readonly #cancel = () => this.#stop.abort('cancelled', 'The run was cancelled before it could finish. Run it again.');

  constructor(session: Session, suite: Suite, plan: RunPlan) {
    this.#session = session;
    this.#suite = suite;
    this.#plan = plan;
    this.#graders = openGraders(session, suite);
    this.#limit = pLimit(suite.config.concurrency);
    this.#redact = redactor(session.env, suite.config);
    this.journal = new Journal(suite.root, this.id);
    this.meter = new Meter(plan.budget, this.#stop);
    this.head = this.on({ name: 'head', root: suite.root, agents: suite.config.agents });
    session.signal.addEventListener('abort', this.#cancel);
    if (session.signal.aborted) this.#cancel();
  }

  get stopped(): Reason | undefined {
    return this.#stop.reason;
  }

  on(harness: Harness): Measurement {
    const subjects = new Map(
      Object.entries(harness.agents).map(([name, definition]) => [
        name,
        subjectAt(this.#session, this.#suite, { name, definition, root: harness.root }),
      ]),
    );
    this.#subjects.push(...subjects.values());
    const isHead = harness.name === 'head';
    let ready: Promise<unknown> | undefined;
    const prepare = async () => {
      if (isHead) ready ??= this.#startAll(subjects);
      await ready;
    };

    const get = async (testCase: Case, number: number) => {
      const subject = subjects.get(testCase.agent);
      const sharded = isHead ? this.#plan.fromShards?.(testCase.id, number) : undefined;
      if (!subject || sharded === 'missing') return undefined;
      if (sharded?.entry) this.journal.append(sharded.entry);
      if (sharded) return this.#count(sharded.attempt);
      return subject.limit(() =>
        this.#limit(() =>
          this.#obtain(harness, subject, testCase, number, prepare).catch((e) => this.#fail(e, isHead)),
        ),
      );
    };
    const { rules, concurrency } = this.#suite.config;
    return new Rounds({
      get,
      expect: (count) => {
        this.#progress.total += count;
      },
      urgency: ({ smoke, category }) => Number(smoke || barOf(rules.bars, category) === 1),
      // Wide enough that cases which wait on a slow agent's own limit seldom hold up the others.
      width: 8 * concurrency,
    });
  }

  /** Starts every agent and the judge together, so that a missing key or CLI shows before anything is paid for. */
  #startAll(subjects: Map<string, Subject>): Promise<unknown> {
    const { cases } = this.#plan;
    const names = new Set(cases.map(({ agent }) => agent));
    return Promise.all([
      ...[...names].map((name) => subjects.get(name)?.agent()),
      cases.some(needsJudge) && this.#graders.judge?.(),
    ]);
  }

  async #obtain(
    harness: Harness,
    subject: Subject,
    testCase: Case,
    number: number,
    prepare: () => Promise<void>,
  ): Promise<Attempt | undefined> {
    const key = attemptKey(await subject.key(), testCase);
    const earlier = this.#plan.recall?.(key, number);
    if (earlier) {
      return this.#keep(testCase, { ...earlier, harness: harness.name, attempt: { ...earlier.attempt, reused: true } });
    }
    if (this.stopped) return undefined;
    await prepare();
    const result = await this.#attempt(subject, testCase, number);
    this.meter.charge(result.attempt);
    const at = new Date().toISOString();
    const scripted = this.#session.scripted || undefined;
    return this.#keep(testCase, {
      case: testCase.id,
      harness: harness.name,
      key,
      at,
      scripted,
      ...this.#redact(result),
    });
  }

  async #attempt(subject: Subject, testCase: Case, number: number): Promise<Result> {
    const shared = { suite: this.#suite, env: this.#session.env, graders: this.#graders, stop: this.#stop };
    try {
      return await makeAttempt(shared, subject, testCase, number);
    } catch (error) {
      if (error instanceof AttemptLost) return this.#attempt(subject, testCase, number);
      throw testCase.holdout ? withoutDetails(error) : error;
    }
  }

  #keep(testCase: Case, entry: JournalEntry): Attempt {
    if (testCase.holdout) return this.#count(countsOnly(entry.attempt));
    this.journal.append(entry);
    return this.#count(entry.attempt);
  }

  #count(attempt: Attempt): Attempt {
    const progress = this.#progress;
    progress.done += 1;
    progress.failed += Number(attempt.outcome === 'fail');
    progress.errors += Number(attempt.outcome === 'error');
    this.#session.log.progress({ ...progress, usd: this.meter.usd });
    return attempt;
  }

  /** What stops the head stops the run. Another harness that cannot run only leaves a cause unknown. */
  #fail(error: unknown, isHead: boolean): undefined {
    if (error instanceof Aborted || !isHead) return;
    if (error instanceof UsageError) this.usageError ??= error;
    const message = this.#redact(messageOf(error));
    if (error instanceof RunStopped) this.#stop.abort(error.code, message);
    else this.#stop.abort('crash', `passbar could not go on: ${message}`);
  }

  async close(): Promise<void> {
    this.#session.signal.removeEventListener('abort', this.#cancel);
    this.meter.close();
    this.journal.close();
    await Promise.all([this.#graders.close(), ...this.#subjects.map((subject) => subject.close())]);
  }
}

/** An error on a hold-out may quote it. In a `RunStopped`, only the service's own words can, and those are in parentheses. */
function withoutDetails(error: unknown): Error {
  if (error instanceof Aborted) return error;
  if (error instanceof RunStopped) return new RunStopped(error.code, error.message.replace(/ \(.*\)/s, ''));
  return new Error('a hold-out could not be run, and the details are withheld');
}
