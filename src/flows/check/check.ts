import { atPrices, attachBaselines } from '../../baseline/gate-input.ts';
import { UsageError } from '../../core/errors.ts';
import { asFailure, asWarning } from '../../core/reason.ts';
import type { Report } from '../../core/report.ts';
import type { Session } from '../../core/session.ts';
import type { Base } from '../../project/revision.ts';
import { requireSameModels } from '../baseline/recorded.ts';
import { checkCalibration } from '../calibration/status.ts';
import { type RunSettings, withRun } from '../run/open-run.ts';
import { findQuarantined, measureQuarantined } from '../run/quarantine.ts';
import { withoutShards } from '../run/shards.ts';
import { listCheckWarnings } from '../validate/warnings.ts';
import type { ConfirmApproval } from './approvals.ts';
import { openChange } from './change.ts';
import { addOffers, completeEditedCases } from './offers.ts';
import { addReachedCases } from './outside-harness.ts';
import { findOverriddenModels } from './overridden-model.ts';
import { openRecordedChange } from './recorded-change.ts';
import { offerRecordings } from './replay.ts';
import { listReported, type NightlySource, readNightlyRecord } from './reported.ts';
import { findFailingNewCases, markChanges, reviewChange } from './review.ts';
import { selectAffectedCases } from './selection.ts';
import { listBlockedBefore, tryChange } from './trial.ts';

export interface CheckFlowOptions extends RunSettings, NightlySource {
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
  const change = await openChange(session, base);
  const review = await reviewChange(session, change, options.confirm);
  const [{ suite }, { baseline }] = [change, review];
  const recorded =
    (options.reuse ?? suite.config.reuse) === false ? undefined : await openRecordedChange(session, change);
  const blockedBefore = await listBlockedBefore(suite, options.suspects);
  const affected = await selectAffectedCases(change, review.unchanged);
  const {
    cases,
    warnings: unguarded,
    ...selection
  } = recorded ? await addReachedCases(session, change, affected, recorded, blockedBefore) : affected;
  if (cases.length > 0) requireSameModels(scripted, baseline, suite.dir);

  const calibration = await checkCalibration(suite, scripted);
  const gateCases = atPrices(attachBaselines(cases, review.counts), suite.config.prices);
  const findReported = async () =>
    listReported(await readNightlyRecord(session, suite, options), suite, gateCases, review.counts.base?.recorded);
  const setAside = findQuarantined(session, cases);
  const isGuarded = ({ id }: { id: string }) => !setAside.has(id);
  const input = { cases: gateCases.filter(isGuarded), rules: suite.config.rules, findReported };
  const suiteWarnings = await listCheckWarnings(suite, baseline, cases);
  const request = { ...options, mode: 'check' as const, cases, baseline, suiteWarnings };

  const report = await withRun(session, suite, request, async (runner, scope) => {
    const guarded = { ...scope, cases: scope.cases.filter(isGuarded) };
    const setup = { runner, scope: guarded, input, recorded, triggers: selection.triggers, blockedBefore };
    if (recorded && !scope.shardReports)
      await offerRecordings(
        recorded,
        runner,
        scope.cases.filter((each) => !isGuarded(each)),
      );
    const trial = await tryChange(session, change, setup);
    const quarantined = await measureQuarantined(session, suite, scope.cases, runner.head);
    await completeEditedCases(change, review, scope.cases, runner.head);
    const failing = findFailingNewCases(review, runner.head.tallies, trial.decision);
    const warnings = [...calibration.warnings, ...unguarded];
    return {
      ...trial,
      ...selection,
      findings: [
        ...review.findings,
        ...(await findOverriddenModels(change)),
        ...failing.map(({ finding }) => finding),
        ...calibration.reasons.map(asFailure),
        ...warnings.map(asWarning),
      ],
      gateCases,
      base: base?.commit,
      approvals: review.approvals,
      unapproved: [...review.unapproved, ...failing.map(({ weakening }) => weakening)],
      quarantined,
      finish: (built) => addOffers(session, change, review, built),
      markRows: (rows) => markChanges(rows, review.atBase, suite),
    };
  });
  if (!options.mutate || !base || options.shard) return report;
  return (await import('../mutate/new-rules.ts')).addNewRules(session, suite, base, report);
}
