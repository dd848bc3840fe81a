import { resolve } from 'node:path';
import { type Attempt, isCounted } from '../core/attempt.ts';
import { UsageError } from '../core/errors.ts';
import type { Finding, ReasonCode } from '../core/reason.ts';
import { asGap } from '../core/reason.ts';
import type { Report, Row } from '../core/report.ts';
import type { Session } from '../core/session.ts';
import { addAttempts, noAttempts, type Tally } from '../core/tally.ts';
import { decideWithoutBaseline } from '../gate/plain.ts';
import { buildReport } from '../report/build.ts';
import { type MatchedRow, regradeRows } from '../runner/regrading.ts';
import { openRunner } from '../runner/runner.ts';
import { findLatestReport, readReport } from '../store/report.ts';
import { loadSuite } from '../suite/load.ts';
import { showList } from '../text/wording.ts';
import { keepReport } from './run/open-run.ts';

/** No attempt can be replaced, so a case that has lost a graded one, or never had enough, is not measured. */
function countAttempts(attempts: Attempt[], old: Row, wanted: number): Tally {
  const counted = attempts.filter(isCounted);
  const stopped = old.status === 'not_run' || attempts.length < old.attempts.length;
  const enough = old.status === 'error' ? Math.max(old.runs, wanted) : old.runs;
  return addAttempts(noAttempts, {
    attempts: counted,
    short: stopped ? 'stopped' : counted.length < enough ? 'errors' : undefined,
  });
}

const warning = (code: ReasonCode, ids: Iterable<string>, message: string): Finding[] =>
  [...ids].length > 0
    ? [{ level: 'warning', code, subject: 'run', message: `${message}: ${showList([...ids])}.` }]
    : [];

/** Grades a report's attempts with today's cases, and decides as `run` does. No agent is called. */
export async function regrade(session: Session, file?: string): Promise<{ before: Report; after: Report }> {
  const startedAt = session.clock.now();
  const suite = await loadSuite(session.root, session.evals);
  const before = await readReport(file ? resolve(session.root, file) : findLatestReport(session.root));
  if (before.sides || before.mode === 'mutate') {
    throw new UsageError({
      file,
      message: `${before.sides ? 'A comparison' : 'A report of `mutate`'} cannot be regraded.`,
      fix: 'Name the report of a run.',
    });
  }
  const cases = new Map(suite.cases.map((testCase) => [testCase.id, testCase]));
  const stored = before.rows.filter(({ change }) => change !== 'removed');
  const matched = stored.flatMap((row): MatchedRow | [] => {
    const testCase = cases.get(row.id);
    return testCase ? { row, testCase } : [];
  });
  if (!matched.some(({ row }) => row.attempts.length > 0)) {
    const message = 'The report has no attempt of any current case.';
    throw new UsageError({ file, message, fix: 'Name a report of this suite that measured something.' });
  }

  const runner = openRunner(session, suite, { cases: [], budget: suite.config.budget.run });
  const { attemptsOf, caveats, stopped } = await regradeRows(session, suite, before, matched, runner).finally(
    runner.close,
  );
  const { rules } = suite.config;
  const measured = matched.map(({ row, testCase }) => {
    const attempts = attemptsOf(row);
    return { testCase, held: undefined, attempts, tally: countAttempts(attempts, row, rules.runs) };
  });
  const tallies = new Map(measured.map(({ testCase, tally }) => [testCase.id, tally]));
  const gone = stored.map((row) => row.id).filter((name) => !cases.has(name));
  const decision = decideWithoutBaseline({ cases: matched.map(({ testCase }) => testCase), rules, tallies });
  const findings = [
    ...(stopped ? [asGap(stopped)] : []),
    ...decision.findings,
    ...warning('case_gone', gone, 'No longer in the suite, so left out'),
    ...warning('no_journal', caveats.answerOnly, "With no journal, only the report's answers and counts were graded"),
    ...warning('kept_result', caveats.kept, 'Checks whose workspace or transcript is gone kept their stored result'),
    ...warning('other_prompt', caveats.otherPrompt, 'The stored answers were given to a prompt that has since changed'),
  ];
  const after = buildReport({
    id: runner.id,
    label: `${before.version}, regraded`,
    mode: 'regrade',
    scripted: before.scripted || session.scripted,
    startedAt,
    endedAt: session.clock.now(),
    decision: { ...decision, findings },
    measured,
    cost: runner.cost,
    journal: runner.journal.file,
    // A fingerprint would claim that the attempts were made on today's case.
    markRows: (rows) => rows.map((row) => ({ ...row, fingerprint: undefined })),
  });
  return { before, after: await keepReport(session, after) };
}
