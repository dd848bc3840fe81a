import { nameWeakenings } from '../../baseline/approvals.ts';
import { UsageError } from '../../core/errors.ts';
import type { Report } from '../../core/report.ts';
import { recordBaseline } from '../../flows/baseline/baseline.ts';
import { findPull } from '../../github/pull-request.ts';
import { formatAcceptance, listAcceptFlags } from '../../report/approvals.ts';
import { type BaselineChange, renderBaselineChange } from '../../report/baseline-change.ts';
import * as md from '../../report/markdown/markdown.ts';
import { readReport } from '../../store/report.ts';
import { clip } from '../../text/plain-text.ts';
import { approvalReceipt } from '../check/approvers.ts';
import { findBranchBase, readCheckout } from '../check/find-base.ts';
import { badInput } from '../inputs.ts';
import type { ActionMode, Job, StepOutcome } from '../job.ts';
import { toStepOutcome, withRemark } from '../outcome.ts';
import { deliverBaseline, describeRecordingByHand, toBaselineFiles } from './deliver-baseline.ts';

export const baselineMode: ActionMode = async (job) => {
  const { session, inputs, run } = job;
  const { note, accept, from, onlyNew, reuse, shard, shards } = inputs;
  if (!note) throw badInput('note', 'Say why the baseline is being recorded. The note is kept with your name.');
  const branch = await requireDispatchedBranch(job);
  const label = run.sha.slice(0, 7);
  if (from && (await readReport(from)).version !== label) {
    throw badInput('from', `That report was not measured on this commit, ${label}. Leave it out to measure again.`);
  }
  // The branch's check will find the same base, so the approval names the weakenings that the check will see.
  const target = await findTarget(job, branch);
  const base = branch === target ? undefined : await findBranchBase(job, { head: run.sha, target });

  const options = { note, accept, from, onlyNew, reuse, shard, shards, base, label, by: run.actor, runUrl: run.url };
  const { report, before, after, weakenings, written, approval } = await recordBaseline(session, options);
  if (!after) {
    const outcome = toStepOutcome(report, run);
    return shard ? outcome : withRemark(outcome, 'The baseline was not recorded.');
  }

  const change = { before, after, weakenings };
  if (!written) return describeRefusal(job, report, change);
  const warnings = report.warnings.map(({ message }) => job.redact(message));
  const description = [
    md.renderMarkdown([
      md.paragraph('Recorded by ', md.code(run.actor), ' in ', md.link(run.url, 'this run'), ':'),
      md.quote(md.paragraph(clip(job.redact(note), 2000))),
      ...warnings.map((warning) => md.paragraph(`⚠️ ${clip(warning, 1000)}`)),
    ]),
    renderBaselineChange(change, 'markdown'),
  ].join('\n');
  const files = toBaselineFiles(job, after);
  const { verdict, title, details, link, outputs } = await deliverBaseline(job, {
    branch,
    files,
    description,
    drops: nameWeakenings(weakenings, after),
  });

  const opening = [
    md.heading(2, `${verdict === 'pass' ? '✅' : '⚠️'} ${title}`),
    ...details.map((detail) => md.paragraph(job.redact(detail))),
    ...(link ? [md.paragraph(md.link(link.url, link.text))] : []),
  ];
  const headline = [title, ...details, ...(link ? [`${link.text}: ${link.url}`] : [])].join('\n');
  return {
    verdict,
    headline,
    log: `${renderBaselineChange(change, 'terminal')}\n\n${headline}`,
    summary: `${md.renderMarkdown(opening)}\n${description}`,
    report,
    outputs,
    receipts: approval && [approvalReceipt(run.suite, approval)],
  };
};

function describeRefusal(job: Job, report: Report, change: BaselineChange): StepOutcome {
  const title = report.reasons[0]?.problem ?? '';
  const drops = nameWeakenings(change.weakenings, change.after);
  const details = [
    `To accept that without measuring again, dispatch the workflow on the same commit with \`accept\` set to \`${formatAcceptance(drops)}\` and \`from-run\` set to \`${job.run.id}\`.`,
    describeRecordingByHand(job, ...listAcceptFlags(drops)),
  ];
  const opening = md.renderMarkdown([md.heading(2, `❌ ${title}`), ...details.map((detail) => md.paragraph(detail))]);
  const headline = [title, ...details].join('\n');
  return {
    verdict: 'fail',
    headline,
    log: `${renderBaselineChange(change, 'terminal')}\n\n${headline}`,
    summary: `${opening}\n${renderBaselineChange(change, 'markdown')}`,
    report,
  };
}

/** Only a dispatched run has a person who is responsible for the approval. */
async function requireDispatchedBranch(job: Job): Promise<string> {
  const { event, branch, sha } = job.run;
  if (event !== 'workflow_dispatch' || !branch) {
    throw new UsageError({
      message: '`baseline` runs only when someone dispatches it on a branch.',
      fix: 'Trigger it with `workflow_dispatch`, and choose a branch under "Use workflow from".',
    });
  }
  if ((await readCheckout(job)).sha !== sha) {
    job.warn(`The checkout is not the dispatched commit, ${sha.slice(0, 7)}, on which the baseline is committed.`);
  }
  return branch;
}

async function findTarget({ github, run }: Job, branch: string): Promise<string> {
  const pull = branch === run.defaultBranch ? undefined : await findPull(github, branch).catch(() => undefined);
  return pull?.base.ref ?? run.defaultBranch;
}
