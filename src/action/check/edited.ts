import { context } from '@actions/github';
import type { PullRequest } from '../../github/pull-request.ts';
import * as md from '../../report/markdown/markdown.ts';
import type { Job, StepOutcome } from '../job.ts';

/**
 * The check runs on `edited`, because that is the only event for a pull request that gets another base branch. A new
 * title or description is `edited` too. Then the run before this one still counts if it passed, so no model is called.
 */
export async function keepEarlierPass({ github, run }: Job, pull: PullRequest): Promise<StepOutcome | undefined> {
  const { action, changes } = context.payload;
  if (action !== 'edited' || changes?.base || context.runAttempt > 1) return undefined;
  const { api, repo } = github;
  const { workflow_id } = (await api.rest.actions.getWorkflowRun({ ...repo, run_id: run.id })).data;
  const query = { ...repo, workflow_id, head_sha: pull.head, event: 'pull_request', per_page: 100 };
  const runs = (await api.rest.actions.listWorkflowRuns(query)).data.workflow_runs;
  const [previous] = runs.filter(({ id }) => id < run.id).sort((a, b) => b.id - a.id);
  if (previous?.conclusion !== 'success') return undefined;

  const why = 'Only the title or description changed, and this commit has already passed in';
  return {
    verdict: 'pass',
    headline: `${why} ${previous.html_url}`,
    summary: md.renderMarkdown([md.paragraph(`✅ ${why} `, md.link(previous.html_url, 'the run before'), '.')]),
  };
}
