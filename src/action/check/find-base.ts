import { context } from '@actions/github';
import { identifyApproval } from '../../baseline/approvals.ts';
import { baselinePath, parseBaseline } from '../../baseline/format.ts';
import type { Approval } from '../../core/baseline.ts';
import { errorMessage, UsageError } from '../../core/errors.ts';
import { findMergeBase, readFileAt } from '../../github/commit-files.ts';
import type { PullRequest } from '../../github/pull-request.ts';
import { readPull } from '../../github/pull-request.ts';
import type { Base } from '../../project/revision.ts';
import { openBase } from '../../project/revision.ts';
import type { GitOptions } from '../../system/git/git.ts';
import { git } from '../../system/git/git.ts';
import {
  fetchRef,
  gitCredentials,
  gitSucceeds,
  isShallow,
  listRemoteBranches,
  readCommitWithParents,
} from '../../system/git/history.ts';
import type { Job } from '../job.ts';

/** This is the commit under test, and the branch that it will be merged into. */
interface Change {
  head: string;
  target: string;
  targetCommit?: string;
}

const getGitOptions = ({ inputs, session }: Job): GitOptions => ({
  env: gitCredentials(context.serverUrl, inputs.token),
  signal: session.signal,
});

const noBase = (error: unknown) =>
  new UsageError({
    message: `The base commit could not be read, so there is nothing to compare with: ${errorMessage(error)}`,
    fix: 'Run the job again. If it keeps failing, give actions/checkout `fetch-depth: 0`.',
  });

export const readCheckout = (job: Job) =>
  readCommitWithParents(job.session.root).catch((error) => {
    throw new UsageError({
      message: `There is no git checkout in ${job.session.root}: ${errorMessage(error)}`,
      fix: 'Run actions/checkout before this step, on a runner that has git.',
    });
  });

/** Finds the base of a pull request, whether the workflow checked out its merge commit or its head. */
export async function findPullRequestBase(job: Job, change: Change): Promise<Base> {
  const { sha, parents } = await readCheckout(job);
  const [first, second] = parents;
  // The event's `base.sha` can be stale; the merge commit's first parent is what was really merged into.
  if (sha !== change.head && first && second === change.head) {
    await requireInTarget(job, change, first);
    return fetchBase(job, first);
  }
  await requireCheckout(job, change.head);
  return findBranchBase(job, change);
}

/** After a pull request gets another target, GitHub can still give out its merge commit with the old one. */
async function requireInTarget(job: Job, change: Change, commit: string): Promise<void> {
  const shared = await mergeBaseOf(job, { ...change, head: commit }, commit).catch(() => change.targetCommit);
  if (shared === commit) return;
  throw new UsageError({
    message: `The checkout merges the pull request into ${commit.slice(0, 7)}, which is not known to be in \`${change.target}\`.`,
    fix: 'Push a commit to the pull request, so that GitHub merges it again.',
  });
}

/** Any other checkout would show no changes, and pass. */
async function requireCheckout(job: Job, commit: string): Promise<void> {
  const { sha } = await readCheckout(job);
  if (await gitSucceeds(job.session.root, ['merge-base', '--is-ancestor', commit, sha])) return;
  throw new UsageError({
    message: `The checkout is at ${sha.slice(0, 7)}, which does not contain the commit under test, ${commit.slice(0, 7)}.`,
    fix: 'Give actions/checkout no `ref`, or that commit. If the branch has moved since, its newer run is the one that counts.',
  });
}

/** Finds the commit where a branch left its target. */
export async function findBranchBase(job: Job, change: Change): Promise<Base> {
  const commit = await mergeBaseOf(job, change).catch((error) => {
    throw noBase(error);
  });
  return fetchBase(job, commit);
}

async function mergeBaseOf(job: Job, { head, target, targetCommit }: Change, from = 'HEAD'): Promise<string> {
  const { session, github } = job;
  const tracking = `refs/remotes/origin/${target}`;
  const inCheckout = async (ref: string) => {
    // A shallow checkout may contain an older common commit and lack the true one.
    if (await isShallow(session.root)) throw new Error('the checkout is shallow, and its history could not be fetched');
    return (await git(session.root, ['merge-base', from, ref])).trim();
  };
  const byApi = () => findMergeBase(github, target, head);
  const byFetching = async () => {
    await fetchRef(session.root, `+refs/heads/${target}:${tracking}`, { ...getGitOptions(job), history: true });
    return inCheckout(tracking);
  };
  return inCheckout(tracking)
    .catch(byApi)
    .catch(byFetching)
    .catch(() => inCheckout(targetCommit ?? `refs/heads/${target}`));
}

/** Reads a commit from the checkout, and fetches it if it is missing. */
async function fetchBase(job: Job, commit: string): Promise<Base> {
  const { root } = job.session;
  const options = getGitOptions(job);
  try {
    if (!(await gitSucceeds(root, ['cat-file', '-e', commit], options))) await fetchRef(root, commit, options);
    return await openBase(root, commit, options);
  } catch (error) {
    throw noBase(error);
  }
}

/** The event names no pull request. But an entry's branch is named after its target, its number and the commit ahead. */
export function parseEntry(branch: string) {
  const [, target, number, ahead] = /gh-readonly-queue\/(.+)\/pr-(\d+)-(\w+)$/.exec(branch) ?? [];
  return { target, number: Number(number), ahead: ahead ?? '' };
}

/** Lists the pull request of this entry, and the others that are in its queue. */
export async function listQueuedPulls(job: Job): Promise<number[]> {
  const own = parseEntry(context.payload.merge_group.head_ref);
  const branches = await listRemoteBranches(job.session.root, getGitOptions(job)).catch(
    () => new Map<string, string>(),
  );
  const entries = [own, ...[...branches.keys()].map(parseEntry)].filter(
    ({ target }) => target && target === own.target,
  );
  return [...new Set(entries.map(({ number }) => number))];
}

/**
 * A queue can be set to merge a group when only its last entry passes. So an entry is compared with the target branch,
 * and not with the entry ahead, which may have failed.
 */
export async function openMergeGroup(job: Job) {
  const { base_ref, base_sha, head_ref, head_sha } = context.payload.merge_group;
  await requireCheckout(job, head_sha);
  const own = { ...parseEntry(head_ref), ahead: base_sha };
  const target = base_ref?.replace(/^refs\/heads\//, '') ?? own.target ?? job.run.defaultBranch;
  const base = await findBranchBase(job, { head: base_sha, target });

  async function hasApproval(commit: string, approval: Approval): Promise<boolean> {
    const path = job.run.prefix + baselinePath(job.session.evals);
    const text = commit === base.commit ? undefined : await readFileAt(job.github, commit, path);
    return !!text && parseBaseline(text, path).approvals.map(identifyApproval).includes(identifyApproval(approval));
  }

  /** An approval must be confirmed for the pull request that added it, which may be an entry ahead. */
  async function findPullRequest(approval: Approval): Promise<PullRequest> {
    let entry = own;
    while (await hasApproval(entry.ahead, approval)) {
      const branches = await listRemoteBranches(job.session.root, getGitOptions(job));
      const [branch] = [...branches].find(([name, commit]) => commit === entry.ahead && parseEntry(name).target) ?? [];
      if (!branch) throw new Error('It comes from an entry that has left the merge queue.');
      entry = parseEntry(branch);
    }
    return readPull(job.github, entry.number);
  }
  return { base, number: own.number, findPullRequest };
}
