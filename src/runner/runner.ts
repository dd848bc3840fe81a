import pLimit from 'p-limit';
import { getAgentType } from '../agents/registry.ts';
import type { AgentDefinition, HelperRequest } from '../core/agent.ts';
import type { Attempt, JournalEntry } from '../core/attempt.ts';
import { type Case, needsJudge, needsUser } from '../core/case.ts';
import type { Environment } from '../core/environment.ts';
import { AttemptError, AttemptLost, errorMessage, RunStopped, UsageError } from '../core/errors.ts';
import { memoize } from '../core/memoize.ts';
import { getBar } from '../core/policy.ts';
import type { Reason } from '../core/reason.ts';
import { type Session, timestamp } from '../core/session.ts';
import { addSpend, noSpend, type RunCost, type Spend } from '../core/spend.ts';
import type { Budget, Suite } from '../core/suite.ts';
import { type Transcript, totalTokens } from '../core/transcript.ts';
import { Journal } from '../store/journal.ts';
import { createRunId } from '../store/state.ts';
import type { AgentInstance } from './agent-instance.ts';
import type { AttemptResult } from './attempt.ts';
import { makeAttempt } from './attempt.ts';
import { AttemptLog } from './attempt-log.ts';
import { BudgetTracker } from './budget.ts';
import type { Grading, HelperRole } from './helpers.ts';
import { gradeInTime, openHelpers } from './helpers.ts';
import { Measurement } from './measurement.ts';
import { createRedactor } from './redact.ts';
import { LiveTapes } from './replay/recorder.ts';
import { openRunReplay, type Replays } from './replay/run-replay.ts';
import { type AttemptCache, createAttemptKeys } from './reuse.ts';
import { Aborted, Stop } from './stop.ts';
import type { AttemptEnding } from './summarize.ts';
import { summarizeAttempt } from './summarize.ts';
import { openVersion, type Variant, type Version } from './version.ts';

/** An attempt that another machine made for this run. `lost` means that the machine left no result. */
export type ImportedAttempt = { attempt: Attempt; entry?: JournalEntry } | 'lost';

export interface RunPlan {
  cases: Case[];
  budget: Budget;
  /** What an attempt cost in the baseline. */
  expectedUsd?: number;
  /** Attempts of earlier runs that may be used in place of new ones. */
  cache?: AttemptCache;
  /** Whether the verifier and the judge also grade an attempt of this case that has failed a check. */
  gradesAll?(testCase: Case, number: number): boolean;
  /** The model that `ask` reaches as the writer. */
  writer?: AgentDefinition;
  /** Returns undefined for an attempt that has to be made here. */
  importAttempt?(variant: string, id: string, number: number): ImportedAttempt | undefined;
}

/** One run. Its measurements share the budget, the concurrency limit and the journal. */
export interface Runner {
  readonly id: string;
  readonly head: Measurement;
  readonly replays: Replays;
  /** Lets no live attempt start, because the run would cost too much. */
  refuse(why: string): void;
  /** Aborts when the run is cancelled, or its time is over. */
  readonly signal: AbortSignal;
  /**
   * Measures the same cases, graded the same way, on another version of the agents. The name, such as `base`, goes into
   * the journal. `open` is called when the first attempt has to be made. If a `required` version cannot run, the run stops.
   */
  on(name: string, open: () => Promise<Variant>, options?: { required?: boolean }): Measurement;
  /** Closes the agents of a version that gets no more attempts. */
  release(measurement: Measurement): Promise<void>;
  /**
   * Asks a helper model outside any attempt, within the run's budget. It is charged as the judge. Returns undefined if the run
   * has stopped, and rejects only with an `AttemptError`.
   */
  ask(role: HelperRole, request: HelperRequest): Promise<Transcript | undefined>;
  /** Grades something that is stored, with no agent. Returns undefined if the run has stopped. */
  grade(grading: Grading): Promise<AttemptEnding | undefined>;
  /** The part of `cost` that `ask` spent. */
  readonly consulted: Spend;
  /** Why the run ended early, if it did. */
  readonly stopped: Reason | undefined;
  readonly journal: Journal;
  /** What this run paid for. */
  readonly cost: RunCost;
  /** Set when `budget.usd` could not be kept, because a price is unknown. */
  readonly unpriced: Reason | undefined;
  /** The attempts that were made or reused here. */
  readonly attempts: number;
  /** Rejects with a `UsageError` for a bad file that showed only when an agent started. */
  close(): Promise<void>;
}

const gradingTries = 3;

export function openRunner(session: Session, suite: Suite, plan: RunPlan): Runner {
  const { rules, concurrency } = suite.config;
  const id = createRunId();
  const getAttemptKey = createAttemptKeys(suite);
  const stop = new Stop(session.signal);
  const budget = new BudgetTracker(plan.budget, stop, plan.expectedUsd);
  const log = new AttemptLog(new Journal(suite.root, id), session.log, budget);
  const helpers = openHelpers({ ...session, signal: stop.signal }, suite, stop, plan.writer);
  const shared = { suite, env: session.env, helpers, stop, gradesAll: plan.gradesAll };
  const limit = pLimit(concurrency);
  const redact = createRedactor(session.env, suite.config);
  const versions = new Map<Measurement, Version>();
  const getVersion = (measurement: Measurement) => versions.get(measurement) as Version;
  const getKey = async (agent: AgentInstance, testCase: Case) => getAttemptKey(await agent.cacheKey(), testCase);
  const redactWith = (env: Environment) => createRedactor(env, suite.config);
  const replay = openRunReplay({ session, suite, stop, limit, getKey, redactWith }, getVersion);
  let consulted = noSpend;
  /** The cases of which the head has made a new attempt. */
  const measuredNow = new Set<string>();
  let attempts = 0;
  let usageError: UsageError | undefined;

  function stopOnError(error: unknown): void {
    if (error instanceof Aborted) return;
    if (error instanceof UsageError) usageError ??= error;
    const message = redact(errorMessage(error));
    if (error instanceof RunStopped) stop.abort(error.code, message);
    else stop.abort('crash', `passbar could not go on: ${message}`);
  }

  function on(variant: string, open: () => Promise<Variant>, { required = false } = {}): Measurement {
    const version = openVersion({ ...session, signal: stop.signal }, suite, variant, open);
    const { disowned } = version;
    // The many edits of a search are never made again.
    const isRecorded = suite.config.reuse !== false && /^(head|base|reverted:)/.test(variant);

    // All agents and the judge start together, so that a missing key or CLI shows before anything is paid for.
    const startAll = memoize(async () => {
      const names = [...new Set(plan.cases.map(({ agent }) => agent))];
      await Promise.all([
        ...names.map(async (name) => (await version.getAgent(name))?.start()),
        ...names.map(async (name) => (await version.getAgent(name))?.cacheKey()),
        plan.cases.some(needsJudge) && helpers.start('judge'),
        plan.cases.some(needsUser) && helpers.start('user'),
      ]);
    });

    /** The base must meet the same model as the head, so it is reused only for as long as the head is. */
    function findCached(key: string, { id }: Case, number: number): JournalEntry | undefined {
      if (variant !== 'head') return measuredNow.has(id) ? undefined : plan.cache?.(key, number, true);
      const cached = plan.cache?.(key, number);
      if (plan.cache && !cached) measuredNow.add(id);
      return cached;
    }

    async function reuseOrMake(
      agent: AgentInstance,
      testCase: Case,
      number: number,
      inTrial: boolean,
    ): Promise<JournalEntry | undefined> {
      const key = await getKey(agent, testCase);
      // A service that runs elsewhere can change while no file does, so its earlier attempts say nothing about today.
      const isInProject = getAgentType(agent.definition).runsAtCommit?.(agent.definition) ?? true;
      const cached = isInProject ? findCached(key, testCase, number) : undefined;
      if (cached) return { ...cached, harness: variant, attempt: { ...cached.attempt, reused: true } };
      if (stop.reason || disowned.has(testCase.agent)) return undefined;
      if (required) await startAll();
      const ticket = await budget.admit();
      const tapes = isRecorded && !testCase.holdout ? new LiveTapes() : undefined;
      let result: AttemptResult | undefined;
      try {
        if (stop.reason) return undefined;
        result = await makeAttempt(shared, agent, testCase, number, { meter: ticket.meter, tapes });
      } finally {
        ticket.close(result?.attempt);
      }
      const isOwn = await version.confirm(testCase.agent);
      const [at, scripted] = [timestamp(session.clock), session.scripted || undefined];
      // Under another key, no later run reuses it.
      const storedKey = isOwn ? key : `disowned-${key}`;
      const entry = { case: testCase.id, harness: variant, key: storedKey, at, scripted, ...redact(result) };
      const gradesAll = plan.gradesAll?.(testCase, number) ?? false;
      if (tapes && isOwn) await replay.keep(version, { agent, testCase, tapes, entry, gradesAll, inTrial });
      return entry;
    }

    async function get(testCase: Case, number: number): Promise<Attempt | undefined> {
      const imported = plan.importAttempt?.(variant, testCase.id, number);
      if (imported) return imported === 'lost' ? undefined : log.add(testCase, imported.attempt, imported.entry);
      const { entry: replayed, inTrial } = await replay.take(version, testCase, number);
      attempts += Number(replayed !== undefined);
      if (replayed) return log.add(testCase, replayed.attempt, replayed);
      if (stop.reason && !(required && plan.cache)) return undefined;
      try {
        const agent = await version.getAgent(testCase.agent);
        const entry = await agent?.limit(() => limit(() => reuseOrMake(agent, testCase, number, inTrial).catch(fail)));
        attempts += Number(entry !== undefined);
        const attempt = entry && log.add(testCase, entry.attempt, entry);
        return disowned.has(testCase.agent) ? undefined : attempt;
      } catch (error) {
        return fail(error);
      }
    }

    function fail(error: unknown): undefined {
      if (required) stopOnError(error);
      else if (!(error instanceof Aborted)) measurement.failure ??= redact(errorMessage(error));
    }

    const measurement: Measurement = new Measurement({
      get,
      isStopped: () => stop.reason !== undefined,
      start: () => startAll().catch(fail),
      expect: (count, isEstimate) => log.expect(count, isEstimate),
      urgency: ({ smoke, category }) => Number(smoke || getBar(rules.bars, category) === 1),
      width: concurrency,
    });
    versions.set(measurement, version);
    return measurement;
  }

  const release = (measurement: Measurement) => getVersion(measurement).close();

  function charge({ usage, usd, model }: Transcript): void {
    const spend = { tokens: totalTokens(usage), usd, model };
    consulted = addSpend(consulted, spend);
    budget.chargeJudge(spend);
  }

  const ask: Runner['ask'] = async (role, request) => {
    try {
      const reply = stop.reason ? undefined : await helpers.ask(role, request);
      if (reply) charge(reply);
      return reply;
    } catch (error) {
      if (!(error instanceof AttemptError)) return void stopOnError(error);
      if (error.transcript) charge(error.transcript);
      throw error;
    }
  };

  async function grade(grading: Grading, tries: number): Promise<AttemptEnding | undefined> {
    if (stop.reason) return undefined;
    try {
      const ending = { grade: await gradeInTime(shared, false, grading) };
      budget.charge(summarizeAttempt(0, undefined, ending, 0));
      return redact(ending);
    } catch (error) {
      if (error instanceof AttemptLost) return grade(grading, tries);
      if (!(error instanceof AttemptError)) return void stopOnError(error);
      const ending = { error: error.source, message: error.message, judgeTranscript: error.transcript };
      budget.charge(summarizeAttempt(0, undefined, ending, 0));
      return error.source !== 'agent' && tries > 1 ? grade(grading, tries - 1) : redact(ending);
    }
  }

  const head = on('head', async () => ({ project: suite.project, agents: suite.config.agents }), { required: true });
  return {
    id,
    signal: stop.signal,
    head,
    replays: replay.replays,
    refuse: (why) => stop.drain('budget', why),
    on,
    release,
    ask,
    grade: (grading) => log.track(limit(() => grade(grading, gradingTries))),
    get consulted() {
      return consulted;
    },
    get stopped() {
      return stop.reason;
    },
    journal: log.journal,
    get cost() {
      return budget.cost;
    },
    get unpriced() {
      return budget.unpriced;
    },
    get attempts() {
      return attempts;
    },
    async close() {
      await replay.replays.finish(head);
      budget.close();
      stop.close();
      log.journal.close();
      await Promise.all([helpers.close(), ...[...versions.keys()].map(release), replay.save(id)]);
      if (usageError) throw usageError;
    },
  };
}
