import {
  type Difference,
  describeStaleness,
  findDifferences,
  findInherited,
  isUnrecorded,
  summarizeDifferences,
} from '../../baseline/differences.ts';
import { readBaseline } from '../../baseline/format.ts';
import { attachBaselines, chooseBars } from '../../baseline/gate-input.ts';
import { createWeakening } from '../../baseline/policy-weakenings.ts';
import { findChangeWeakenings, findWeakenings, suiteDeleted } from '../../baseline/weakenings.ts';
import { type Baseline, formatFraction, indexCases, pickCounts, pickMeasured } from '../../core/baseline.ts';
import type { Case } from '../../core/case.ts';
import { type Bars, getBar } from '../../core/policy.ts';
import { type Reason, reasonWithFix } from '../../core/reason.ts';
import type { Row } from '../../core/report.ts';
import type { Session } from '../../core/session.ts';
import type { Suite } from '../../core/suite.ts';
import { isPassing, type Tally } from '../../core/tally.ts';
import type { GateCase } from '../../gate/decision.ts';
import { type ReportExtras, removedRow } from '../../report/build.ts';
import { configPath } from '../../suite/config/config.ts';
import { deletedSuite, loadSuite } from '../../suite/load.ts';
import type { Base } from '../../system/git/base.ts';
import { outOf } from '../../text/figures.ts';
import { type BaseSuite, listApprovers, readBaseSuite } from '../baseline/base-suite.ts';
import { acceptCommand, baselineCommand, getSuiteFacts } from '../baseline/recorded.ts';
import { type ConfirmApproval, reviewApprovals } from './approvals.ts';

/** This is all that a check needs to know about baselines, weakenings and approvals. */
export interface Review {
  suite: Suite;
  /** This is the head's baseline, or the base's if the head has none. */
  baseline: Baseline | undefined;
  /** Selection compares the head's cases and policy with these. */
  atBase: Baseline | undefined;
  basePlace: BaseSuite['place'];
  /** These are the bars that apply to this change. */
  bars: Bars;
  /** Gives each case the counts that the gate compares it with. */
  attachBaselines(cases: Case[]): GateCase[];
  /** Takes the head's final tallies, because a case that is not recorded must pass, and the cases that the base could not run. */
  conclude(
    tallies: ReadonlyMap<string, Tally>,
    withoutBase?: ReadonlySet<string>,
  ): ReportExtras & { failures: Reason[]; warnings: Reason[] };
}

/** Loads the suite, and finds what a change does to the gate itself. */
export async function reviewChange(session: Session, base?: Base, confirm?: ConfirmApproval): Promise<Review> {
  const { root, evals } = session;
  const deleted = base?.changed.includes(configPath(evals)) ? deletedSuite(root, evals) : undefined;
  const suite = deleted ?? (await loadSuite(root, evals));
  const after = await readBaseline(root, suite.dir);
  const baseSuite = base && (await readBaseSuite(base, suite));
  const before = base ? baseSuite?.baseline : after;
  const atBase = baseSuite ? describeBase(baseSuite) : before;
  const baseline = after ?? before;
  const now = await getSuiteFacts(suite, baseSuite?.cases);

  const record = baselineCommand(session, '--new');
  const command = baselineCommand(session, '--new', '--base', base?.commit.slice(0, 12) ?? 'HEAD');
  const found = baseSuite ? findChangeWeakenings(baseSuite, after, now) : findWeakenings(before, after, now);
  const change = { before, after, weakenings: deleted ? [suiteDeleted(before)] : found, command };
  const { counted, failures, ...shown } = await reviewApprovals(change, listApprovers(baseSuite), confirm);

  const differences = deleted ? [] : findDifferences(after, now);
  const inherited = new Set(baseSuite && findInherited(differences, findDifferences(before, baseSuite.facts), now));
  const own = differences.filter((difference) => !inherited.has(difference));
  // An unrecorded case is green only if it passes. That rule is for the change that adds it or adds to its checks.
  const unproven = [...own.filter(isUnrecorded), ...inherited].filter(
    ({ subject, kind }) =>
      kind !== 'setting' && baseSuite?.facts.cases.get(subject)?.fingerprint !== now.cases.get(subject)?.fingerprint,
  );

  const recorded = indexCases(before);
  const hasNoCounts = (id: string) => {
    const line = recorded.get(id);
    if (!line) return true;
    return (
      isPassing(line) &&
      line.fingerprint !== now.cases.get(id)?.fingerprint &&
      !now.hasGainedChecks(id, line.fingerprint)
    );
  };

  const categories = suite.cases.map(({ category }) => category);
  const { bars, warnings } = chooseBars(suite.config.rules.bars, categories, base && atBase);
  return {
    suite,
    baseline,
    atBase,
    basePlace: baseSuite?.place,
    bars,
    attachBaselines: (cases) =>
      attachBaselines(
        cases,
        { base: before, head: after, approvals: counted, baseCases: baseSuite?.facts.cases },
        now.hasGainedChecks,
      ),
    conclude(tallies, withoutBase) {
      // A case that was merged with no counts has only the base to be compared with. Without the base, it must still pass.
      const unguarded = [...inherited].filter(
        ({ subject, kind }) => kind !== 'setting' && withoutBase?.has(subject) && hasNoCounts(subject),
      );
      const failing = [...new Set([...unproven, ...unguarded])].flatMap((difference) =>
        requirePassing(difference, tallies, command),
      );
      return {
        failures: [...describeStaleness(own, record), ...failures, ...failing.map(({ reason }) => reason)],
        warnings: [
          ...warnings,
          ...summarizeDifferences('stale_base', [...inherited], record),
          ...(baseline || deleted ? [] : [noBaseline(session, suite)]),
        ],
        accept_with: acceptCommand(session, suite),
        markRows: (rows) => (atBase ? markChanges(rows, atBase, suite) : rows),
        approvals: shown.approvals,
        unapproved: [...shown.unapproved, ...failing.map(({ weakening }) => weakening)],
      };
    },
  };
}

/** Returns the base's baseline as it would be if it described the base's files. An unrecorded case has no attempts. */
function describeBase({ baseline, facts }: BaseSuite): Baseline {
  const recorded = indexCases(baseline);
  const cases = [...facts.cases].map(([id, now]) => {
    const line = recorded.get(id);
    const measured = line?.fingerprint === now.fingerprint ? pickMeasured(line) : pickCounts(line ?? noCounts);
    return [id, { ...measured, ...now }];
  });
  return { ...baseline, policy: facts.policy, cases: Object.fromEntries(cases) };
}

const noCounts = { passes: 0, runs: 0, errors: 0 };

function requirePassing({ subject, description }: Difference, tallies: ReadonlyMap<string, Tally>, command: string) {
  const tally = tallies.get(subject);
  // The gate reports a case that could not be measured, and another shard reports one that did not run here.
  if (!tally || tally.short || tally.runs === 0 || isPassing(tally)) return [];
  const problem = `The ${description} and fails: it passed ${outOf(tally)}.`;
  const fix = `Make it pass, or accept it with \`${command} --note "why"\` or the baseline workflow.`;
  return {
    weakening: createWeakening('new_case_fails', subject, undefined, formatFraction(tally)),
    reason: reasonWithFix('weakening', subject, problem, fix),
  };
}

function noBaseline(session: Session, { config, cases }: Suite): Reason {
  const { bars } = config.rules;
  const barred = cases.some(({ category }) => (getBar(bars, category) ?? bars.overall) !== undefined);
  const state = barred
    ? 'baseline, so only the bars decide'
    : 'baseline and no bar, so only a case that the base commit passes can fail this check';
  const message = `There is no ${state}. Record ${barred ? 'one' : 'a baseline'} with \`${baselineCommand(session)}\` and commit it.`;
  return { code: 'no_baseline', subject: 'baseline', message };
}

/** Marks the cases that differ from the base's. A flip stays a flip. */
function markChanges(rows: Row[], before: Baseline, suite: Suite): Row[] {
  const recorded = indexCases(before);
  const present = new Set(suite.cases.map(({ id }) => id));
  const marked = rows.map((row): Row => {
    const entry = recorded.get(row.id);
    if (row.change === 'flip' || row.change === 'unresolved' || entry?.fingerprint === row.fingerprint) return row;
    return { ...row, change: entry ? 'edited' : 'new' };
  });
  const removed = [...recorded].filter(([id]) => !present.has(id));
  return [
    ...marked,
    ...removed.map(([id, entry]) => removedRow(id, entry.category, entry.runs > 0 ? pickCounts(entry) : null)),
  ];
}
