import { type Baseline, indexCases, pickCounts } from '../../core/baseline.ts';
import { getBar } from '../../core/policy.ts';
import type { Reason } from '../../core/reason.ts';
import type { Report, Row } from '../../core/report.ts';
import type { Session } from '../../core/session.ts';
import type { Suite } from '../../core/suite.ts';
import { chooseBars } from '../../gate/approvals/added-bars.ts';
import { attachBaselines } from '../../gate/approvals/approvals.ts';
import { findWeakenings, suiteDeleted } from '../../gate/approvals/weakenings.ts';
import { addReasons } from '../../gate/decision.ts';
import { decideWithoutBaseline } from '../../gate/plain.ts';
import { removedRow } from '../../report/build.ts';
import { readBaseline } from '../../store/baseline.ts';
import { configPath } from '../../suite/config/config.ts';
import { deletedSuite, loadSuite } from '../../suite/load.ts';
import type { Base } from '../../system/git/base.ts';
import {
  acceptCommand,
  baselineCommand,
  findStaleReasons,
  readBaselineAt,
  requireSameModels,
} from '../baseline/recorded.ts';
import { checkCalibration } from '../calibration/status.ts';
import { type MeasureOptions, measure } from '../run/measure.ts';
import { withoutShards } from '../run/shards.ts';
import { type ConfirmApproval, reviewApprovals } from './review.ts';
import { runGate } from './run-gate.ts';
import { selectAffectedCases } from './selection.ts';

export interface CheckFlowOptions extends MeasureOptions {
  /** With no base, every case is held to the working tree's baseline. */
  base?: Base;
  confirm?: ConfirmApproval;
}

/** The gate. */
export async function check(session: Session, options: CheckFlowOptions = {}): Promise<Report> {
  const { root, evals, scripted } = session;
  const base = options.base && withoutShards(options.base, root, options.shards);
  const deleted = base?.changed.includes(configPath(evals)) ? deletedSuite(root, evals) : undefined;
  const suite = deleted ?? (await loadSuite(root, evals));
  const after = await readBaseline(root, suite.dir);
  const before = base ? await readBaselineAt(base, suite.dir) : after;
  const everything = { cases: suite.cases, triggers: [] };
  const { cases, triggers } = base ? await selectAffectedCases(suite, base, before) : everything;
  const baseline = after ?? before;
  if (cases.length > 0) requireSameModels(scripted, baseline, suite.dir);

  const command = baselineCommand(session, '--new', '--base', base?.commit.slice(0, 12) ?? 'HEAD');
  const weakened = deleted ? [suiteDeleted(before)] : findWeakenings(before, after);
  const { counted, failures, ...shown } = await reviewApprovals(
    { before, after, weakenings: weakened, command },
    options.confirm,
  );
  const stale = deleted ? [] : await findStaleReasons(session, suite, after);
  const calibration = await checkCalibration(suite, scripted);
  const gateCases = attachBaselines(cases, { base: before, head: after, approvals: counted });
  const categories = suite.cases.map(({ category }) => category);
  const inForce = chooseBars(suite.config.rules.bars, categories, base && before);
  const gated = { ...suite, config: { ...suite.config, rules: { ...suite.config.rules, bars: inForce.bars } } };
  const findings = {
    failures: [...stale, ...failures, ...calibration.reasons],
    warnings: [
      ...calibration.warnings,
      ...inForce.warnings,
      ...(baseline || deleted ? [] : [noBaseline(session, suite)]),
    ],
  };

  return measure(session, suite, { ...options, mode: 'check', cases, baseline }, async (runner, scope) => {
    const decision =
      scope.cases.length > 0
        ? await runGate({ suite: gated, runner, scope, gateCases, base })
        : decideWithoutBaseline({ cases: [], rules: suite.config.rules, tallies: new Map() });
    const markRows = (rows: Row[]) => (before ? markChanges(rows, before, suite) : rows);
    const context = { base: base?.commit, triggers, accept_with: acceptCommand(session, suite) };
    return { decision: addReasons(decision, findings), gateCases, ...context, ...shown, markRows };
  });
}

function noBaseline(session: Session, { config, cases }: Suite): Reason {
  const { bars } = config.rules;
  const barred = cases.some(({ category }) => (getBar(bars, category) ?? bars.overall) !== undefined);
  const state = barred ? 'baseline, so only the bars decide' : 'baseline and no bar, so no miss can fail this check';
  const message = `There is no ${state}. Record ${barred ? 'one' : 'a baseline'} with \`${baselineCommand(session)}\` and commit it.`;
  return { code: 'no_baseline', subject: 'baseline', message };
}

/** Marks the cases that the base's baseline does not hold as they now are. A flip stays a flip. */
function markChanges(rows: Row[], before: Baseline, suite: Suite): Row[] {
  const recorded = indexCases(before);
  const present = new Set(suite.cases.map(({ id }) => id));
  const marked = rows.map((row): Row => {
    const entry = recorded.get(row.id);
    if (row.change === 'flip' || row.change === 'unresolved' || entry?.fingerprint === row.fingerprint) return row;
    return { ...row, change: entry ? 'edited' : 'new' };
  });
  const removed = [...recorded].filter(([id]) => !present.has(id));
  return [...marked, ...removed.map(([id, entry]) => removedRow(id, entry.category, pickCounts(entry)))];
}
