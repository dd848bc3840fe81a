import { userInfo } from 'node:os';
import type { Approval, Baseline, Weakening } from '../../core/baseline.ts';
import type { Report } from '../../core/report.ts';
import { type Session, timestamp } from '../../core/session.ts';
import { findNewApprovals, findUnapproved } from '../../gate/approvals/approvals.ts';
import { findWaivers } from '../../gate/approvals/cases.ts';
import { findChangeWeakenings, findWeakenings, suiteDeleted } from '../../gate/approvals/weakenings.ts';
import { updateBaseline } from '../../gate/baseline/record.ts';
import { createRedactor } from '../../runner/redact.ts';
import { readBaseline, writeBaseline } from '../../store/baseline.ts';
import { savedReportPath } from '../../store/report.ts';
import { hasFilters } from '../../suite/cases/filters.ts';
import { deletedSuite, loadSuite } from '../../suite/load.ts';
import type { Base } from '../../system/git/base.ts';
import { git } from '../../system/git/git.ts';
import { listApprovers, readBaseSuite } from './base-suite.ts';
import {
  measureForBaseline,
  type RecordingOptions,
  readEarlierMeasurement,
  selectCasesToRecord,
} from './measurement.ts';
import { baselineCommand, getSuiteFacts, requireSameModels } from './recorded.ts';

export interface BaselineOptions extends RecordingOptions {
  /** This says why the weakenings are accepted. Without it, a weakening is refused. */
  note?: string;
  by?: string;
  runUrl?: string;
  /**
   * A check will compare the new baseline with this commit. By default it is compared with the file that it replaces.
   */
  base?: Base;
  /** This is the absolute path of a report to record from, so that nothing is measured. */
  from?: string;
}

export interface BaselineResult {
  /** Its verdict is `fail` for a refused weakening, and `inconclusive` for an incomplete measurement. */
  report: Report;
  before: Baseline | undefined;
  after?: Baseline;
  weakenings: Weakening[];
  written: boolean;
}

export async function recordBaseline(session: Session, options: BaselineOptions = {}): Promise<BaselineResult> {
  const { root, evals } = session;
  const before = await readBaseline(root, evals);
  const deleted = before && deletedSuite(root, evals);
  const suite = deleted ?? (await loadSuite(root, evals));
  const baseSuite = options.base && (await readBaseSuite(options.base, suite));
  const atBase = baseSuite?.baseline;
  const partial = options.onlyNew || hasFilters(options.filters);
  if (partial && !options.from) requireSameModels(session.scripted, before, suite.dir);

  const report = options.from
    ? await readEarlierMeasurement(options.from, selectCasesToRecord(suite, before, options))
    : await measureForBaseline(session, suite, before, deleted ? { skipHoldouts: true } : options);
  if (report.verdict !== 'pass' || options.shard) return { report, before, weakenings: [], written: false };
  const full = !partial && report.rows.length === suite.cases.length;
  if (!full) requireSameModels(report.scripted, before, suite.dir);

  // A baseline that was deleted and recorded anew keeps the approvals of the one it replaces.
  const now = await getSuiteFacts(suite, baseSuite?.cases);
  const after = updateBaseline(before, now, report, full);
  after.approvals = (before ?? atBase)?.approvals ?? [];
  const compared = baseSuite ? findChangeWeakenings(baseSuite, after, now) : findWeakenings(before, after, now);
  const found = deleted ? [suiteDeleted(atBase ?? before)] : compared;
  const note = options.note?.trim();
  // With `approvers`, the branch's earlier approvals may not count, so a new one names every weakening again.
  const restate = note && listApprovers(baseSuite).length > 0;
  const accepted = findUnapproved(found, atBase && !restate ? findNewApprovals(atBase, before) : []);
  if (accepted.length > 0 && !note) {
    return { report: refused(session, report, accepted, options), before, after, weakenings: accepted, written: false };
  }

  if (note) {
    accepted.push(...findLateWaivers(after, report, accepted));
    const by = options.by?.trim() || (await readLocalName(root));
    const approval: Approval = { by, at: timestamp(session.clock), note, run_url: options.runUrl, accepted };
    after.approvals = [...after.approvals, createRedactor(session.env, suite.config)(approval)];
  }
  await writeBaseline(root, suite.dir, after);
  return { report, before, after, weakenings: accepted, written: true };
}

/**
 * A case that failed an attempt before its bar rose to 100% shows no new weakening, but must be able to get a waiver.
 */
function findLateWaivers(after: Baseline, { rows }: Report, accepted: Weakening[]): Weakening[] {
  const given = [...after.approvals.flatMap((approval) => approval.accepted), ...accepted];
  const waived = new Set(given.filter(({ kind }) => kind === 'waiver').map(({ subject }) => subject));
  const measured = new Set(rows.map(({ id }) => id));
  return [...findWaivers(undefined, after)].filter(({ subject }) => measured.has(subject) && !waived.has(subject));
}

function refused(session: Session, report: Report, found: Weakening[], options: BaselineOptions): Report {
  const flags = [
    ...(options.onlyNew ? ['--new'] : []),
    ...(options.base ? ['--base', options.base.commit.slice(0, 12)] : []),
    ...['--from', options.from ?? savedReportPath(report), '--note "why"'],
  ];
  const message = `This baseline would weaken the gate, so it was not written. To accept that without measuring again, run \`${baselineCommand(session, ...flags)}\`.`;
  return {
    ...report,
    verdict: 'fail',
    reasons: [{ code: 'weakening', subject: 'baseline', message }],
    unapproved: found,
  };
}

const readLocalName = (root: string): Promise<string> =>
  git(root, ['config', 'user.name']).then(
    (name) => name.trim(),
    () => userInfo().username,
  );
