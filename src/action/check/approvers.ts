import { identifyApproval } from '../../baseline/approvals.ts';
import type { Approval } from '../../core/baseline.ts';
import { errorMessage } from '../../core/errors.ts';
import type { ConfirmApproval } from '../../flows/check/approvals.ts';
import { listApprovingReviewers, type PullRequest } from '../../github/pull-request.ts';
import { createReceipt, findRunWithReceipt } from '../../github/receipt.ts';
import type { Job, WorkflowRun } from '../job.ts';

export const approvalReceipt = (run: WorkflowRun, approval: Approval): string =>
  createReceipt({ suite: run.suite, approval: identifyApproval(approval) });

/** A run that may not commit a baseline to its own branch uses a branch with this prefix. */
export const baselineBranchPrefix = (runId: number): string => `passbar/baseline-${runId}-`;

const normalizeLogin = (login: string) => login.replace(/^@/, '').toLowerCase();

/** Asks GitHub about an approval. If that fails for any reason, the approval is not confirmed. */
export function createApprovalConfirmer(
  { github, run, session, warn }: Job,
  findPullRequest: (approval: Approval) => Promise<PullRequest>,
): ConfirmApproval {
  return async (approval, approvers) => {
    const mayApprove = (login: string) =>
      approvers.some((approver) => normalizeLogin(approver) === normalizeLogin(login));

    async function dispatched() {
      if (!approval.run_url) return false;
      const claim = { repoUrl: run.repoUrl, url: approval.run_url, receipt: approvalReceipt(run, approval) };
      const source = await findRunWithReceipt(github, claim);
      if (!source || (approvers.length > 0 && !source.actors.every(mayApprove))) return false;
      // A real approval that was given for one branch must not be carried to another.
      const { fork, branch, target } = await findPullRequest(approval);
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
    for (const evidence of [dispatched, reviewed]) {
      if (await evidence().catch((error) => void errors.push(errorMessage(error)))) return true;
    }
    const tell = approvers.length > 0 ? warn : session.log.note;
    for (const error of errors) tell(`The approval by ${approval.by} could not be confirmed. ${error}`);
    return false;
  };
}
