import { context } from '@actions/github';
import type { Approval } from '../../core/baseline.ts';
import { errorMessage, UsageError } from '../../core/errors.ts';
import { check } from '../../flows/check/check.ts';
import { type Comment, commentLimit, readComment, upsertComment } from '../../github/comment.ts';
import type { PullRequest, PullRequestData } from '../../github/pull-request.ts';
import { describePull } from '../../github/pull-request.ts';
import type { Base } from '../../project/revision.ts';
import { foundNothingToRun, isNotEvaluated } from '../../report/headline.ts';
import { renderComment } from '../../report/markdown/comment.ts';
import * as md from '../../report/markdown/markdown.ts';
import { gitSucceeds } from '../../system/git/history.ts';
import { type ActionMode, type Job, nameAmongSuites, type StepOutcome } from '../job.ts';
import { readNightlyRecord } from '../nightly-record.ts';
import { toErrorOutcome, toStepOutcome, withRemark } from '../outcome.ts';
import { uploadReportFiles } from '../report-files.ts';
import { createApprovalConfirmer, isSameLogin } from './approvers.ts';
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
  if (pull.state !== 'open') return skipClosed(pull);
  const kept = await keepEarlierPass(job, pull).catch(() => undefined);
  if (kept) return kept;
  const measured = await measurePull(job, pull);
  if (!measured.report || job.inputs.shard) return publishOnPull(job, pull, measured);
  const report = { ...measured.report, reasons: measured.report.reasons.map((each) => explainMissingKey(pull, each)) };
  const outcome = toStepOutcome(report, job.run);
  if (!isNotEvaluated(report)) return publishOnPull(job, pull, outcome);

  // Another run's result can replace only a missing key. A stale baseline or a weakening has already failed without
  // one.
  const adopted = await adoptOutcome(job, pull, report).catch((error) => {
    (pull.fork ? job.warn : job.session.log.note)(`No result was adopted. ${errorMessage(error)}`);
  });
  return adopted ?? publishOnPull(job, pull, outcome);
}

/** An edit starts the workflow after the end, too. A pass would also count for the same commit in another pull request. */
function skipClosed({ state }: PullRequest): StepOutcome {
  const headline = `This pull request is ${state}, so nothing was measured.`;
  return { verdict: state === 'merged' ? 'pass' : 'inconclusive', headline, summary: headline };
}

async function checkReviewedCommit(job: Job): Promise<StepOutcome> {
  const pull = await readReviewedPull(job);
  const outcome = await publishOnPull(job, pull, await measurePull(job, pull));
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
  const outcome = await measure(job, base, number, findPullRequest).catch((error) => toErrorOutcome(error, job.redact));
  // The queue cancels an entry whenever it builds it again, and that is no news.
  const quiet = outcome.verdict === 'pass' || job.session.signal.aborted;
  return publish(job, outcome, { pull: number, kind: 'queue', commit: job.run.sha, quiet });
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
  for (const approval of report.approvals) {
    const source = await findPullRequest(approval).catch(() => undefined);
    if (source && isSameLogin(source.author, approval.by)) approval.by_author = true;
  }
  return toStepOutcome(job.redact(report), run);
}

function publishOnPull(job: Job, { number, head, fork }: PullRequest, outcome: StepOutcome): Promise<StepOutcome> {
  const { report } = outcome;
  const quiet = report !== undefined && foundNothingToRun(report) && report.approvals.length === 0;
  return publish(job, outcome, { pull: number, commit: head, quiet, suspects: report?.suspects }, fork);
}

const hasAcceptWorkflow = ({ session }: Job) =>
  gitSucceeds(session.root, ['grep', '-qE', '^[^#]*mode: *.?accept', '--', ':/.github/workflows']);

const queueOpening =
  'This is the result in the merge queue, where this pull request is measured together with those ahead of it.\n\n';

/** Uploads the page and posts the comment. If either fails, the verdict stays as it is. */
async function publish(
  job: Job,
  outcome: StepOutcome,
  about: Omit<Comment, 'suite' | 'runId' | 'text'>,
  fork = false,
): Promise<StepOutcome> {
  const { github, inputs, run, warn } = job;
  if (inputs.shard) return outcome;
  const { report } = outcome;
  const { outputs, pageUrl, reportUrl } =
    report && !(about.quiet && foundNothingToRun(report)) ? await uploadReportFiles(job, run.suite, outcome) : {};
  const canAccept =
    run.event === 'pull_request' && !fork && !!reportUrl && !!report?.accept && (await hasAcceptWorkflow(job));
  const options = { runUrl: run.url, pageUrl, canAccept, suite: await nameAmongSuites(job) };
  const result = report
    ? renderComment(report, { ...options, limit: commentLimit })
    : `${outcome.summary}\n[The run](${run.url})`;
  const text = (about.kind === 'queue' ? queueOpening : '') + result;
  await upsertComment(github, { ...about, suite: run.suite, runId: run.id, text }).catch((error) => {
    const why = fork && run.event === 'pull_request' ? "A fork's token is read-only." : errorMessage(error);
    warn(`The comment was not posted; the job summary has the same text. ${why}`);
  });
  return { ...(report ? toStepOutcome(report, run, options) : outcome), outputs };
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
