import { context } from '@actions/github';
import type { Approval } from '../../core/baseline.ts';
import { errorMessage, UsageError } from '../../core/errors.ts';
import { check } from '../../flows/check/check.ts';
import { commentLimit, readComment, upsertComment } from '../../github/comment.ts';
import type { PullRequest, PullRequestData } from '../../github/pull-request.ts';
import { describePull } from '../../github/pull-request.ts';
import type { Base } from '../../project/revision.ts';
import { foundNothingToRun, isNotEvaluated } from '../../report/headline.ts';
import { renderComment } from '../../report/markdown/comment.ts';
import * as md from '../../report/markdown/markdown.ts';
import type { ActionMode, Job, StepOutcome } from '../job.ts';
import { readNightlyRecord } from '../nightly-record.ts';
import { toErrorOutcome, toStepOutcome, withRemark } from '../outcome.ts';
import { createApprovalConfirmer } from './approvers.ts';
import { findPullRequestBase, openMergeGroup } from './find-base.ts';
import { adoptOutcome, explainMissingKey, leaveStatus, readReviewedPull } from './fork.ts';

export const checkMode: ActionMode = async (job) => {
  if (job.run.event === 'pull_request') return checkPull(job);
  if (job.run.event === 'merge_group') return checkMergeGroup(job);
  if (job.run.event === 'workflow_dispatch') return checkReviewedCommit(job);
  // The worst is pull_request_target. It would measure the base and pass, or run a stranger's code with the secrets.
  throw new UsageError({
    message: `\`check\` does not run on \`${job.run.event}\`.`,
    fix: 'Trigger it with `pull_request` and `merge_group`, or for a fork with `workflow_dispatch`.',
  });
};

async function checkPull(job: Job): Promise<StepOutcome> {
  const pull = describePull(job.github, context.payload.pull_request as unknown as PullRequestData);
  const kept = await keepEarlierPass(job, pull).catch(() => undefined);
  if (kept) return kept;
  const outcome = await measurePull(job, pull);
  const { report } = outcome;
  if (!report || !isNotEvaluated(report) || job.inputs.shard) return comment(job, pull, outcome);

  // Another run's result can replace only a missing key. A stale baseline or a weakening has already failed without
  // one.
  const adopted = await adoptOutcome(job, pull, report).catch((error) => {
    (pull.fork ? job.warn : job.session.log.note)(`No result was adopted. ${errorMessage(error)}`);
  });
  if (adopted) return adopted;
  report.reasons = report.reasons.map((reason) =>
    reason.code === 'missing_key' ? { ...reason, message: explainMissingKey(pull, reason.message) } : reason,
  );
  return comment(job, pull, toStepOutcome(report, job.run));
}

async function checkReviewedCommit(job: Job): Promise<StepOutcome> {
  const pull = await readReviewedPull(job);
  const outcome = await comment(job, pull, await measurePull(job, pull));
  if (job.inputs.shard) return outcome;
  try {
    const receipts = await leaveStatus(job, pull, outcome);
    const next = `Run the check of pull request ${pull.number} again, and it will adopt this result.`;
    return { ...withRemark(outcome, next), receipts };
  } catch (error) {
    const verdict = outcome.verdict === 'fail' ? 'fail' : 'inconclusive';
    return { ...withRemark(outcome, `The result could not be left on the commit. ${errorMessage(error)}`), verdict };
  }
}

async function checkMergeGroup(job: Job): Promise<StepOutcome> {
  const { base, number, findPullRequest } = await openMergeGroup(job);
  return measure(job, base, number, findPullRequest);
}

/** A run that stops on an error still has to replace the comment of the last push. */
const measurePull = (job: Job, pull: PullRequest): Promise<StepOutcome> =>
  findPullRequestBase(job, pull)
    .then((base) => measure(job, base, pull.number, async () => pull))
    .catch((error) => toErrorOutcome(error, job.redact));

async function measure(
  job: Job,
  base: Base,
  pull: number,
  findPullRequest: (approval: Approval) => Promise<PullRequest>,
): Promise<StepOutcome> {
  const { github, inputs, run, session } = job;
  const { reuse, shard, shards, mutate } = inputs;
  const { suspects } = await readComment(github, { pull, suite: run.suite }).catch((error) => {
    session.log.note(`The cases that blocked earlier runs could not be read. ${errorMessage(error)}`);
    return { suspects: [] };
  });
  const report = await check(session, {
    base,
    reuse,
    shard,
    shards,
    suspects,
    mutate,
    label: run.sha.slice(0, 7),
    confirm: createApprovalConfirmer(job, findPullRequest),
    readNightly: () => readNightlyRecord(job, run.suite),
  });
  return toStepOutcome(job.redact(report), run);
}

/** Posts the outcome and returns it as it was: a comment that cannot be posted never changes a verdict. */
async function comment(
  { github, inputs, run, warn }: Job,
  pull: PullRequest,
  outcome: StepOutcome,
): Promise<StepOutcome> {
  if (inputs.shard) return outcome;
  const { report, summary } = outcome;
  const text = report
    ? renderComment(report, { limit: commentLimit, runUrl: run.url })
    : `${summary}\n[The run](${run.url})`;
  const quiet = report !== undefined && foundNothingToRun(report) && report.approvals.length === 0;
  const about = { pull: pull.number, suite: run.suite, commit: pull.head, runId: run.id };
  await upsertComment(github, { ...about, text, quiet, suspects: report?.suspects }).catch((error) => {
    const readOnly = pull.fork && run.event === 'pull_request';
    const why = readOnly ? "A fork's token is read-only." : errorMessage(error);
    warn(`The comment was not posted; the job summary has the same text. ${why}`);
  });
  return outcome;
}

/**
 * The check runs on `edited`, because that is the only event for a pull request that gets another base branch. A new
 * title or description is `edited` too. Then the run before this one still counts if it passed, so no model is called.
 */
async function keepEarlierPass({ github, run }: Job, pull: PullRequest): Promise<StepOutcome | undefined> {
  const { action, changes } = context.payload;
  if (action !== 'edited' || changes?.base || context.runAttempt > 1) return undefined;
  // One commit can be in several pull requests, and only the comment says which run measured this one.
  const { commit, runId } = await readComment(github, { pull: pull.number, suite: run.suite });
  if (commit !== pull.head) return undefined;
  const { api, repo } = github;
  const { workflow_id } = (await api.rest.actions.getWorkflowRun({ ...repo, run_id: run.id })).data;
  const query = { ...repo, workflow_id, head_sha: pull.head, event: 'pull_request', per_page: 100 };
  const runs = (await api.rest.actions.listWorkflowRuns(query)).data.workflow_runs;
  const since = runs.filter(({ id }) => id >= runId && id < run.id);
  const previous = since.find(({ id }) => id === runId);
  if (!previous || since.some(({ conclusion }) => conclusion !== 'success')) return undefined;

  const why = 'Only the title or description changed, and this commit has already passed in';
  return {
    verdict: 'pass',
    headline: `${why} ${previous.html_url}`,
    summary: md.renderMarkdown([md.paragraph(`✅ ${why} `, md.link(previous.html_url, 'the run before'), '.')]),
  };
}
