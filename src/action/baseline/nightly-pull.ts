import { parseBaseline } from '../../baseline/format.ts';
import { formatBaseline } from '../../baseline/layout.ts';
import type { Baseline } from '../../core/baseline.ts';
import { errorMessage } from '../../core/errors.ts';
import { withPermission } from '../../github/client.ts';
import { commitFiles, readBranchHead, readFileAt } from '../../github/commit-files.ts';
import { findPull, openPull } from '../../github/pull-request.ts';
import { renderBaselineChange } from '../../report/baseline-change.ts';
import type { BaselineProposal } from '../../report/drift/night.ts';
import * as md from '../../report/markdown/markdown.ts';
import { digest } from '../../system/files/digest.ts';
import type { Job } from '../job.ts';
import { buildCompareLink, explainUnopenedPull, explainWaitingChecks, toBaselineFiles } from './deliver-baseline.ts';

/** Keeps one pull request for each suite in step with the latest proposal, and returns it if it is open. */
export function syncNightlyPull(job: Job, proposal: BaselineProposal) {
  return updatePull(job, proposal).catch((error) => {
    const advice = 'The other warnings have the commands that record the same by hand.';
    if (proposal.after) job.warn(`The baseline's pull request is not up to date. ${errorMessage(error)} ${advice}`);
    return undefined;
  });
}

/** The cost and time of a case differ a little in every run, so they alone are no change. */
function formatCounts(baseline: Baseline): string {
  const lines = Object.entries(baseline.cases).map(([id, line]) => [id, { ...line, spend: undefined }]);
  return formatBaseline({ ...baseline, cases: Object.fromEntries(lines) });
}

async function updatePull(job: Job, { before, after }: BaselineProposal) {
  const { github, run } = job;
  const { api, repo } = github;
  // A folder's name may not be valid in a branch's name.
  const branch = `passbar/update-baseline-${digest(run.suite).slice(0, 7)}`;
  const title = `Record new cases and improvements in ${run.suite}`;
  const pull = await withPermission('pull-requests: write', () => findPull(github, branch));
  const edit = (pull_number: number, fields: { body: string; state?: 'closed' }) =>
    withPermission('pull-requests: write', () => api.rest.pulls.update({ ...repo, pull_number, ...fields }));

  const head = await readBranchHead(github, branch);
  const tip = head && (await api.rest.git.getCommit({ ...repo, commit_sha: head })).data;
  if (pull && tip && tip.message?.startsWith(title) === false) {
    throw new Error(`Someone has added a commit to pull request ${pull.number}. Merge it or close it.`);
  }
  if (!after) {
    if (pull) await edit(pull.number, { body: 'The latest nightly run found nothing to record.', state: 'closed' });
    return undefined;
  }

  const files = toBaselineFiles(job, after);
  // A new commit would start the checks again and dismiss the reviews, so there is none unless something has changed.
  const [path = ''] = Object.keys(files);
  const proposed = pull && head && (await readFileAt(github, head, path));
  if (!proposed || formatCounts(parseBaseline(proposed, path)) !== formatCounts(after)) {
    await commitFiles(github, { branch, parent: run.sha, files, message: `${title}\n\n${run.url}`, replace: true });
  }

  const opening = md.paragraph(
    md.link(run.url, 'The nightly run'),
    ' measured these new cases and lasting improvements. Nothing here weakens the gate. Each run updates this pull request.',
  );
  const notes = (await explainWaitingChecks(job)).map((note) => md.paragraph(note));
  const body = `${md.renderMarkdown([opening, ...notes])}\n${renderBaselineChange({ before, after, weakenings: [] }, 'markdown')}`;
  if (pull) return (await edit(pull.number, { body })).data;
  return openPull(github, { head: branch, base: run.defaultBranch, title, body }).catch((error) => {
    const { url } = buildCompareLink(job, run.defaultBranch, branch);
    throw new Error(`${explainUnopenedPull(error).join(' ')} You can open it at ${url} instead.`);
  });
}
