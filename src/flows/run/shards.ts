import { resolve } from 'node:path';
import { listNamedFiles } from '../../agents/registry.ts';
import type { Case } from '../../core/case.ts';
import { UsageError } from '../../core/errors.ts';
import type { Reason } from '../../core/reason.ts';
import type { Report, Shard, ShardOptions } from '../../core/report.ts';
import type { Session } from '../../core/session.ts';
import { addCosts } from '../../core/spend.ts';
import type { Suite } from '../../core/suite.ts';
import type { Base } from '../../project/revision.ts';
import type { RunPlan } from '../../runner/runner.ts';
import { readJournalExcerpt } from '../../store/journal.ts';
import { readReport } from '../../store/report.ts';
import { getAttemptSettings } from '../../suite/config/config.ts';
import { listGraderHarnesses } from '../../suite/harness/graders.ts';
import { openTestedHarness } from '../../suite/harness/repository.ts';
import { digest, filesDigest } from '../../system/files/digest.ts';
import { listTrackedFiles } from '../../system/git/git.ts';

export interface Sharding {
  /** Measure only this part of the run. */
  shard?: Shard;
  /** The reports of the parts, as absolute paths. The run is finished from their attempts. */
  shards?: string[];
}

/** What this machine does of a run: all of it, one shard, or the merge of the shards. */
export interface RunScope extends Pick<RunPlan, 'importAttempt'> {
  /** The cases to measure and to report. */
  cases: Case[];
  /** Other machines measure the other cases, so only each case by itself can be judged here. */
  partial: boolean;
  /** Set for a merge. */
  shardReports?: Report[];
  /** What is known to be missing before the run starts. */
  gaps: Reason[];
  completeReport(report: Report): Promise<Report>;
}

type ShardRequest = Sharding & ShardOptions & Pick<Report, 'mode'> & { cases: Case[] };

/** The characters of transcripts that a shard's report may carry. The merge has those of all shards in memory at once. */
const roomInShard = 10_000_000;

export async function scopeRun(session: Session, suite: Suite, request: ShardRequest): Promise<RunScope> {
  const { cases, shard, shards, filters, runs, onlyNew, model, mutate } = request;
  if (shards) return mergeShards(shards, cases, await digestPlan(session, suite, request));
  if (!shard) return { cases, partial: false, gaps: [], completeReport: async (report) => report };

  const plan = await digestPlan(session, suite, request);
  const owners = assignShards(cases, shard.of);
  return {
    cases: cases.filter(({ id }) => owners.get(id) === shard.index),
    partial: true,
    gaps: [],
    async completeReport(report) {
      const { entries } = await readJournalExcerpt(session, report.journal, roomInShard);
      return {
        ...report,
        shard: { ...shard, plan, options: { filters, runs, onlyNew, model, mutate }, journal: entries },
      };
    },
  };
}

/** Shares the cases out in the order of their ids. Hold-outs go to no shard, because no report may carry their attempts. */
function assignShards(cases: Case[], shards: number): Map<string, number> {
  const ids = cases.flatMap(({ id, holdout }) => (holdout ? [] : [id])).sort();
  return new Map(ids.map((id, position) => [id, (position % shards) + 1]));
}

/** The digest is equal on machines that set out to make the same run. */
async function digestPlan({ scripted }: Session, suite: Suite, { cases, mode, runs }: ShardRequest): Promise<string> {
  const { agents, judge, user, rules } = suite.config;
  const definitions = Object.values(agents);
  // Each machine has logs and reports of its own, so an untracked file counts only if an agent names it.
  const tracked = await listTrackedFiles(suite.root).catch(() => []);
  const shared = new Set([...tracked, ...definitions.flatMap(listNamedFiles)]);
  const files = [
    ...[openTestedHarness(suite, Object.entries(agents)), ...listGraderHarnesses(suite)].map((harness) =>
      harness.digest((file) => shared.has(file)),
    ),
    filesDigest(suite.root, [...suite.judgeFiles, ...suite.userFiles]),
  ];
  const tuned = cases.filter(({ holdout }) => !holdout).map(({ id, fingerprint }) => `${id} ${fingerprint}`);
  const settings = getAttemptSettings(suite.config);
  return digest([
    agents,
    files,
    judge ?? null,
    user ?? null,
    rules,
    settings,
    tuned.sort(),
    mode,
    scripted,
    runs ?? null,
  ]);
}

type ShardReport = Report & Required<Pick<Report, 'shard'>>;

export async function readShard(file: string): Promise<ShardReport> {
  const { shard, ...report } = await readReport(file);
  if (shard) return { ...report, shard };
  throw new UsageError({
    file,
    message: 'This is not the report of a shard.',
    fix: 'Write it with --shard i/n --out FILE.',
  });
}

async function readShards(files: string[], plan: string): Promise<ShardReport[]> {
  const reports: ShardReport[] = [];
  for (const file of files) {
    const report = await readShard(file);
    const { index, of } = report.shard;
    if (report.shard.plan !== plan || reports.some(({ shard }) => shard.of !== of)) {
      const fix = 'Run every shard and the merge on one commit, with the same files and options.';
      throw new UsageError({ file, message: 'This is a shard of another run.', fix });
    }
    if (reports.some(({ shard }) => shard.index === index)) {
      throw new UsageError({ file, message: `This repeats shard ${index}.`, fix: 'Name each shard once.' });
    }
    reports.push(report);
  }
  return reports;
}

/** The gate is given the shards' attempts again, so it reaches the verdict that one machine would have reached. */
async function mergeShards(files: string[], cases: Case[], plan: string): Promise<RunScope> {
  const reports = await readShards(files, plan);
  const total = reports[0]?.shard.of;
  const owners = assignShards(cases, total ?? 1);
  const indexes = Array.from({ length: total ?? 1 }, (_, index) => index + 1);
  const absent = indexes.filter((index) => !reports.some(({ shard }) => shard.index === index));
  const rows = new Map(reports.flatMap((report) => report.rows.map((row) => [row.id, row])));
  const journal = reports.flatMap(({ shard }) => shard.journal ?? []);
  const entries = new Map(journal.map((entry) => [`${entry.harness} ${entry.attempt.number} ${entry.case}`, entry]));
  return {
    cases,
    partial: false,
    shardReports: reports,
    importAttempt(variant, id, number) {
      if (variant !== 'head' && variant !== 'base') return undefined;
      if (absent.includes(owners.get(id) ?? 0)) return 'lost';
      const made = rows.get(id)?.[variant === 'head' ? 'attempts' : 'base_attempts'];
      const attempt = made?.find((each) => each.number === number);
      return attempt && { attempt, entry: entries.get(`${variant} ${number} ${id}`) };
    },
    gaps: absent.map((index) => ({
      code: 'missing_shard',
      subject: `${index}/${total ?? '?'}`,
      message: `${total ? `Shard ${index} of ${total} left no` : 'No shard left a'} report. Run its job again.`,
    })),
    async completeReport(report) {
      const attempts = [report, ...reports].reduce((total, each) => total + (each.attempts ?? 0), 0);
      return { ...report, attempts, cost: [report, ...reports].map(({ cost }) => cost).reduce(addCosts) };
    },
  };
}

/** Reports that were downloaded into the project are no part of the change under test. */
export const withoutShards = (base: Base, root: string, files: string[] = []): Base => ({
  ...base,
  changed: base.changed.filter((file) => !files.includes(resolve(root, file))),
});
