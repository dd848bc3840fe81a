import { UsageError } from '../../core/errors.ts';
import type { Report } from '../../core/report.ts';
import type { Session } from '../../core/session.ts';
import { addReasons } from '../../gate/decision.ts';
import type { Base } from '../../system/git/base.ts';
import { requireSameModels } from '../baseline/recorded.ts';
import { checkCalibration } from '../calibration/status.ts';
import { type MeasureOptions, measure } from '../run/measure.ts';
import { withoutShards } from '../run/shards.ts';
import { listCheckWarnings } from '../validate/warnings.ts';
import type { ConfirmApproval } from './approvals.ts';
import { judgeChange } from './judge-change.ts';
import { attachNightlyCounts, type NightlySource } from './nightly-counts.ts';
import { reviewChange } from './review.ts';
import { findUnrecordedUses, selectAffectedCases } from './selection.ts';

export interface CheckFlowOptions extends MeasureOptions, NightlySource {
  /** With no base, every case is compared with the working tree's baseline. */
  base?: Base;
  confirm?: ConfirmApproval;
  /** The `suspects` of this change's last report, where the caller has kept them. */
  suspects?: string[];
  /** Also try the rules that the change adds or edits, and warn of those that no case guards. */
  mutate?: boolean;
}

/** Runs the cases that a change affects, and fails if the results are worse than the baseline. */
export async function check(session: Session, options: CheckFlowOptions = {}): Promise<Report> {
  const { root, scripted } = session;
  const base = options.base && withoutShards(options.base, root, options.shards);
  if (options.mutate && !base) {
    throw new UsageError({ message: 'With no base, no rule is new.', fix: 'Add --base, or run `passbar mutate`.' });
  }
  const review = await reviewChange(session, base, options.confirm);
  const { suite, baseline } = review;
  const everything = { cases: suite.cases, triggers: [], warnings: [] };
  const {
    cases,
    warnings: unguarded,
    ...selection
  } = base ? await selectAffectedCases(suite, base, review.atBase) : everything;
  if (cases.length > 0) requireSameModels(scripted, baseline, suite.dir);

  const calibration = await checkCalibration(suite, scripted);
  const gateCases = await attachNightlyCounts(session, suite, review.attachBaselines(cases), { ...options, base });
  const input = { cases: gateCases, rules: { ...suite.config.rules, bars: review.bars } };

  const suiteWarnings = await listCheckWarnings(suite, baseline, cases);
  const report = await measure(
    session,
    suite,
    { ...options, mode: 'check', cases, baseline, suiteWarnings },
    async (runner, scope) => {
      const { decision: gate, ...judged } = await judgeChange(session, suite, runner, {
        scope,
        input,
        base: base && { ...base, place: review.basePlace },
        suspects: options.suspects,
      });
      const { failures, warnings, ...shown } = review.conclude(runner.head.tallies, gate.withoutBase);
      const decision = addReasons(gate, {
        failures: [...failures, ...calibration.reasons],
        warnings: [
          ...calibration.warnings,
          ...warnings,
          ...unguarded,
          ...findUnrecordedUses(session, suite, baseline, runner.head),
        ],
      });
      return { decision, gateCases, base: base?.commit, ...selection, ...judged, ...shown };
    },
  );
  if (!options.mutate || !base || options.shard) return report;
  return (await import('../mutate/new-rules.ts')).addNewRules(session, suite, base, report);
}
