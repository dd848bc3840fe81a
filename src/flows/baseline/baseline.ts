import { userInfo } from 'node:os';
import { join } from 'node:path';
import {
  type Acceptance,
  addCriterion,
  findNewApprovals,
  findUnaccepted,
  findUnapproved,
  findUnrecordedDrops,
  isDrop,
  nameWeakenings,
  parseAcceptance,
} from '../../baseline/approvals.ts';
import { findCountWeakenings, findLateWaivers } from '../../baseline/count-weakenings.ts';
import { suiteDeleted } from '../../baseline/file-weakenings.ts';
import { baselinePath, readBaseline, writeBaseline } from '../../baseline/format.ts';
import { updateBaseline } from '../../baseline/record.ts';
import { type Approval, type Baseline, indexCases, type Weakening } from '../../core/baseline.ts';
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
import { getAcceptName } from '../../text/weakenings.ts';
import { findQuarantined } from '../run/quarantine.ts';
import { listApprovers, readBaseSuite } from './base-suite.ts';
import { compareSuites } from './comparison.ts';
import {
  measureForBaseline,
  type RecordingOptions,
  readEarlierMeasurement,
  selectCasesToRecord,
} from './measurement.ts';
import { baselineCommand, requireSameModels } from './recorded.ts';

export interface BaselineOptions extends RecordingOptions {
  /** This says why the weakenings are accepted. Without it, a weakening is refused. */
  note?: string;
  /** These name what is accepted, or are `all` or `none`. With `none`, the default, a note accepts only edits. */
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
  const recorded = await readBaseline(root, evals);
  const deleted = recorded && deletedSuite(root, evals);
  const suite = deleted ?? (await loadSuite(root, evals));
  const baseSuite = options.base && (await readBaseSuite(options.base, suite));
  const base = options.base && baseSuite && { revision: options.base, suite: baseSuite };
  const comparison = await compareSuites(suite, recorded, base);
  const before = comparison.align(recorded);
  const names = suite.cases.flatMap(({ id, category }) => [id, category]);
  const others = [...comparison.weakenings.map(getAcceptName), 'overall', holdoutCategory, 'agents', 'suite'];
  const named = parseAcceptance(options.accept ?? [], [...new Set([...names, ...others])]);
  const partial = options.onlyNew || hasFilters(options.filters);
  if (partial && !options.from) requireSameModels(session.scripted, before, suite.dir);

  // Only the job that merges shards is told what is accepted, so there it cannot add to the cases.
  const scope = { ...options, named: named === 'all' || options.shard || options.shards?.length ? [] : named };
  const report = options.from
    ? await readEarlierMeasurement(options.from, selectCasesToRecord(suite, before, scope))
    : await measureForBaseline(session, suite, before, deleted ? { skipHoldouts: true } : scope);
  if (report.verdict !== 'pass' || options.shard) return { report, before, weakenings: [], written: false };
  const full = !partial && report.rows.length === suite.cases.length;
  const measured = { suite, base, report, named, full, deleted: Boolean(deleted) };
  return withFileLock(join(root, baselinePath(evals)), () => storeMeasurement(session, options, measured));
}

interface Measured {
  suite: Suite;
  base: Parameters<typeof compareSuites>[2];
  report: Report;
  named: Acceptance;
  full: boolean;
  deleted: boolean;
}

async function storeMeasurement(
  session: Session,
  options: BaselineOptions,
  { suite, base, report, named, full, deleted }: Measured,
): Promise<BaselineResult> {
  const { root, evals } = session;
  // Measuring takes long, and another recording may have ended in that time.
  const latest = await readBaseline(root, evals);
  const comparison = await compareSuites(suite, latest, base);
  const before = comparison.align(latest);
  if (!full) requireSameModels(report.scripted, before, suite.dir);

  // A quarantined case keeps the counts that it will be held to again.
  const recorded = indexCases(before?.scripted === report.scripted ? before : undefined);
  const setAside = findQuarantined(session, suite.cases);
  const rows = report.rows.filter(({ id }) => !setAside.has(id) || !recorded.has(id) || comparison.edited.has(id));
  const { after, kept, acceptance } = updateBaseline(before, comparison, { ...report, rows }, { full, named });
  const atBase = base && comparison.before;
  const found = deleted
    ? [suiteDeleted(atBase ?? before)]
    : [...comparison.weakenings, ...findCountWeakenings(comparison, after)];
  const note = options.note?.trim();
  // With `approvers`, the branch's earlier approvals may not count, so a new one names every weakening again.
  const restate = note && listApprovers(base?.suite).length > 0;
  const accepted = findUnapproved(found, atBase && !restate ? findNewApprovals(atBase, before) : []).map((weakening) =>
    addCriterion(weakening, report.rows),
  );
  accepted.push(...findUnrecordedDrops(rows, named, found));
  const unaccepted = findUnaccepted(accepted, acceptance, after);
  if (unaccepted.length > 0 || (accepted.length > 0 && !note)) {
    const reason = explainRefusal(session, report, options, unaccepted, nameWeakenings(accepted, after));
    const refused: Report = {
      ...report,
      ...conclude([asFailure(reason), ...report.warnings.map(asWarning)]),
      unapproved: accepted,
    };
    return { report: refused, before, after, weakenings: accepted, written: false };
  }

  const late = note
    ? findLateWaivers(
        after,
        rows.map(({ id }) => id),
        accepted,
      )
    : [];
  accepted.push(...late.filter((waiver) => findUnaccepted([waiver], acceptance, after).length === 0));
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

function explainRefusal(
  session: Session,
  report: Report,
  options: BaselineOptions,
  unaccepted: Weakening[],
  names: string[],
): Reason {
  const flags = [
    ...(options.onlyNew ? ['--new'] : []),
    ...(options.base ? ['--base', options.base.commit.slice(0, 12)] : []),
    ...['--from', quoteForShell(options.from ?? savedReportPath(report))],
    ...listAcceptFlags(names),
    '--note "why"',
  ];
  const subjects = listNames([...new Set(unaccepted.map(getAcceptName))]);
  const what = unaccepted.every(isDrop) ? 'The results dropped' : 'The gate got weaker';
  const why =
    unaccepted.length > 0
      ? `${what} for ${subjects}, and that was not accepted`
      : 'This baseline would weaken the gate';
  const fix = `To accept that without measuring again, run \`${baselineCommand(session, ...flags)}\`.`;
  return reasonWithFix('weakening', 'baseline', `${why}, so nothing was recorded.`, fix);
}

const readLocalName = (root: string): Promise<string> =>
  git(root, ['config', 'user.name']).then(
    (name) => name.trim(),
    () => userInfo().username,
  );
