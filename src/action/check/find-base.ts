import { context } from '@actions/github';
import { errorMessage, UsageError } from '../../core/errors.ts';
import { findMergeBase } from '../../github/commit-files.ts';
import { type Base, openBase } from '../../project/revision.ts';
import { type GitOptions, git } from '../../system/git/git.ts';
import { fetchRef, gitCredentials, gitSucceeds, isShallow, readCommitWithParents } from '../../system/git/history.ts';
import type { Job } from '../job.ts';

/** This is the commit under test, and the branch that it will be merged into. */
interface Change {
  head: string;
  target: string;
  targetCommit?: string;
}

export const getGitOptions = ({ inputs, session }: Job): GitOptions => ({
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
  if (sha !== change.head && first && (second === change.head || (second && sha === job.run.sha))) {
    return fetchBase(job, first);
  }
  await requireCheckout(job, change.head);
  return findBranchBase(job, change);
}

/** Any other checkout would show no changes, and pass. */
export async function requireCheckout(job: Job, commit: string): Promise<void> {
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

async function mergeBaseOf(job: Job, { head, target, targetCommit }: Change): Promise<string> {
  const { session, github } = job;
  const tracking = `refs/remotes/origin/${target}`;
  const inCheckout = async (ref: string) => {
    // A shallow checkout may contain an older common commit and lack the true one.
    if (await isShallow(session.root)) throw new Error('the checkout is shallow, and its history could not be fetched');
    return (await git(session.root, ['merge-base', 'HEAD', ref])).trim();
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
