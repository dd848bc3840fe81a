import {
  type Difference,
  describeStaleness,
  findDifferences,
  findInherited,
  isUnrecorded,
  summarizeDifferences,
} from '../../baseline/differences.ts';
import type { Baselines } from '../../baseline/gate-input.ts';
import { chooseBars } from '../../baseline/gate-input.ts';
import { createWeakening } from '../../baseline/policy-weakenings.ts';
import { findChangeWeakenings, findWeakenings, suiteDeleted } from '../../baseline/weakenings.ts';
import { type Baseline, formatFraction, indexCases, pickCounts, pickMeasured } from '../../core/baseline.ts';
import { type Bars, getBar } from '../../core/policy.ts';
import type { Finding } from '../../core/reason.ts';
import { asFailure, asWarning, type Reason, reasonWithFix } from '../../core/reason.ts';
import type { Report, Row } from '../../core/report.ts';
import type { Session } from '../../core/session.ts';
import type { Suite } from '../../core/suite.ts';
import { isPassing, type Tally } from '../../core/tally.ts';
import type { Decision } from '../../gate/decision.ts';
import { removedRow } from '../../report/build.ts';
import { outOf } from '../../text/figures.ts';
import { type BaseSuite, listApprovers } from '../baseline/base-suite.ts';
import { baselineCommand, formatApprovalCommand } from '../baseline/recorded.ts';
import { type ConfirmApproval, reviewApprovals } from './approvals.ts';
import type { OpenChange } from './change.ts';

/** What a change does to the gate itself. */
export interface Review extends Pick<Report, 'approvals' | 'unapproved'> {
  findings: Finding[];
  /** The head's baseline, or the base's if the head has none. */
  baseline: Baseline | undefined;
  /** What the base's files demand, with the base's counts. The head's cases are compared with these. */
  atBase: Baseline | undefined;
  /** The bars that apply to this change. */
  bars: Bars;
  /** Where each case gets the counts that the gate compares it with. */
  counts: Baselines;
  /** The unrecorded cases that this change adds or adds checks to. Each must pass. */
  unproven: Difference[];
  /** The cases that were merged with no counts. Each must pass if the base cannot run it. */
  uncounted: Difference[];
  /** The command that records an approval. */
  command: string;
}

export async function reviewChange(session: Session, open: OpenChange, confirm?: ConfirmApproval): Promise<Review> {
  const { suite, isDeleted: deleted, baseline: after, facts: now, base } = open;
  const baseSuite = base?.suite;
  const before = base ? baseSuite?.baseline : after;

  const record = baselineCommand(session, '--new');
  const command = baselineCommand(session, '--new', '--base', base?.revision.commit.slice(0, 12) ?? 'HEAD');
  const found = baseSuite ? findChangeWeakenings(baseSuite, after, now) : findWeakenings(before, after, now);
  const change = { before, after, weakenings: deleted ? [suiteDeleted(before)] : found, command };
  const { counted, failures, ...shown } = await reviewApprovals(change, listApprovers(baseSuite), confirm);

  const differences = deleted ? [] : findDifferences(after, now);
  const inherited = new Set(baseSuite && findInherited(differences, findDifferences(before, baseSuite.facts), now));
  const own = differences.filter((difference) => !inherited.has(difference));
  const recorded = indexCases(before);
  // A case that was not steady before it gained a check is held to its counts.
  const wasUnsteady = (id: string, line = recorded.get(id)) =>
    line && line.passes < line.runs && now.hasGainedChecks(id, line);
  // An unrecorded case is green only if it passes. That rule is for the change that adds it or adds to its checks.
  const unproven = [...own.filter(isUnrecorded), ...inherited].filter(
    ({ subject, kind }) =>
      kind !== 'setting' &&
      !wasUnsteady(subject) &&
      baseSuite?.facts.cases.get(subject)?.fingerprint !== now.cases.get(subject)?.fingerprint,
  );

  const hasNoCounts = (id: string) => {
    const line = recorded.get(id);
    if (!line) return true;
    return isPassing(line) && line.fingerprint !== now.cases.get(id)?.fingerprint && !now.hasGainedChecks(id, line);
  };

  const categories = suite.cases.map(({ category }) => category);
  const atBase = baseSuite ? describeBase(baseSuite) : before;
  const { bars, warnings: ofBars } = chooseBars(suite.config.rules.bars, categories, base && atBase);
  const warnings = [
    ...ofBars,
    ...summarizeDifferences('stale_base', [...inherited], record),
    ...(after || before || deleted ? [] : [noBaseline(session, suite)]),
  ];
  return {
    ...shown,
    findings: [...[...describeStaleness(own, record), ...failures].map(asFailure), ...warnings.map(asWarning)],
    baseline: after ?? before,
    atBase,
    bars,
    counts: { base: before, head: after, approvals: counted, baseCases: baseSuite?.facts.cases },
    unproven,
    uncounted: [...inherited].filter(({ subject, kind }) => kind !== 'setting' && hasNoCounts(subject)),
    command,
  };
}

/** Finds the cases that have nothing to be compared with, and do not pass. */
export function findFailingNewCases(review: Review, tallies: ReadonlyMap<string, Tally>, { withoutBase }: Decision) {
  const unguarded = review.uncounted.filter(({ subject }) => withoutBase?.has(subject));
  const failing = [...new Set([...review.unproven, ...unguarded])].flatMap((each) => {
    const tally = tallies.get(each.subject);
    // The gate reports a case that could not be measured, and another shard reports one that did not run here.
    return !tally || tally.short || tally.runs === 0 || isPassing(tally) ? [] : { ...each, tally };
  });
  const command = formatApprovalCommand(
    review.command,
    failing.map(({ subject }) => subject),
  );
  const fix = `Make it pass, or accept it with \`${command}\` or the baseline workflow.`;
  return failing.map(({ subject, description, tally }) => ({
    weakening: createWeakening('new_case_fails', subject, undefined, formatFraction(tally)),
    finding: asFailure(
      reasonWithFix('weakening', subject, `The ${description} and fails: it passed ${outOf(tally)}.`, fix),
    ),
  }));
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
export function markChanges(rows: Row[], before: Baseline | undefined, suite: Suite): Row[] {
  if (!before) return rows;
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
