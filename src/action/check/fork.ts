// A fork's check has no model key. A maintainer reads a commit and dispatches the check for it; that run leaves a
// commit status, and the keyless check of the same commit adopts it.

import { context } from '@actions/github';
import { type Reason, reasonWithFix, type Verdict } from '../../core/reason.ts';
import type { Report } from '../../core/report.ts';
import { withPermission } from '../../github/client.ts';
import { type PullRequest, readPull } from '../../github/pull-request.ts';
import { createReceipt, findRunWithReceipt } from '../../github/receipt.ts';
import * as md from '../../report/markdown/markdown.ts';
import { clip, oneLine } from '../../text/plain-text.ts';
import { badInput } from '../inputs.ts';
import type { Job, StepOutcome } from '../job.ts';
import { readCheckout } from './find-base.ts';

const states = { pass: 'success', fail: 'failure', inconclusive: 'error' } as const;

const statusName = ({ run }: Job) => `passbar/${run.suite}`;

/**
 * A fork's commit may contain an old suite. So the receipt names the cases, counts and bars that were used. They must
 * equal those of the check with no key, which sees the target's current suite.
 */
function resultReceipt({ run }: Job, { number, head, target }: PullRequest, report: Report, verdict: Verdict): string {
  const cases = report.rows.map(({ id, fingerprint, baseline }) => [id, fingerprint ?? null, baseline]);
  const bars = [report.overall, ...report.categories].map(({ name, bar }) => [name, bar]);
  return createReceipt({ suite: run.suite, number, head, target, scripted: report.scripted, cases, bars, verdict });
}

/**
 * Reads the pull request that a maintainer named. Nothing runs unless the checkout is the commit that they reviewed.
 */
export async function readReviewedPull(job: Job): Promise<PullRequest> {
  const { pullRequest, commit } = job.inputs;
  if (!/^\d+$/.test(pullRequest))
    throw badInput(
      'pull-request',
      "A dispatched `check` is for a fork: give its pull request's number. To run every case, use `mode: drift`.",
    );
  // A fork can push another commit with the same short id.
  if (!/^[0-9a-f]{40}$/.test(commit)) throw badInput('commit', 'Give all 40 digits of the commit that you reviewed.');
  const pull = await readPull(job.github, Number(pullRequest));
  if (pull.head !== commit) {
    throw badInput('commit', `The pull request is at ${pull.head}. Review that commit, and dispatch again.`);
  }
  if ((await readCheckout(job)).sha !== commit)
    throw badInput('commit', 'Give the same commit to actions/checkout as `ref`.');
  return pull;
}

/** Leaves the outcome on the commit, and returns its receipt. */
export async function leaveStatus(
  job: Job,
  pull: PullRequest,
  { verdict, headline, report }: StepOutcome,
): Promise<string[]> {
  const { api, repo } = job.github;
  await withPermission('statuses: write', () =>
    api.rest.repos.createCommitStatus({
      ...repo,
      sha: pull.head,
      context: statusName(job),
      state: states[verdict],
      description: clip(oneLine(headline).replace(/[\u{10000}-\u{10ffff}]/gu, '?'), 140),
      target_url: job.run.url,
    }),
  );
  return report ? [resultReceipt(job, pull, report, verdict)] : [];
}

/**
 * Takes the newest result that a maintainer's run left on this commit. The status only points to that run's receipt.
 */
export async function adoptOutcome(job: Job, pull: PullRequest, keyless: Report): Promise<StepOutcome | undefined> {
  const { api, repo } = job.github;
  const statuses = await withPermission('statuses: read', () =>
    api.paginate(api.rest.repos.listCommitStatusesForRef, { ...repo, ref: pull.head, per_page: 100 }),
  );
  const status = statuses.find((each) => each.context === statusName(job));
  const verdict = (['pass', 'fail'] as const).find((verdict) => states[verdict] === status?.state);
  const url = status?.target_url;
  if (!verdict || !url) return undefined;

  const receipts = { workflow_dispatch: resultReceipt(job, pull, keyless, verdict) };
  const source = await findRunWithReceipt(job.github, { repoUrl: job.run.repoUrl, url, receipts });
  if (!source) {
    throw new Error(
      `No dispatched run stands behind the status \`${statusName(job)}\` for the suite as it now is. If the suite has changed on ${pull.target}, update the branch and dispatch again.`,
    );
  }
  const result = status.description ?? verdict;
  const origin = `${source.actors[0]} dispatched for commit ${pull.head.slice(0, 7)}`;
  return {
    verdict,
    headline: `${result}. Adopted from the run that ${origin}: ${url}`,
    summary: md.renderMarkdown([
      md.heading(2, `${verdict === 'pass' ? '✅' : '❌'} ${result}`),
      md.paragraph('This run has no model key. It adopts the result of ', md.link(url, 'the run'), ` that ${origin}.`),
    ]),
  };
}

/** Says why a pull request has no model key. An agent's own code may send an empty key, which the API then refuses. */
export function explainMissingKey(pull: PullRequest, reason: Reason): Reason {
  const explain = (problem: string, fix: string) => reasonWithFix('missing_key', reason.subject, problem, fix);
  if (reason.code !== 'missing_key' && reason.code !== 'unauthorized') return reason;
  if (pull.fork) {
    return explain(
      'A pull request from a fork gets no secrets and a read-only token.',
      `A maintainer can review commit \`${pull.head}\`, dispatch the workflow \`passbar fork check\` for it and pull request ${pull.number}, and then run this job again. If there is no such workflow, \`passbar init\` writes it.`,
    );
  }
  // A re-run has the secrets of the first run, whoever starts it.
  if (context.actor === 'dependabot[bot]') {
    return explain(
      `${reason.problem ?? reason.message} Dependabot's runs get no Actions secrets.`,
      'Add the key as a Dependabot secret too, under the same name: Settings → Secrets and variables → Dependabot.',
    );
  }
  if (reason.code === 'unauthorized') return reason;
  return explain(
    reason.message,
    "In a workflow, add it as a repository secret and pass it to the step: Anthropic's key as `anthropic-api-key`, and any other under `env`.",
  );
}
