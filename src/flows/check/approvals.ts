import { findNewApprovals, findUnapproved, getTopic, nameWeakenings } from '../../baseline/approvals.ts';
import type { SuiteFacts } from '../../baseline/differences.ts';
import type { Approval, Baseline, Weakening } from '../../core/baseline.ts';
import type { Reason } from '../../core/reason.ts';
import { reasonWithFix } from '../../core/reason.ts';
import type { Report } from '../../core/report.ts';
import { describeWeakening, getAcceptName } from '../../text/weakenings.ts';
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
  cases: SuiteFacts['cases'];
  weakenings: Weakening[];
  /** This command records an approval. */
  command: string;
}

/** A group's rate follows from all its cases, so to accept one of them accepts whichever rate that gives. */
function listUnapproved({ weakenings, cases }: Change, approvals: Approval[]): Weakening[] {
  const subjects = approvals.flatMap(({ accepted }) => accepted.map(({ subject }) => subject));
  const groups = subjects.flatMap((id) => (cases.has(id) ? [cases.get(id)?.category, 'overall'] : []));
  return findUnapproved(weakenings, approvals).filter(
    ({ kind, subject }) => kind !== 'under_bar' || !groups.includes(subject),
  );
}

/**
 * Compares a change's weakenings with its new approvals. The list of approvers comes from the base commit, so a pull
 * request cannot add its own author.
 */
export async function reviewApprovals(
  change: Change,
  approvers: string[],
  confirm?: ConfirmApproval,
): Promise<ApprovalReview> {
  const { before, after, weakenings, command } = change;
  // An approval's own words could say anything, so the edits that are shown come from the files.
  const edits = new Map(weakenings.map((each) => [getTopic(each) + each.after, each.edits]));
  const approvals: Report['approvals'] = [];
  for (const approval of findNewApprovals(before, after)) {
    const accepted = approval.accepted.map((each) => ({ ...each, edits: edits.get(getTopic(each) + each.after) }));
    approvals.push({ ...approval, accepted, confirmed: (await confirm?.(approval, approvers)) ?? false });
  }
  const counted = approvals.filter(({ confirmed }) => confirmed || approvers.length === 0);
  const open = listUnapproved(change, counted);
  const unclaimed = listUnapproved(change, approvals);

  const approve = formatApprovalCommand(command, nameWeakenings(unclaimed, after));
  const remedy = (weakening: Weakening) => {
    if (!after) return 'Restore it, or record a new one: only a baseline can contain an approval.';
    return unclaimed.includes(weakening)
      ? `Undo that, or accept it with \`${approve}\`.`
      : `An approval counts once GitHub confirms it: an approver (${approvers.join(', ')}) accepts it on GitHub, or approves this commit and runs the check again.`;
  };
  const failures = open.map((weakening) => {
    const problem = `${getAcceptName(weakening)} needs approval: ${describeWeakening(weakening)}.`;
    return reasonWithFix('weakening', weakening.subject, problem, remedy(weakening));
  });
  return { approvals, unapproved: open, counted, failures };
}
