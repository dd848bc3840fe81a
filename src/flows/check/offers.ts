// The check works out what accepting each name would record, so that accepting needs no attempt and none of its code.

import { addCriterion, findUnapproved, findUnrecordedDrops, isDrop, nameWeakenings } from '../../baseline/approvals.ts';
import { findCountWeakenings, findLateWaivers } from '../../baseline/count-weakenings.ts';
import { isLower } from '../../baseline/noise.ts';
import { createWeakening } from '../../baseline/policy-weakenings.ts';
import { updateBaseline } from '../../baseline/record.ts';
import { type Baseline, indexCases, type Weakening } from '../../core/baseline.ts';
import type { Case } from '../../core/case.ts';
import type { Offer, OutdatedCase, Report, Row } from '../../core/report.ts';
import type { Session } from '../../core/session.ts';
import { isSpoiledFlip, nameShownDrops } from '../../report/approvals.ts';
import type { Measurement } from '../../runner/measurement.ts';
import { getAcceptName } from '../../text/weakenings.ts';
import { baselineCommand, formatApprovalCommand } from '../baseline/recorded.ts';
import type { OpenChange } from './change.ts';
import type { Review } from './review.ts';

/** More edits than these are recorded with the attempts that they have, and the nightly run makes the rest. */
const mostCompleted = 3;

/** Gives each edited case as many attempts as its line in the baseline should have. */
export async function completeEditedCases({ suite }: OpenChange, review: Review, cases: Case[], head: Measurement) {
  const edited = new Set(review.unapproved.flatMap(({ kind, subject }) => (kind === 'case_edited' ? subject : [])));
  if (edited.size > mostCompleted) return;
  const round = cases.flatMap((testCase) => {
    const tally = head.tallies.get(testCase.id);
    const missing = suite.config.rules.baseline_runs - (tally?.runs ?? 0);
    return edited.has(testCase.id) && tally && !tally.short && missing > 0 ? [[testCase, missing] as const] : [];
  });
  if (round.length > 0) await head.measure(round);
}

/** These checks want one value, so an agent that now gives another has not simply broken. */
const wantsValue = /^(turn \d+: )?(expected|equals|number|contains|set|state):/;

function findOutdated({ id, cause, attempts }: Row): OutdatedCase | [] {
  const failures = attempts.map(({ failed_checks = {}, outcome }) =>
    outcome === 'fail' ? Object.values(failed_checks) : [],
  );
  const first = failures[0]?.[0];
  const isSame = failures.every((each) => each.length === 1 && each[0]?.reason === first?.reason);
  return cause === 'pr' && first && isSame && wantsValue.test(first.criterion) ? { id, ...first } : [];
}

/** Errors may come from an outage or a missing key. They are recorded only if the check has blamed them on the change. */
function listMeasured({ rows, reasons }: Report): Row[] {
  const down = reasons.flatMap(({ code, subject }) => (code === 'outage' || code === 'case_error' ? subject : []));
  return rows.filter((row) => (row.pass !== null || row.cause) && !down.includes(row.id) && !isSpoiledFlip(row));
}

/** Returns, for each name, the measured cases that accepting it records. A group records those that fell a little. */
function assignRows(report: Report, { comparison }: OpenChange, names: string[], drops: string[]) {
  const failing = report.unapproved.flatMap(({ kind, subject }) => (kind === 'new_case_fails' ? subject : []));
  const recorded = indexCases(comparison.before);
  const needsCounts = (id: string) =>
    [...drops, ...failing].includes(id) || comparison.edited.has(id) || !recorded.has(id);
  const setAside = new Set(report.quarantined?.flatMap(({ id, state }) => (state === 'expired' ? [] : id)));
  const measured = listMeasured(report);
  const fallen = measured.filter(
    (row) =>
      !names.includes(row.id) && !setAside.has(row.id) && row.baseline && isLower({ before: row.baseline, now: row }),
  );
  return new Map(
    names.map((name) => [
      name,
      [
        ...measured.filter(({ id }) => id === name && needsCounts(id)),
        ...fallen.filter(({ category }) => drops.includes(name) && [category, 'overall'].includes(name)),
      ],
    ]),
  );
}

function listOffers(report: Report, change: OpenChange, review: Review, baseline: Baseline): Offer[] {
  const { comparison } = change;
  const costly = report.spend?.over_limit ?? [];
  // Results of another kind than the baseline's cannot enter it.
  const canRecord = baseline.scripted === report.scripted;
  const drops = canRecord ? nameShownDrops({ ...report, spend: undefined }) : [];
  const recordable = new Set(canRecord ? listMeasured(report).map(({ id }) => id) : []);
  const unapproved = report.unapproved.filter(
    ({ kind, subject }) => kind !== 'new_case_fails' || recordable.has(subject),
  );
  const names = [...new Set([...drops, ...(canRecord ? costly : []), ...nameWeakenings(unapproved, baseline)])];
  const assigned = assignRows(canRecord ? report : { ...report, rows: [] }, change, names, drops);
  const record = (rows: Row[]) =>
    updateBaseline(baseline, comparison, { ...report, rows }, { full: false, named: 'all' }).after;

  const after = record([...assigned.values()].flat());
  const lines = indexCases(after);
  for (const [id, { spend }] of indexCases(record(report.rows.filter(({ id }) => costly.includes(id))))) {
    const line = lines.get(id);
    if (line && costly.includes(id)) line.spend = spend;
  }
  const found = findCountWeakenings(comparison, after);
  const fresh = findUnapproved(found, review.counts.approvals).filter(({ kind }) => kind !== 'under_bar');

  // The line under a case's earlier id goes, or it would look like that of a removed case.
  const listLines = (id: string) =>
    [id, comparison.renames.cases.get(id) ?? []].flat().map((each) => [each, lines.get(each) ?? null]);

  return names.map((name): Offer => {
    const rows = assigned.get(name) ?? [];
    const ids = rows.map(({ id }) => id);
    const isOwn = (each: Weakening) => getAcceptName(each) === name;
    // New counts replace those that were not approved.
    const standing = unapproved.filter((each) => isOwn(each) && !(isDrop(each) && ids.includes(each.subject)));
    const weakenings = [
      ...standing,
      ...fresh.filter((each) => ids.includes(each.subject) || (costly.includes(name) && isOwn(each))),
    ];
    const dropped = rows.filter(({ id }) => id === name && drops.includes(id));
    weakenings.push(...findUnrecordedDrops(dropped, [name], weakenings));
    if (weakenings.length === 0) weakenings.push(...unapproved.filter(isOwn));
    weakenings.push(...findLateWaivers(after, ids, weakenings));
    if (costly.includes(name) && !weakenings.some(({ kind }) => kind === 'higher_spend'))
      weakenings.push(createWeakening('higher_spend', name, 'what it takes on the base commit', 'over the limit'));
    const isCase = comparison.now.cases.has(name) || comparison.was?.cases.has(name);
    return {
      name,
      weakenings: weakenings.map((each) => addCriterion(each, rows)),
      cases: Object.fromEntries([...ids, ...(isCase ? [name] : [])].flatMap(listLines)),
    };
  });
}

/** Adds to a check's report all that blocks the change and can be accepted. */
export function addOffers(session: Session, change: OpenChange, review: Review, report: Report): Report {
  const { baseline, comparison } = change;
  if (!baseline || report.verdict !== 'fail') return report;
  const offers = listOffers(report, change, review, baseline).filter(({ weakenings }) => weakenings.length > 0);
  if (offers.length === 0) return report;
  const names = offers.map(({ name }) => name);
  const rows = report.rows.filter(({ id }) => names.includes(id));
  // To accept an edit also accepts its results, so a fall among them is shown first.
  const shown = new Set(report.unapproved.filter(isDrop).map(({ subject }) => subject));
  const ofEdits = offers
    .flatMap(({ name, weakenings }) => (comparison.edited.has(name) && !shown.has(name) ? weakenings : []))
    .filter(isDrop);
  return {
    ...report,
    unapproved: [...report.unapproved, ...ofEdits],
    accept: {
      names,
      outdated: rows.flatMap((row) => (comparison.edited.has(row.id) ? [] : findOutdated(row))),
      offers,
      settings: { policy: comparison.now.policy.written, holdouts: comparison.now.holdouts },
    },
    accept_with: formatApprovalCommand(
      report.unapproved.length > 0 ? review.command : baselineCommand(session, '--new'),
      names,
    ),
  };
}
