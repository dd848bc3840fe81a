import { type Baseline, indexCases, pickCounts } from '../../core/baseline.ts';
import type { Case } from '../../core/case.ts';
import { type Bars, getBar } from '../../core/policy.ts';
import type { Reason } from '../../core/reason.ts';
import type { Row } from '../../core/report.ts';
import type { Session } from '../../core/session.ts';
import type { Suite } from '../../core/suite.ts';
import type { Tally } from '../../core/tally.ts';
import { chooseBars } from '../../gate/approvals/added-bars.ts';
import { attachBaselines } from '../../gate/approvals/approvals.ts';
import { findWeakenings, suiteDeleted } from '../../gate/approvals/weakenings.ts';
import type { GateCase } from '../../gate/decision.ts';
import { type ReportExtras, removedRow } from '../../report/build.ts';
import { readBaseline } from '../../store/baseline.ts';
import { configPath } from '../../suite/config/config.ts';
import { deletedSuite, loadSuite } from '../../suite/load.ts';
import type { Base } from '../../system/git/base.ts';
import { acceptCommand, baselineCommand, findStaleReasons, readBaselineAt } from '../baseline/recorded.ts';
import { type ConfirmApproval, reviewApprovals } from './approvals.ts';

/** This is all that a check needs to know about baselines, weakenings and approvals. */
export interface Review {
  suite: Suite;
  /** This is the head's baseline, or the base's if the head has none. */
  baseline: Baseline | undefined;
  /** Selection compares the head's cases and policy with these. */
  atBase: Baseline | undefined;
  /** These are the bars that apply to this change. */
  bars: Bars;
  /** Gives each case the counts that the gate compares it with. */
  attachBaselines(cases: Case[]): GateCase[];
  /** Takes the head's final tallies, because a case that is not recorded must pass. */
  conclude(tallies: ReadonlyMap<string, Tally>): ReportExtras & { failures: Reason[]; warnings: Reason[] };
}

/** Loads the suite, and finds what a change does to the gate itself. */
export async function reviewChange(session: Session, base?: Base, confirm?: ConfirmApproval): Promise<Review> {
  const { root, evals } = session;
  const deleted = base?.changed.includes(configPath(evals)) ? deletedSuite(root, evals) : undefined;
  const suite = deleted ?? (await loadSuite(root, evals));
  const after = await readBaseline(root, suite.dir);
  const before = base ? await readBaselineAt(base, suite.dir) : after;
  const baseline = after ?? before;

  const command = baselineCommand(session, '--new', '--base', base?.commit.slice(0, 12) ?? 'HEAD');
  const weakenings = deleted ? [suiteDeleted(before)] : findWeakenings(before, after);
  const { counted, failures, ...shown } = await reviewApprovals({ before, after, weakenings, command }, confirm);
  const stale = deleted ? [] : await findStaleReasons(session, suite, after);
  const categories = suite.cases.map(({ category }) => category);
  const { bars, warnings } = chooseBars(suite.config.rules.bars, categories, base && before);
  return {
    suite,
    baseline,
    atBase: before,
    bars,
    attachBaselines: (cases) => attachBaselines(cases, { base: before, head: after, approvals: counted }),
    conclude: () => ({
      failures: [...stale, ...failures],
      warnings: [...warnings, ...(baseline || deleted ? [] : [noBaseline(session, suite)])],
      accept_with: acceptCommand(session, suite),
      markRows: (rows) => (before ? markChanges(rows, before, suite) : rows),
      ...shown,
    }),
  };
}

function noBaseline(session: Session, { config, cases }: Suite): Reason {
  const { bars } = config.rules;
  const barred = cases.some(({ category }) => (getBar(bars, category) ?? bars.overall) !== undefined);
  const state = barred
    ? 'baseline, so only the bars decide'
    : 'baseline and no bar, so no failed attempt can fail this check';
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
