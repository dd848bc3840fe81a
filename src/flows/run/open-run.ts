import type { AgentDefinition } from '../../core/agent.ts';
import { type Attempt, listUsed } from '../../core/attempt.ts';
import type { Baseline } from '../../core/baseline.ts';
import { indexCases } from '../../core/baseline.ts';
import type { Case } from '../../core/case.ts';
import { needsJudge } from '../../core/case.ts';
import type { Problem } from '../../core/errors.ts';
import { errorMessage } from '../../core/errors.ts';
import { memoize } from '../../core/memoize.ts';
import type { Finding, Reason } from '../../core/reason.ts';
import { asGap, asWarning, wouldPass } from '../../core/reason.ts';
import type { Report, Row, ShardOptions } from '../../core/report.ts';
import type { Session } from '../../core/session.ts';
import type { Budget, Suite } from '../../core/suite.ts';
import { getSimulatedUser, simulatedUserName } from '../../core/suite.ts';
import { noAttempts } from '../../core/tally.ts';
import type { Decision, GateCase } from '../../gate/decision.ts';
import { findLoadFailures } from '../../gate/not-loaded.ts';
import type { ReportExtras } from '../../report/build.ts';
import { buildReport } from '../../report/build.ts';
import { loadAttemptCache } from '../../runner/reuse.ts';
import type { Runner, RunPlan } from '../../runner/runner.ts';
import { openRunner } from '../../runner/runner.ts';
import type { Journal } from '../../store/journal.ts';
import { saveReport } from '../../store/report.ts';
import { createRoutingDigests } from '../../suite/harness/impact.ts';
import { count, dollars, duration } from '../../text/figures.ts';
import { explainRows } from './explain-rows.ts';
import type { RunScope, Sharding } from './shards.ts';
import { scopeRun } from './shards.ts';

export interface RunSettings extends Sharding {
  label?: string;
  /** True takes recent attempts from the journal in place of new ones. False also keeps a check from replaying. */
  reuse?: boolean;
}

/** How much a run will do, in words and in attempts. */
export interface RunSize {
  text: string;
  attempts: number;
}

interface RunRequest extends RunSettings, ShardOptions {
  mode: Exclude<Report['mode'], 'regrade'>;
  /** All the cases of the run, also those that other machines measure. */
  cases: Case[];
  /** The estimate is made from it. */
  baseline?: Baseline;
  /** Default: `runs` attempts of each case. */
  size?: RunSize;
  /** Default: the warnings that were found when the suite was loaded. */
  suiteWarnings?: Problem[];
}

/** What a flow found. */
export interface RunResult extends ReportExtras {
  decision: Decision;
  /** What the flow found besides the decision's own findings. */
  findings?: Finding[];
  gateCases: GateCase[];
  /** A case's attempts on the base commit. */
  baseAttempts?(id: string): Attempt[];
  replay?: Report['replay'];
  replayed?: ReadonlyMap<string, Row['replay']>;
}

export interface OpenScope extends RunScope {
  /** Says what so many cases will cost, and refuses a run that is far over its budget. */
  announce(cases: number): void;
}

/** Gives `work` a runner and the cases to measure here, and turns its result into a report, which is also saved. */
export async function withRun(
  session: Session,
  suite: Suite,
  request: RunRequest,
  work: (runner: Runner, scope: OpenScope) => Promise<RunResult>,
): Promise<Report> {
  const { mode, label } = request;
  const startedAt = session.clock.now();
  const scope = await scopeRun(session, suite, request);
  const budget = suite.config.budget[mode === 'compare' || mode === 'mutate' ? 'run' : mode];
  const expectedUsd = request.baseline?.per_attempt.usd ?? undefined;
  const runner = openRunner(session, suite, {
    cases: scope.cases,
    budget,
    expectedUsd,
    cache: request.reuse ? await loadAttemptCache(session) : undefined,
    importAttempt: scope.importAttempt,
    gradesAll: chooseFullGrading(request, suite.config.rules.runs),
  });

  function announce(cases: number): void {
    if (cases === 0 || scope.importAttempt) return;
    const attempts = cases * (request.runs ?? suite.config.rules.runs);
    const { size = { text: `${count(attempts, 'attempt')} of ${count(cases, 'case')}`, attempts } } = request;
    session.log.note(`Starting with ${describeEstimate(suite, size, budget, request.baseline)}`);
    // The size of a search is an upper limit, and reused attempts are free.
    const refusal = request.size || request.reuse ? undefined : refuseCostlyRun(size, expectedUsd, budget);
    if (refusal) runner.refuse(refusal);
  }

  // A check first finds out which cases it need not pay for.
  if (mode !== 'check') announce(scope.cases.length);
  const {
    gateCases,
    decision,
    findings = [],
    baseAttempts,
    replayed,
    ...extras
  } = await work(runner, { ...scope, announce }).finally(runner.close);

  const expectations = new Map(gateCases.map((gateCase) => [gateCase.id, gateCase]));
  // A search learns only as it runs which cases its rules reach.
  const listed = mode === 'mutate' ? scope.cases.filter(({ id }) => expectations.has(id)) : scope.cases;
  const measured = listed.map((testCase) => ({
    testCase,
    held: expectations.get(testCase.id),
    tally: runner.head.tallies.get(testCase.id) ?? noAttempts,
    attempts: runner.head.attempts(testCase.id),
    baseAttempts: baseAttempts?.(testCase.id),
  }));
  const notLoaded = findLoadFailures(measured);
  // A harness that does not load explains its cases' errors, which would only repeat it.
  const found = [...notLoaded.findings, ...decision.findings, ...findings].filter(
    ({ code, subject }) => code !== 'case_error' || !notLoaded.explained.has(subject),
  );
  // A run that had all its attempts under way when it was stopped still passes. An unknown price fails at every size.
  const stopped = wouldPass(decision.findings) ? runner.unpriced : runner.stopped;
  const gaps = stopped && !found.some(({ code }) => code === stopped.code) ? [stopped, ...scope.gaps] : scope.gaps;
  const warnings = [
    ...journalWarnings(runner.journal),
    ...(session.scripted ? findUnscripted(suite, scope.cases) : []),
    ...describeSuiteWarnings(request.suiteWarnings ?? suite.warnings),
  ];
  const report = buildReport({
    id: runner.id,
    label,
    mode,
    scripted: session.scripted,
    startedAt,
    endedAt: session.clock.now(),
    decision: { ...decision, findings: [...gaps.map(asGap), ...found, ...warnings.map(asWarning)] },
    measured,
    cost: runner.cost,
    attempts: runner.attempts,
    journal: runner.journal.file,
    ...extras,
  });
  const getRouting = memoize((name: string) =>
    createRoutingDigests(suite.project, suite.config.agents[name] as AgentDefinition),
  );
  for (const row of report.rows) {
    const used = listUsed(row.attempts);
    Object.assign(row, { replay: replayed?.get(row.id), routing: used && row.agent && getRouting(row.agent)(used) });
  }
  return keepReport(session, await scope.completeReport(await explainRows(session, report)));
}

/** An estimate is rough, so only one that is this many times the budget keeps a run from starting. */
const mostEstimate = 1.5;

function refuseCostlyRun({ attempts }: RunSize, expectedUsd = 0, { usd = Infinity }: Budget): string | undefined {
  if (attempts * expectedUsd <= mostEstimate * usd) return undefined;
  return `The run would cost about ${dollars(attempts * expectedUsd)}, and its budget is ${dollars(usd)}, so it was not started. Raise \`budget.usd\`, or run fewer cases.`;
}

/**
 * Where a case always passed, one failed check says enough at first. In any other case, and in a trial that the base
 * may fail too, it would hide a fall in the later layers.
 */
function chooseFullGrading({ mode, baseline }: RunRequest, runs: number): RunPlan['gradesAll'] {
  if (mode !== 'check' && mode !== 'drift') return () => mode === 'baseline';
  const recorded = indexCases(baseline);
  return ({ id, holdout }, number) => {
    const line = recorded.get(id);
    return !holdout && (!line || line.passes < line.runs || (mode === 'check' && number > runs));
  };
}

/** Saves a report under `.passbar`. A report that cannot be saved is still the result. */
export async function keepReport({ root, log }: Session, report: Report): Promise<Report> {
  await saveReport(root, report).catch((error) => log.note(`The report was not kept: ${errorMessage(error)}`));
  return report;
}

/** A scripted report says that a script played the model. That is not known of a program which has no script. */
export function findUnscripted({ config }: Suite, cases: Case[]): Reason[] {
  const used = new Map(cases.map(({ agent }) => [agent, config.agents[agent]]));
  if (cases.some(needsJudge)) used.set('judge', config.judge);
  if (cases.some(({ user }) => user)) used.set(simulatedUserName, getSimulatedUser(config));
  return [...used]
    .filter(([, agent]) => agent && !agent.script)
    .map(([subject]) => ({
      code: 'not_scripted',
      subject,
      message: `No script played "${subject}", which ran as it is. If it calls a model, give it a \`script\`.`,
    }));
}

const mostSuiteWarnings = 20;

function describeSuiteWarnings(warnings: Problem[]): Reason[] {
  const shown = warnings.slice(0, mostSuiteWarnings).map(({ file, line, message, fix }) => {
    const place = file ? `${[file, line].filter(Boolean).join(':')}: ` : '';
    return { subject: file ?? 'suite', message: `${place}${message.replace(/(?<![.?])$/, '.')} Fix: ${fix}` };
  });
  const rest = { subject: 'suite', message: `The suite has ${count(warnings.length - shown.length, 'more warning')}.` };
  return (warnings.length > shown.length ? [...shown, rest] : shown).map((each) => ({
    code: 'suite_warning',
    ...each,
  }));
}

function journalWarnings({ writeError }: Journal): Reason[] {
  const message = `The journal could not be written, so some transcripts were not kept: ${writeError}`;
  return writeError ? [{ code: 'journal', subject: 'run', message }] : [];
}

export function describeEstimate(
  { config }: Suite,
  { text, attempts }: RunSize,
  { usd, minutes }: Budget,
  baseline: Baseline | undefined,
): string {
  const limits = [usd !== undefined && dollars(usd), minutes !== undefined && `${minutes} min`].filter(Boolean);
  const budget = limits.length > 0 ? ` Budget: ${limits.join(' and ')}.` : '';
  if (!baseline) return `${text}; there is no baseline to estimate the cost from.${budget}`;
  const each = baseline.per_attempt;
  const cost = each.usd === null ? 'at an unknown price' : dollars(each.usd * attempts);
  const time = duration(each.duration_ms * Math.ceil(attempts / config.concurrency));
  return `${text}. Estimate: ${time}, ${cost}.${budget}`;
}
