import { findNewApprovals, findUnapproved, nameDrops } from '../../baseline/approvals.ts';
import type { Approval, Baseline, Weakening } from '../../core/baseline.ts';
import type { Reason } from '../../core/reason.ts';
import { reasonWithFix } from '../../core/reason.ts';
import type { Report } from '../../core/report.ts';
import { weakeningRow } from '../../report/approvals.ts';
import { formatApprovalCommand } from '../baseline/recorded.ts';

/** Asks GitHub whether an approval is real, and whether it comes from one of `approvers` if there are any. */
export type ConfirmApproval = (approval: Approval, approvers: string[]) => Promise<boolean>;

export interface ApprovalReview extends Pick<Report, 'approvals' | 'unapproved'> {
  /** These are the new approvals that count. */
  counted: Approval[];
  failures: Reason[];
}

interface Change {
  before: Baseline | undefined;
  after: Baseline | undefined;
  weakenings: Weakening[];
  /** This command records an approval. */
  command: string;
}

/**
 * Compares a change's weakenings with its new approvals. The list of approvers comes from the base commit, so a pull
 * request cannot add its own author.
 */
export async function reviewApprovals(
  { before, after, weakenings, command }: Change,
  approvers: string[],
  confirm?: ConfirmApproval,
): Promise<ApprovalReview> {
  const approvals: Report['approvals'] = [];
  for (const approval of findNewApprovals(before, after)) {
    approvals.push({ ...approval, confirmed: (await confirm?.(approval, approvers)) ?? false });
  }
  const counted = approvals.filter(({ confirmed }) => confirmed || approvers.length === 0);
  const open = findUnapproved(weakenings, counted);
  const unclaimed = new Set(findUnapproved(open, approvals));

  const approve = formatApprovalCommand(command, nameDrops([...unclaimed], after));
  const remedy = (weakening: Weakening) =>
    unclaimed.has(weakening)
      ? `Undo the weakening, or accept it with \`${approve}\` or the baseline workflow.`
      : `An approval counts once GitHub confirms it: an approver (${approvers.join(', ')}) dispatches the baseline workflow on this branch, or approves this commit and runs the check again.`;
  const failures = open.map((weakening) => {
    const [kind, subject, was, is] = weakeningRow(weakening);
    const problem = `This weakens the gate: ${kind} (${subject}, from ${was} to ${is}).`;
    return reasonWithFix('weakening', weakening.subject, problem, remedy(weakening));
  });
  return { approvals, unapproved: open, counted, failures };
}
