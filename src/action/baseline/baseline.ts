import { UsageError } from '../../core/errors.ts';
import { recordBaseline } from '../../flows/baseline/baseline.ts';
import { findPull } from '../../github/pull-request.ts';
import { renderBaselineChange } from '../../report/baseline-change.ts';
import * as md from '../../report/markdown/markdown.ts';
import { baselinePath, formatBaseline } from '../../store/baseline.ts';
import { clip } from '../../text/plain-text.ts';
import { approvalReceipt } from '../check/approvers.ts';
import { findBranchBase, readCheckout } from '../check/find-base.ts';
import { badInput } from '../inputs.ts';
import type { ActionMode, Job } from '../job.ts';
import { toStepOutcome, withRemark } from '../outcome.ts';
import { deliverBaseline } from './deliver-baseline.ts';

export const baselineMode: ActionMode = async (job) => {
  const { session, inputs, run } = job;
  const { note, onlyNew, reuse, shard, shards } = inputs;
  if (!note) throw badInput('note', 'Say why the baseline is being recorded. The note is kept with your name.');
  const branch = await dispatchedBranch(job);
  const base = branch === run.defaultBranch ? undefined : await targetBase(job, branch);

  const options = { note, onlyNew, reuse, shard, shards, base, by: run.actor, runUrl: run.url };
  const { report, before, after, weakenings, written } = await recordBaseline(session, options);
  if (!written || !after) {
    const outcome = toStepOutcome(report, run);
    return shard ? outcome : withRemark(outcome, 'The baseline was not recorded.');
  }

  const change = { before, after, weakenings };
  const warnings = report.warnings.map(({ message }) => job.redact(message));
  const description = [
    md.renderMarkdown([
      md.paragraph('Recorded by ', md.code(run.actor), ' in ', md.link(run.url, 'this run'), ':'),
      md.quote(md.paragraph(clip(job.redact(note), 2000))),
      ...warnings.map((warning) => md.paragraph(`⚠️ ${clip(warning, 1000)}`)),
    ]),
    renderBaselineChange(change, 'markdown'),
  ].join('\n');
  const files = { [run.prefix + baselinePath(session.evals)]: formatBaseline(after) };
  const { verdict, title, details, link, outputs } = await deliverBaseline(job, { branch, files, description });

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
    receipts: after.approvals.slice(-1).map((approval) => approvalReceipt(run, approval)),
  };
};

/** Only a dispatched run has a person who is responsible for the approval. */
async function dispatchedBranch(job: Job): Promise<string> {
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

/** Finds the same base as the branch's check, so that the approval names the weakenings that the check will see. */
async function targetBase(job: Job, branch: string) {
  const pull = await findPull(job.github, branch).catch(() => undefined);
  return findBranchBase(job, { head: job.run.sha, target: pull?.base.ref ?? job.run.defaultBranch });
}
