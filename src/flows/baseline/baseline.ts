import { userInfo } from 'node:os';
import { join } from 'node:path';
import {
  addCriterion,
  findNewApprovals,
  findUnacceptedDrops,
  findUnapproved,
  findUnrecordedDrops,
  nameDrops,
  parseAcceptance,
} from '../../baseline/approvals.ts';
import { baselinePath, readBaseline, writeBaseline } from '../../baseline/format.ts';
import { updateBaseline } from '../../baseline/record.ts';
import { findChangeWeakenings, findWaivers, findWeakenings, suiteDeleted } from '../../baseline/weakenings.ts';
import type { Approval, Baseline, Weakening } from '../../core/baseline.ts';
import { asFailure, asWarning, conclude, type Reason, reasonWithFix } from '../../core/reason.ts';
import type { Report } from '../../core/report.ts';
import { type Session, timestamp } from '../../core/session.ts';
import type { Suite } from '../../core/suite.ts';
import type { Base } from '../../project/revision.ts';
import { listAcceptFlags } from '../../report/approvals.ts';
import { listNames } from '../../report/headline.ts';
import { createRedactor } from '../../runner/redact.ts';
import { savedReportPath } from '../../store/report.ts';
import { hasFilters } from '../../suite/cases/filters.ts';
import { holdoutCategory } from '../../suite/holdouts/open.ts';
import { deletedSuite, loadSuite } from '../../suite/load.ts';
import { withFileLock } from '../../system/files/write.ts';
import { git } from '../../system/git/git.ts';
import { quoteForShell } from '../../text/shell.ts';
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
  /** These name the drops that are accepted: case ids, `all` or `none`. The default is `none`. */
  accept?: string[];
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
  /** This is the approval that the recording added, if it needed one. */
  approval?: Approval;
}

export async function recordBaseline(session: Session, options: BaselineOptions = {}): Promise<BaselineResult> {
  const { root, evals } = session;
  const before = await readBaseline(root, evals);
  const deleted = before && deletedSuite(root, evals);
  const suite = deleted ?? (await loadSuite(root, evals));
  const baseSuite = options.base && (await readBaseSuite(options.base, suite));
  const names = suite.cases.flatMap(({ id, category }) => [id, category]);
  const named = parseAcceptance(options.accept ?? [], [...new Set([...names, 'overall', holdoutCategory])]);
  const partial = options.onlyNew || hasFilters(options.filters);
  if (partial && !options.from) requireSameModels(session.scripted, before, suite.dir);

  // Only the job that merges shards is told what is accepted, so there it cannot add to the cases.
  const scope = { ...options, named: named === 'all' || options.shard || options.shards?.length ? [] : named };
  const report = options.from
    ? await readEarlierMeasurement(options.from, selectCasesToRecord(suite, before, scope))
    : await measureForBaseline(session, suite, before, deleted ? { skipHoldouts: true } : scope);
  if (report.verdict !== 'pass' || options.shard) return { report, before, weakenings: [], written: false };
  const full = !partial && report.rows.length === suite.cases.length;
  const measured = { suite, baseSuite, report, named, full, deleted: Boolean(deleted) };
  return withFileLock(join(root, baselinePath(evals)), () => storeMeasurement(session, options, measured));
}

interface Measured {
  suite: Suite;
  baseSuite: Awaited<ReturnType<typeof readBaseSuite>> | undefined;
  report: Report;
  named: ReturnType<typeof parseAcceptance>;
  full: boolean;
  deleted: boolean;
}

async function storeMeasurement(
  session: Session,
  options: BaselineOptions,
  measured: Measured,
): Promise<BaselineResult> {
  const { root, evals } = session;
  const { suite, baseSuite, report, named, full, deleted } = measured;
  const atBase = baseSuite?.baseline;
  const now = await getSuiteFacts(suite, baseSuite?.cases);
  // Measuring takes long, and another recording may have ended in that time.
  const before = await readBaseline(root, evals);
  if (!full) requireSameModels(report.scripted, before, suite.dir);

  const { after, kept, acceptance } = updateBaseline(before, now, report, { full, named, atBase });
  const compared = baseSuite ? findChangeWeakenings(baseSuite, after, now) : findWeakenings(before, after, now);
  const found = deleted ? [suiteDeleted(atBase ?? before)] : compared;
  const note = options.note?.trim();
  // With `approvers`, the branch's earlier approvals may not count, so a new one names every weakening again.
  const restate = note && listApprovers(baseSuite).length > 0;
  const accepted = findUnapproved(found, atBase && !restate ? findNewApprovals(atBase, before) : []).map((weakening) =>
    addCriterion(weakening, report.rows),
  );
  accepted.push(...findUnrecordedDrops(report.rows, named, found));
  const unaccepted = findUnacceptedDrops(accepted, acceptance, after);
  if (unaccepted.length > 0 || (accepted.length > 0 && !note)) {
    const reason = explainRefusal(session, report, options, unaccepted, nameDrops(accepted, after));
    const refused: Report = {
      ...report,
      ...conclude([asFailure(reason), ...report.warnings.map(asWarning)]),
      unapproved: accepted,
    };
    return { report: refused, before, after, weakenings: accepted, written: false };
  }

  const late = note ? findLateWaivers(after, report, accepted) : [];
  accepted.push(...late.filter((waiver) => findUnacceptedDrops([waiver], acceptance, after).length === 0));
  let approval: Approval | undefined;
  if (note && accepted.length > 0) {
    const by = options.by?.trim() || (await readLocalName(root));
    const redact = createRedactor(session.env, suite.config);
    approval = redact({ by, at: timestamp(session.clock), note, run_url: options.runUrl, accepted });
    after.approvals = [...after.approvals, approval];
  }
  await writeBaseline(root, suite.dir, after);
  const warnings = [...report.warnings, ...describeNoise(kept)];
  return { report: { ...report, warnings }, before, after, weakenings: accepted, written: true, approval };
}

function describeNoise(kept: string[]): Reason[] {
  const message = `The results of ${listNames(kept)} were lower, but within noise, so the baseline keeps the earlier counts. To store lower counts, name them in \`--accept\`.`;
  return kept.length > 0 ? [{ code: 'counts_kept', subject: 'baseline', message }] : [];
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

function explainRefusal(
  session: Session,
  report: Report,
  options: BaselineOptions,
  unaccepted: Weakening[],
  drops: string[],
): Reason {
  const flags = [
    ...(options.onlyNew ? ['--new'] : []),
    ...(options.base ? ['--base', options.base.commit.slice(0, 12)] : []),
    ...['--from', quoteForShell(options.from ?? savedReportPath(report))],
    ...listAcceptFlags(drops),
    '--note "why"',
  ];
  const subjects = [...new Set(unaccepted.map(({ subject }) => subject))];
  const why =
    subjects.length > 0
      ? `The results dropped for ${listNames(subjects)}, and that was not accepted`
      : 'This baseline would weaken the gate';
  const fix = `To accept that without measuring again, run \`${baselineCommand(session, ...flags)}\`.`;
  return reasonWithFix('weakening', 'baseline', `${why}, so nothing was recorded.`, fix);
}

const readLocalName = (root: string): Promise<string> =>
  git(root, ['config', 'user.name']).then(
    (name) => name.trim(),
    () => userInfo().username,
  );
