import { findCountWeakenings } from '../../baseline/count-weakenings.ts';
import { suiteDeleted } from '../../baseline/file-weakenings.ts';
import type { Baselines } from '../../baseline/gate-input.ts';
import { createWeakening } from '../../baseline/policy-weakenings.ts';
import { type Baseline, formatFraction, indexCases, pickCounts, pickMeasured } from '../../core/baseline.ts';
import { getBar } from '../../core/policy.ts';
import type { Finding } from '../../core/reason.ts';
import { asFailure, asWarning, type Reason, reasonWithFix } from '../../core/reason.ts';
import type { Report, Row } from '../../core/report.ts';
import type { Session } from '../../core/session.ts';
import type { Suite } from '../../core/suite.ts';
import { isPassing, type Tally } from '../../core/tally.ts';
import type { Decision } from '../../gate/decision.ts';
import { removedRow } from '../../report/build.ts';
import { outOf } from '../../text/figures.ts';
import { listApprovers } from '../baseline/base-suite.ts';
import type { Comparison } from '../baseline/comparison.ts';
import { baselineCommand, formatApprovalCommand } from '../baseline/recorded.ts';
import { findQuarantined } from '../run/quarantine.ts';
import { type ConfirmApproval, reviewApprovals } from './approvals.ts';
import type { OpenChange } from './change.ts';

/** What a change does to the gate itself. */
export interface Review extends Pick<Report, 'approvals' | 'unapproved'> {
  findings: Finding[];
  /** The head's baseline, or the base's if the head has none. Undefined if a live check finds a scripted one. */
  baseline: Baseline | undefined;
  /** What the base's files demand, with the base's counts. The head's cases are compared with these. */
  atBase: Baseline | undefined;
  /** The same without the cases that must run although their fingerprint is the same. */
  unchanged: Baseline | undefined;
  /** Where each case gets the counts that the gate compares it with. */
  counts: Baselines;
  /** The cases that this change adds or changes, and does not record. Each must pass. */
  unproven: string[];
  /** The cases that were merged with no counts. Each must pass if the base cannot run it. */
  uncounted: string[];
  /** The command that records an approval. */
  command: string;
}

export async function reviewChange(session: Session, open: OpenChange, confirm?: ConfirmApproval): Promise<Review> {
  const { suite, isDeleted: deleted, baseline: after, comparison, base } = open;
  const { before, was, now, edited } = comparison;
  const command = baselineCommand(session, '--new', ...(base ? ['--base', base.revision.commit.slice(0, 12)] : []));
  const weakenings = deleted
    ? [suiteDeleted(before)]
    : [...comparison.weakenings, ...findCountWeakenings(comparison, after)];
  const change = { before, after, cases: now.cases, weakenings, command };
  const { counted, failures, ...shown } = await reviewApprovals(change, listApprovers(base?.suite), confirm);

  // What a script answered says nothing about a model, so a live check then has only the base commit.
  const ifUsable = (baseline: Baseline | undefined) => (baseline?.scripted && !session.scripted ? undefined : baseline);
  const baseline = ifUsable(after ?? before);
  const [atBase, atHead] = [indexCases(ifUsable(before)), indexCases(ifUsable(after))];
  const setAside = findQuarantined(session, suite.cases);
  const unrecorded = suite.cases
    .filter(
      ({ id, fingerprint }) => (after ?? before) && !setAside.has(id) && atHead.get(id)?.fingerprint !== fingerprint,
    )
    .map(({ id }) => id);
  const isChanged = (id: string) => was?.cases.get(id)?.fingerprint !== now.cases.get(id)?.fingerprint;
  // A case that was not steady before it gained a check is held to its counts.
  const wasUnsteady = (id: string, line = atBase.get(id)) => line && line.passes < line.runs;

  // An edit can be approved before it is measured, as when the check has no key.
  const isApproved = (id: string) =>
    !shown.unapproved.some(({ kind, subject }) => kind === 'case_edited' && subject === id);

  const described = describeBase(comparison);
  return {
    ...shown,
    findings: [
      ...failures.map(asFailure),
      ...(baseline || deleted ? [] : [asWarning(noBaseline(session, suite, after))]),
    ],
    baseline,
    atBase: described,
    unchanged: described && omitChanged(described, comparison),
    counts: { base: ifUsable(before), head: ifUsable(after), approvals: counted, baseCases: was?.cases, edited },
    unproven: unrecorded.filter((id) => (edited.has(id) ? isApproved(id) : isChanged(id) && !wasUnsteady(id))),
    uncounted: unrecorded.filter((id) => !isChanged(id) && !atBase.has(id)),
    command,
  };
}

/** Finds the cases that have nothing to be compared with, and do not pass. */
export function findFailingNewCases(review: Review, tallies: ReadonlyMap<string, Tally>, { withoutBase }: Decision) {
  const failing = [...review.unproven, ...review.uncounted.filter((id) => withoutBase?.has(id))].flatMap((id) => {
    const tally = tallies.get(id);
    // The gate reports a case that could not be measured, and another shard reports one that did not run here.
    return !tally || tally.short || tally.runs === 0 || isPassing(tally) ? [] : { id, tally };
  });
  const command = formatApprovalCommand(
    review.command,
    failing.map(({ id }) => id),
  );
  const fix = `Make it pass, or accept it with \`${command}\`.`;
  return failing.map(({ id, tally }) => ({
    weakening: createWeakening('new_case_fails', id, undefined, formatFraction(tally)),
    finding: asFailure(
      reasonWithFix('weakening', id, `${id} is new or changed, and fails: it passed ${outOf(tally)}.`, fix),
    ),
  }));
}

/** Returns the base's baseline as it would be if it described the base's files. An unrecorded case has no attempts. */
function describeBase({ before, was }: Comparison): Baseline | undefined {
  if (!before || !was) return undefined;
  const recorded = indexCases(before);
  const cases = [...was.cases].map(([id, facts]) => {
    const line = recorded.get(id);
    const measured = line?.fingerprint === facts.fingerprint ? pickMeasured(line) : pickCounts(line ?? noCounts);
    return [id, { ...measured, ...facts }];
  });
  return { ...before, policy: was.policy, cases: Object.fromEntries(cases) };
}

const noCounts = { passes: 0, runs: 0, errors: 0 };

/** A case that is renamed, gets a higher bar, or enters or leaves a quarantine is run, to show that it passes. */
function omitChanged(atBase: Baseline, { now, renames }: Comparison): Baseline {
  const [before, after] = [atBase.policy.bars, now.policy.bars];
  const isRaised = (was = 0, is = 0) => is > was;
  const kept = Object.entries(atBase.cases).filter(
    ([id, { category, quarantine }]) =>
      !renames.cases.has(id) &&
      quarantine === now.cases.get(id)?.quarantine &&
      !isRaised(getBar(before, category), getBar(after, category)) &&
      !isRaised(before.overall, after.overall),
  );
  return { ...atBase, cases: Object.fromEntries(kept) };
}

function noBaseline(session: Session, { config, cases }: Suite, scripted: Baseline | undefined): Reason {
  if (scripted) {
    const message = `The baseline is scripted and this check is live, so only the base commit and the bars decide. Record a live one with \`${baselineCommand(session)}\`, or check with --scripted.`;
    return { code: 'no_baseline', subject: 'baseline', message };
  }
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
