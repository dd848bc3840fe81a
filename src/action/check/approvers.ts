import { identifyApproval } from '../../baseline/approvals.ts';
import type { Approval } from '../../core/baseline.ts';
import { errorMessage } from '../../core/errors.ts';
import type { ConfirmApproval } from '../../flows/check/approvals.ts';
import { listApprovingReviewers, type PullRequest } from '../../github/pull-request.ts';
import { createReceipt, findRunWithReceipt } from '../../github/receipt.ts';
import type { Job } from '../job.ts';

/** An approval by comment is for one pull request. That of a dispatched run is for the run's branch. */
export const approvalReceipt = (suite: string, approval: Approval, pull?: number): string =>
  createReceipt({ suite, approval: identifyApproval(approval), ...(pull && { pull }) });

/** A run that may not commit a baseline to its own branch uses a branch with this prefix. */
export const baselineBranchPrefix = (runId: number): string => `passbar/baseline-${runId}-`;

const normalizeLogin = (login: string) => login.replace(/^@/, '').toLowerCase();

export const isSameLogin = (one: string, other: string): boolean => normalizeLogin(one) === normalizeLogin(other);

/** Asks GitHub about an approval. If that fails for any reason, the approval is not confirmed. */
export function createApprovalConfirmer(
  { github, run, session, warn }: Job,
  findPullRequest: (approval: Approval) => Promise<PullRequest>,
): ConfirmApproval {
  return async (approval, approvers) => {
    const mayApprove = (login: string) => approvers.some((approver) => isSameLogin(approver, login));

    async function recorded() {
      if (!approval.run_url) return false;
      const { number, fork, branch, target } = await findPullRequest(approval);
      const receipts = {
        workflow_dispatch: approvalReceipt(run.suite, approval),
        issue_comment: approvalReceipt(run.suite, approval, number),
      };
      const source = await findRunWithReceipt(github, { repoUrl: run.repoUrl, url: approval.run_url, receipts });
      // Another workflow on comments may run the change's code, which could print any receipt. So its commenter counts.
      if (source?.event === 'issue_comment')
        return source.actors[0] === approval.by && (approvers.length === 0 || mayApprove(approval.by));
      if (!source || (approvers.length > 0 && !source.actors.every(mayApprove))) return false;
      // A real approval that was given for one branch must not be carried to another.
      const proposed = target === source.branch && branch.startsWith(baselineBranchPrefix(source.id));
      return !fork && (branch === source.branch || proposed);
    }

    async function reviewed() {
      if (approvers.length === 0) return false;
      const reviewer = (await listApprovingReviewers(github, await findPullRequest(approval))).find(mayApprove);
      if (reviewer) session.log.note(`The approver ${reviewer} approved this commit.`);
      return reviewer !== undefined;
    }

    const errors: string[] = [];
    for (const evidence of [recorded, reviewed]) {
      if (await evidence().catch((error) => void errors.push(errorMessage(error)))) return true;
    }
    const tell = approvers.length > 0 ? warn : session.log.note;
    for (const error of errors) tell(`The approval by ${approval.by} could not be confirmed. ${error}`);
    return false;
  };
}
