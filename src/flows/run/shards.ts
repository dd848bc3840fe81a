import { resolve } from 'node:path';
import type { Case } from '../../core/case.ts';
import { UsageError } from '../../core/errors.ts';
import type { Reason } from '../../core/reason.ts';
import type { Report, ShardOptions } from '../../core/report.ts';
import type { Suite } from '../../core/suite.ts';
import type { RunPlan } from '../../runner/run.ts';
import { readReport } from '../../store/report.ts';
import { namedFiles } from '../../suite/harness/globs.ts';
import { reachOf } from '../../suite/harness/harness.ts';
import { digest, filesDigest } from '../../system/files/digest.ts';
import type { Base } from '../../system/git/base.ts';
import { gitPaths } from '../../system/git/git.ts';

/** Deals the cases out in order of id. Hold-outs go to no shard: their attempts cannot travel in a report. */
export function deal(cases: Case[], of: number): Map<string, number> {
  const ids = cases.flatMap(({ id, holdout }) => (holdout ? [] : [id])).sort();
  return new Map(ids.map((id, position) => [id, (position % of) + 1]));
}

/** Untracked files count only where an agent names them, since each machine has logs and reports of its own. */
async function harnessDigest({ root, dir, config, judgeFiles }: Suite): Promise<string> {
  const agents = Object.values(config.agents);
  const tracked = await gitPaths(root, ['ls-files', '-z']).catch(() => []);
  const { harnessAmong } = await reachOf(root, dir);
  const files = agents.flatMap((agent) => [...harnessAmong(tracked, agent), ...namedFiles(agent)]);
  return filesDigest(root, [...new Set([...files, ...judgeFiles])]);
}

/** Equal for machines that set out to make the same run. */
export async function planOf(suite: Suite, cases: Case[], run: Pick<Report, 'mode' | 'scripted'> & ShardOptions) {
  const { agents, judge, rules } = suite.config;
  const tuned = cases.filter(({ holdout }) => !holdout).map(({ id, fingerprint }) => `${id} ${fingerprint}`);
  const harness = await harnessDigest(suite);
  return digest([agents, harness, judge ?? null, rules, tuned.sort(), run.mode, run.scripted, run.runs ?? null]);
}

export async function readShard(file: string): Promise<Report & Required<Pick<Report, 'shard'>>> {
  const { shard, ...report } = await readReport(file);
  if (shard) return { ...report, shard };
  throw new UsageError({
    file,
    message: 'This is not the report of a shard.',
    fix: 'Write it with --shard i/n --out FILE.',
  });
}

export interface Merged {
  fromShards: RunPlan['fromShards'];
  missing: Reason[];
  costs: Report['cost'][];
}

/** Replaying the shards' attempts through the gate gives the verdict that one machine would have reached. */
export async function mergeShards(files: string[], cases: Case[], plan: string): Promise<Merged> {
  const reports = new Map<number, Report>();
  let of: number | undefined;
  for (const file of files) {
    const report = await readShard(file);
    of ??= report.shard.of;
    if (report.shard.plan !== plan || report.shard.of !== of) {
      const fix = 'Run every shard and the merge on one commit, with the same files and options.';
      throw new UsageError({ file, message: 'This is a shard of another run.', fix });
    }
    if (reports.has(report.shard.index)) {
      throw new UsageError({
        file,
        message: `This repeats shard ${report.shard.index}.`,
        fix: 'Name each shard once.',
      });
    }
    reports.set(report.shard.index, report);
  }

  const owner = deal(cases, of ?? 1);
  const rows = new Map([...reports.values()].flatMap((report) => report.rows.map((row) => [row.id, row])));
  const absent = Array.from({ length: of ?? 1 }, (_, index) => index + 1).filter((index) => !reports.has(index));
  const carried = [...reports.values()].flatMap(({ shard }) => shard?.journal ?? []);
  const entries = new Map(carried.map((entry) => [`${entry.attempt.number} ${entry.case}`, entry]));
  return {
    fromShards(id, number) {
      if (absent.includes(owner.get(id) ?? 0)) return 'missing';
      const attempt = rows.get(id)?.attempts.find((made) => made.number === number);
      return attempt && { attempt, entry: entries.get(`${number} ${id}`) };
    },
    missing: absent.map((index) => ({
      code: 'missing_shard',
      subject: `${index}/${of ?? '?'}`,
      message: `${of ? `Shard ${index} of ${of} left no` : 'No shard left a'} report. Run its job again.`,
    })),
    costs: [...reports.values()].map(({ cost }) => cost),
  };
}

/** Reports downloaded into the project are no part of the change under test. */
export const withoutShards = (base: Base, root: string, files: string[] = []): Base => ({
  ...base,
  changed: base.changed.filter((file) => !files.includes(resolve(root, file))),
});
