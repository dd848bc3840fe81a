import type { Attempt } from '../core/attempt.ts';
import type { BaselineCounts, Versions } from '../core/baseline.ts';
import { type Case, describeGraders } from '../core/case.ts';
import type { Reason } from '../core/reason.ts';
import { asGap, asWarning, conclude } from '../core/reason.ts';
import type { Report, Row } from '../core/report.ts';
import { simulatedUserName } from '../core/suite.ts';
import { getStatus, isPassing, meanRate, noAttempts, type Tally } from '../core/tally.ts';
import type { Decision, GateCase } from '../gate/decision.ts';
import { expectsToolErrors } from '../grading/checks/counts.ts';
import { passK } from '../stats/estimates.ts';

/** A case with all that a run learnt of it. */
interface Measured {
  testCase: Case;
  held: GateCase | undefined;
  tally: Tally;
  attempts: Attempt[];
  baseAttempts?: Attempt[];
}

/** What a flow adds to a report, beside its attempts and its verdict. */
export interface ReportExtras
  extends Partial<
    Pick<
      Report,
      | 'base'
      | 'triggers'
      | 'ignored'
      | 'left_out'
      | 'not_started'
      | 'quarantined'
      | 'suspects'
      | 'sides'
      | 'model'
      | 'mutants'
      | 'guard_nothing'
      | 'unapproved'
      | 'approvals'
    >
  > {
  /** Adds to the rows what the attempts cannot tell. */
  markRows?(rows: Row[]): Row[];
  /** Adds what follows from the verdict. */
  finish?(report: Report): Report;
}

interface FinishedRun extends ReportExtras, Pick<Report, 'id' | 'mode' | 'scripted' | 'cost' | 'attempts' | 'journal'> {
  label: string | undefined;
  /** Milliseconds since 1970. */
  startedAt: number;
  endedAt: number;
  decision: Decision;
  measured: Measured[];
}

export function buildReport(run: FinishedRun): Report {
  const {
    id,
    label,
    mode,
    scripted,
    startedAt,
    endedAt,
    decision,
    measured,
    cost,
    attempts,
    journal,
    markRows,
    finish = (report) => report,
    ...extras
  } = run;
  const tuned = measured.filter(({ testCase }) => !testCase.holdout);
  const rows = tuned.map((one) => rowOf(one, decision));
  const warnings = [...rows.flatMap(warnOfSilentUser), ...collectWarnings(rows)];
  // A recorded case is red if its agent stops listing calls. A new one has nothing to compare with, and must not pass blind.
  const ofNewCases = mode === 'check' ? collectWarnings(rows.filter(({ baseline }) => !baseline)) : [];
  const isBlind = ({ code, message }: Reason) =>
    code === 'unreported_calls' && ofNewCases.some((one) => one.message === message);
  const conclusion = conclude([
    ...decision.findings,
    ...warnings.map((one) => (isBlind(one) ? asGap : asWarning)(one)),
  ]);
  return finish({
    format: 1,
    id,
    version: label ?? id,
    mode,
    scripted,
    started: new Date(startedAt).toISOString(),
    duration_ms: endedAt - startedAt,
    ...conclusion,
    passed: rows.filter(({ pass }) => pass).length,
    total: rows.length,
    pass_k: passK(rows.filter(({ pass }) => pass !== null)),
    categories: decision.categories,
    overall: decision.overall,
    cost,
    attempts,
    spend: decision.spend,
    reused: rows.reduce((sum, { attempts }) => sum + attempts.filter(({ reused }) => reused).length, 0),
    ...versionsOf(tuned),
    unobserved: listUnobserved(rows),
    triggers: [],
    unapproved: [],
    approvals: [],
    ...extras,
    holdouts: holdoutCounts(
      measured.filter(({ testCase }) => testCase.holdout),
      conclusion.reasons,
    ),
    journal,
    rows: markRows?.(rows) ?? rows,
  });
}

function listUnobserved(rows: Row[]): string[] | undefined {
  const having = (test: (calls: number | undefined) => boolean) =>
    new Set(
      rows.flatMap(({ agent = [], attempts }) => (attempts.some(({ model_calls }) => test(model_calls)) ? agent : [])),
    );
  const observed = having((calls) => !!calls);
  const unobserved = [...having((calls) => calls === 0)].filter((agent) => !observed.has(agent));
  return unobserved.length > 0 ? unobserved : undefined;
}

/** One quick success is fine. But a user who never speaks in any attempt is probably broken. */
function warnOfSilentUser({ id, attempts }: Row): Reason[] {
  const passed = attempts.some(({ outcome, user }) => outcome === 'pass' && user);
  if (!passed || attempts.some(({ user }) => user?.turns)) return [];
  const message = `The simulated user of ${id} ended every conversation without sending a message. Check its \`goal\`, and the config's \`user\`.`;
  return [{ code: 'silent_user', subject: id, message }];
}

/** An agent can make up new keys in every attempt, so only this many are listed. */
const maxAttemptWarnings = 50;

function collectWarnings(rows: Row[]): Reason[] {
  // Many agents leave out an empty list. One that has listed a call in any attempt is taken to list them all.
  const withCalls = rows.filter(({ attempts }) => attempts.some(({ tool_calls }) => tool_calls > 0));
  const listing = new Set<string | undefined>(withCalls.map(({ agent }) => agent));
  const all = rows
    .flatMap(({ attempts }) => attempts)
    .flatMap(({ warnings = [] }) => warnings)
    .filter(({ code, subject }) => code !== 'unreported_calls' || !listing.has(subject));
  return [...new Map(all.map((warning) => [warning.message, warning])).values()].slice(0, maxAttemptWarnings);
}

const isMeasured = (tally: Tally) => tally.runs > 0 && !tally.short;

function rowOf({ testCase, held, tally, attempts, baseAttempts }: Measured, decision: Decision): Row {
  const { id, category, agent, source, fingerprint } = testCase;
  const { passes, runs } = tally;
  const status = getStatus(tally);
  const { cause, ...attribution } = decision.attributions.get(id) ?? {};
  return {
    id,
    shared_id: testCase.sharedId,
    category,
    agent,
    source,
    fingerprint,
    grader: describeGraders(testCase),
    expects_tool_errors: expectsToolErrors(testCase) || undefined,
    status,
    pass: isMeasured(tally) && status !== 'error' ? isPassing(tally) : null,
    score: runs > tally.errors ? attempts.reduce((sum, { score }) => sum + (score ?? 0), 0) / runs : null,
    passes,
    runs,
    errors: attempts.filter(({ outcome }) => outcome === 'error').length,
    baseline: held?.baseline ?? null,
    change: decision.changes.get(id) ?? null,
    ...(cause && { cause, attribution }),
    attempts,
    base_attempts: baseAttempts?.length ? baseAttempts : undefined,
  };
}

export const removedRow = (id: string, category: string, baseline: BaselineCounts | null): Row => ({
  id,
  category,
  status: getStatus(noAttempts),
  pass: null,
  score: null,
  passes: 0,
  runs: 0,
  errors: 0,
  baseline,
  change: 'removed',
  attempts: [],
});

function holdoutCounts(holdouts: Measured[], reasons: Reason[]): Report['holdouts'] {
  if (holdouts.length === 0) return undefined;
  const tallies = holdouts.map(({ tally }) => tally);
  const counts = holdouts
    .filter(({ tally }) => isMeasured(tally))
    .map(({ testCase, tally: { passes, runs, errors } }) => [testCase.id, { passes, runs, errors }]);
  return {
    cases: holdouts.length,
    passing: tallies.filter((tally) => isMeasured(tally) && isPassing(tally)).length,
    passes: tallies.reduce((sum, { passes }) => sum + passes, 0),
    runs: tallies.reduce((sum, { runs }) => sum + runs, 0),
    rate: reasons.some(({ code }) => code === 'holdouts_unopened') ? null : meanRate(tallies),
    baseline: meanRate(holdouts.flatMap(({ held }) => held?.baseline ?? [])),
    counts: Object.fromEntries(counts),
  };
}

/** The models and CLIs that really answered, and the rubrics that graded. */
function versionsOf(measured: Measured[]): Versions {
  const models = new Map<string, Set<string>>();
  const clis = new Map<string, Set<string>>();
  const note = (seen: typeof models, who: string, version: string | undefined) =>
    version && seen.set(who, (seen.get(who) ?? new Set()).add(version));
  for (const { testCase, attempts } of measured) {
    for (const attempt of attempts) {
      note(models, testCase.agent, attempt.model);
      note(models, 'judge', attempt.judge?.model);
      note(models, simulatedUserName, attempt.user?.model);
      note(clis, testCase.agent, attempt.cli_version);
    }
  }
  const listed = (seen: typeof models) => Object.fromEntries([...seen].map(([who, all]) => [who, [...all].sort()]));
  const rubrics = measured.flatMap(({ testCase: { rubric } }) => (rubric ? [[rubric.file, rubric.version]] : []));
  return { models: listed(models), cli_versions: listed(clis), rubric_versions: Object.fromEntries(rubrics) };
}
