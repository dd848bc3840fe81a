import { asRecorded, attachBaselines } from '../../baseline/gate-input.ts';
import { type Baseline, indexCases } from '../../core/baseline.ts';
import type { Case } from '../../core/case.ts';
import { UsageError } from '../../core/errors.ts';
import type { Reason } from '../../core/reason.ts';
import { asGap, asWarning, conclude, wouldPass } from '../../core/reason.ts';
import type { Report, ShardOptions } from '../../core/report.ts';
import type { Session } from '../../core/session.ts';
import type { Suite } from '../../core/suite.ts';
import { decideWithoutBaseline } from '../../gate/plain.ts';
import { readReport } from '../../store/report.ts';
import { filterCases, hasFilters } from '../../suite/cases/filters.ts';
import { getPolicy, hasOtherGrader } from '../../suite/fingerprints.ts';
import { holdoutCategory, listHoldoutNames, openHoldouts } from '../../suite/holdouts/open.ts';
import { type RunSettings, withRun } from '../run/open-run.ts';

export interface RecordingOptions extends RunSettings, ShardOptions {
  /** This keeps the hold-outs' counts as they are, for someone who does not have their key. */
  skipHoldouts?: boolean;
  /** The cases and groups whose drops are accepted. `onlyNew` records them too. */
  named?: string[];
}

/** Selects the cases to record. With `onlyNew`, a changed judge or simulated user selects every case that uses it. */
export function selectCasesToRecord(suite: Suite, before: Baseline | undefined, options: RecordingOptions): Case[] {
  const cases = hasFilters(options.filters) ? filterCases(suite.cases, options.filters) : suite.cases;
  if (!options.onlyNew) return cases;
  const recorded = indexCases(before);
  const policy = getPolicy(suite);
  return cases.filter(
    (testCase) =>
      [testCase.id, testCase.category, 'overall'].some((name) => options.named?.includes(name)) ||
      recorded.get(testCase.id)?.fingerprint !== testCase.fingerprint ||
      hasOtherGrader(testCase, before?.policy, policy),
  );
}

async function holdoutsToRecord(
  session: Session,
  suite: Suite,
  before: Baseline | undefined,
  options: RecordingOptions,
) {
  if (options.skipHoldouts || options.shard || hasFilters(options.filters)) return undefined;
  const wanted = (name: string) =>
    !options.onlyNew || !before?.holdouts[name] || options.named?.includes(holdoutCategory);
  if (!(await listHoldoutNames(suite)).some(wanted)) return undefined;
  const opened = await openHoldouts(suite, session.env.PASSBAR_HOLDOUT_KEY);
  return { ...opened, cases: opened.cases.filter(({ id }) => wanted(id)) };
}

/** Measures what a baseline needs. The verdict is `pass` when every case got its attempts, whatever their outcomes. */
export async function measureForBaseline(
  session: Session,
  suite: Suite,
  before: Baseline | undefined,
  options: RecordingOptions,
): Promise<Report> {
  const { rules } = suite.config;
  const runs = options.runs ?? rules.baseline_runs;
  const baseline = before?.scripted === session.scripted ? before : undefined;
  const tuned = selectCasesToRecord(suite, before, options);
  const holdouts = await holdoutsToRecord(session, suite, before, options);
  const cases = [...tuned, ...(holdouts?.cases ?? [])];
  const locked = holdouts?.problem;
  // Anyone may add a hold-out, so a new one that cannot be opened waits for the key's holder.
  const findings = locked ? [(options.onlyNew ? asWarning : asGap)(locked)] : [];

  return withRun(session, suite, { ...options, mode: 'baseline', cases, runs, baseline }, async ({ head }, scope) => {
    if (wouldPass(findings)) await head.measure(scope.cases.map((testCase) => [testCase, runs]));
    const gateCases = attachBaselines(scope.cases, asRecorded(baseline));
    const decision = decideWithoutBaseline(
      { cases: gateCases, rules, tallies: head.tallies },
      { casesMayFail: true, accepted: options.named },
    );
    return { gateCases, decision, findings };
  }).finally(() => holdouts?.close());
}

/** Reads the cases to record from an earlier report. It must be complete, and the cases must not have changed since. */
export async function readEarlierMeasurement(file: string, cases: Case[]): Promise<Report> {
  const report = await readReport(file);
  const fingerprints = new Map(cases.map(({ id, fingerprint }) => [id, fingerprint]));
  const rows = report.rows.filter(({ id }) => fingerprints.has(id));
  const edited = rows.filter(({ id, fingerprint }) => fingerprints.get(id) !== fingerprint);
  const fix = 'Measure again, without --from.';
  if (report.mode === 'regrade') throw new UsageError({ file, message: 'A regrade is not a measurement.', fix });
  if (report.sides || report.mode === 'mutate' || report.model !== undefined) {
    throw new UsageError({ file, message: 'This report did not measure the agents as the config has them.', fix });
  }
  if (edited.length > 0) {
    throw new UsageError(edited.map(({ id }) => ({ file, message: `Case ${id} has changed since this report.`, fix })));
  }
  if (rows.length === 0 && report.rows.length > 0) {
    throw new UsageError({ file, message: 'This report contains none of the cases to record.', fix });
  }
  const { holdouts } = report;
  // A recording accepts a few cases that end in errors, and one that was refused for a weakening was complete too.
  const wasAccepted = report.mode === 'baseline' && report.verdict !== 'inconclusive';
  const complete =
    rows.every(({ pass, runs }) => pass !== null || (wasAccepted && runs > 0)) &&
    Object.keys(holdouts?.counts ?? {}).length === (holdouts?.cases ?? 0);
  const incomplete: Reason = {
    code: 'not_run',
    subject: file,
    message: `Some cases in ${file} were not measured. ${fix}`,
  };
  return {
    ...report,
    rows,
    ...conclude([...(complete ? [] : [asGap(incomplete)]), ...report.warnings.map(asWarning)]),
  };
}
