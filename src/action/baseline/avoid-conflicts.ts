import { baselinePath, formatAsUpdate, formatBaseline } from '../../baseline/format.ts';
import type { Baseline } from '../../core/baseline.ts';
import { errorMessage } from '../../core/errors.ts';
import { memoize } from '../../core/memoize.ts';
import { timestamp } from '../../core/session.ts';
import { findBlob, findMergeBase, readBlob } from '../../github/commit-files.ts';
import { listRemoteBranches, mergeTexts } from '../../system/git/history.ts';
import { getGitOptions } from '../check/find-base.ts';
import type { Job } from '../job.ts';

/** Each branch costs up to three requests, and the workflow's token may make 1,000 in an hour. */
const mostBranches = 50;

/** The new baseline will be committed to `branch` on top of the run's commit, and later merged into `target`. */
interface Destination {
  branch?: string;
  target: string;
}

/**
 * Returns the file to commit for a new baseline. It is written in the usual way, unless that would conflict with the
 * target branch or with another branch that changes the baseline. Then it is written as an update.
 */
export async function formatWithoutConflict(job: Job, baseline: Baseline, destination: Destination) {
  const path = job.run.prefix + baselinePath(job.session.evals);
  const text = await findMergeableText(job, path, baseline, destination).catch((error) => {
    job.session.log.note(`Other branches could not be checked for conflicts. ${errorMessage(error)}`);
  });
  return { [path]: text ?? formatBaseline(baseline) };
}

async function findMergeableText(job: Job, path: string, baseline: Baseline, { branch, target }: Destination) {
  const { github, run, session } = job;
  const read = memoize((blob: string) => readBlob(github, blob));
  const blobAt = memoize((ref: string) => findBlob(github, ref, path));
  const blobAtMergeBase = async (head: string) => blobAt(await findMergeBase(github, target, head));
  const [parent, ancestor, atTarget] = [await blobAt(run.sha), await blobAtMergeBase(run.sha), await blobAt(target)];
  if (!parent || !ancestor || !atTarget) return undefined;

  // These are the texts that the target may have when this branch is merged: its own, or one with another branch merged.
  const futures = new Set([await read(atTarget)]);
  for (const other of await listOtherBranches(job, [branch, target])) {
    const blob = await blobAt(other);
    const start = blob && blob !== atTarget && (await blobAtMergeBase(other).catch(() => undefined));
    if (!start || start === blob) continue;
    const merged = await mergeTexts(await read(start), await read(atTarget), await read(blob));
    if (merged !== undefined) futures.add(merged);
  }
  async function countConflicts(text: string) {
    let conflicts = 0;
    for (const future of futures) if (!(await mergeTexts(await read(ancestor ?? ''), future, text))) conflicts++;
    return conflicts;
  }

  let best = { text: formatBaseline(baseline), conflicts: await countConflicts(formatBaseline(baseline)) };
  if (best.conflicts === 0) return best.text;
  for (const text of formatAsUpdate(await read(parent), baseline, timestamp(session.clock))) {
    const conflicts = await countConflicts(text);
    if (conflicts < best.conflicts) best = { text, conflicts };
    if (conflicts === 0) break;
  }
  return best.text;
}

/** Branches with an open pull request come first, and of those the most recently updated ones. */
async function listOtherBranches(job: Job, except: (string | undefined)[]): Promise<string[]> {
  const { api, repo } = job.github;
  const pulls = await api.rest.pulls
    .list({ ...repo, state: 'open', sort: 'updated', direction: 'desc', per_page: 100 })
    .then(
      ({ data }) => data.map(({ head }) => head.ref),
      () => [],
    );
  const all = await listRemoteBranches(job.session.root, getGitOptions(job)).catch(() => new Map());
  return [...new Set([...pulls, ...all.keys()])].filter((name) => !except.includes(name)).slice(0, mostBranches);
}
