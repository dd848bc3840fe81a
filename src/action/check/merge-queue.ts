import { context } from '@actions/github';
import { identifyApproval } from '../../baseline/approvals.ts';
import { baselinePath, parseBaseline } from '../../baseline/format.ts';
import type { Approval } from '../../core/baseline.ts';
import { readFileAt } from '../../github/commit-files.ts';
import { type PullRequest, readPull } from '../../github/pull-request.ts';
import { listRemoteBranches } from '../../system/git/history.ts';
import type { Job } from '../job.ts';
import { findBranchBase, getGitOptions, requireCheckout } from './find-base.ts';

/** The event names no pull request. But an entry's branch is named after its target, its number and the commit ahead. */
function parseEntry(branch: string) {
  const [, target, number, ahead] = /gh-readonly-queue\/(.+)\/pr-(\d+)-(\w+)$/.exec(branch) ?? [];
  return { target, number: Number(number), ahead: ahead ?? '' };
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
