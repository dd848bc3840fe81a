import { addSpend } from '../../core/attempt.ts';
import type { Baseline } from '../../core/baseline.ts';
import type { Case } from '../../core/case.ts';
import { describeProblem, messageOf } from '../../core/errors.ts';
import type { Reason } from '../../core/reason.ts';
import type { Report, Row, ShardOptions } from '../../core/report.ts';
import type { Session } from '../../core/session.ts';
import type { Suite } from '../../core/suite.ts';
import { noAttempts } from '../../core/tally.ts';
import { amend, type Decision, type GateCase } from '../../gate/decision.ts';
import { holdoutCounts, type Measured, rowOf, versionsOf } from '../../report/build.ts';
import { recentAttempts } from '../../runner/reuse.ts';
import type { Runner } from '../../runner/rounds.ts';
import { Run } from '../../runner/run.ts';
import { passK } from '../../stats/estimates.ts';
import { readJournalExcerpt } from '../../store/journal.ts';
import { saveReport } from '../../store/report.ts';
import { count, dollars, duration } from '../../text/figures.ts';
import type { Sharding } from './shard-options.ts';
import { deal, mergeShards, planOf } from './shards.ts';

export interface MeasureOptions extends Sharding {
  label?: string;
  /** Take recent attempts from the journal in place of new ones. */
  reuse?: boolean;
}

interface Measuring extends MeasureOptions, ShardOptions {
  mode: 'run' | 'check' | 'baseline' | 'drift';
  /** All the cases of the run, whichever shard this is. */
  cases: Case[];
  /** Gives the estimate. */
  baseline?: Baseline;
}

/** What a flow made of its attempts. */
export interface Findings
  extends Partial<Pick<Report, 'base' | 'triggers' | 'accept_with' | 'unapproved' | 'approvals'>> {
  decision: Decision;
  gateCases: GateCase[];
  /** Adds to the rows what attempts cannot tell. */
  markRows?(rows: Row[]): Row[];
}

/** Characters of transcripts. The merge holds every shard's at once. */
const roomInShard = 10_000_000;

/**
 * Runs `work` with a runner, and reports what it finds. On a shard, `mine` names the cases to measure.
 * The report is kept under `.passbar`.
 */
export async function measure(
  session: Session,
  suite: Suite,
  options: Measuring,
  work: (runner: Runner, mine: Set<string> | undefined) => Promise<Findings>,
): Promise<Report> {
  const { mode, shard, shards, filters, runs, onlyNew } = options;
  const started = new Date();
  const plan = shard || shards ? await planOf(suite, options.cases, { mode, scripted: session.scripted, runs }) : '';
  const merged = shards && (await mergeShards(shards, options.cases, plan));
  const owner = shard && deal(options.cases, shard.of);
  const cases = options.cases.filter(({ id }) => owner?.get(id) === shard?.index);

  for (const warning of suite.warnings) session.log.note(`warning: ${describeProblem(warning)}`);
  if (cases.length > 0 && !merged) session.log.note(estimate(suite, cases.length, options));
  const run = new Run(session, suite, {
    cases,
    budget: suite.config.budget[mode],
    recall: options.reuse ? await recentAttempts(suite.root) : undefined,
    fromShards: merged?.fromShards,
  });
  const mine = shard && new Set(cases.map(({ id }) => id));
  const { gateCases, markRows, decision: decided, ...found } = await work(run, mine).finally(() => run.close());
  if (run.usageError) throw run.usageError;

  const stopped = run.stopped && decided.verdict !== 'pass' ? [run.stopped] : [];
  const decision = amend(decided, { gaps: [...stopped, ...(merged?.missing ?? [])], warnings: runWarnings(run) });
  const held = new Map(gateCases.map((gateCase) => [gateCase.id, gateCase]));
  const measured = cases.map(
    (testCase): Measured => ({
      testCase,
      held: held.get(testCase.id),
      tally: run.head.tallies.get(testCase.id) ?? noAttempts,
      attempts: run.head.attempts(testCase.id),
    }),
  );
  const tuned = measured.filter(({ testCase }) => !testCase.holdout);
  const rows = tuned.map((one) => rowOf(one, decision));
  const costs = [run.meter, ...(merged?.costs ?? [])];
  const carried = shard && (await readJournalExcerpt(suite.root, run.journal.file, roomInShard));

  const report: Report = {
    format: 1,
    id: run.id,
    version: options.label ?? run.id,
    mode,
    scripted: session.scripted,
    started: started.toISOString(),
    duration_ms: Date.now() - started.getTime(),
    verdict: decision.verdict,
    reasons: decision.reasons,
    warnings: decision.warnings,
    passed: rows.filter(({ pass }) => pass).length,
    total: rows.length,
    pass_k: passK(rows.filter(({ pass }) => pass !== null)),
    categories: decision.categories,
    overall: decision.overall,
    cost: {
      agent: costs.map(({ agent }) => agent).reduce(addSpend),
      judge: costs.map(({ judge }) => judge).reduce(addSpend),
    },
    reused: rows.reduce((sum, { attempts }) => sum + attempts.filter(({ reused }) => reused).length, 0),
    ...versionsOf(tuned),
    triggers: [],
    unapproved: [],
    approvals: [],
    ...found,
    holdouts: holdoutCounts(measured.filter(({ testCase }) => testCase.holdout)),
    shard: shard && { ...shard, plan, options: { filters, runs, onlyNew }, journal: carried?.entries },
    journal: run.journal.file,
    rows: markRows?.(rows) ?? rows,
  };
  await saveReport(suite.root, report).catch((error) =>
    session.log.note(`The report was not kept: ${messageOf(error)}`),
  );
  return report;
}

function runWarnings({ journal }: Run): Reason[] {
  const message = `The journal could not be written, so some transcripts were not kept: ${journal.writeError}`;
  return journal.writeError ? [{ code: 'journal', subject: 'run', message }] : [];
}

function estimate({ config }: Suite, cases: number, { mode, runs = config.rules.runs, baseline }: Measuring): string {
  const attempts = cases * runs;
  const size = `${count(attempts, 'attempt')} of ${count(cases, 'case')}`;
  const { usd, minutes } = config.budget[mode];
  const limits = [usd !== undefined && dollars(usd), minutes !== undefined && `${minutes} min`].filter(Boolean);
  const budget = limits.length > 0 ? ` Budget: ${limits.join(' and ')}.` : '';
  if (!baseline) return `Starting with ${size}; there is no baseline to estimate the cost from.${budget}`;
  const each = baseline.per_attempt;
  const cost = each.usd === null ? 'at an unknown price' : dollars(each.usd * attempts);
  const time = duration(each.duration_ms * Math.ceil(attempts / config.concurrency));
  return `Starting with ${size}. Estimate: ${time}, ${cost}.${budget}`;
}
