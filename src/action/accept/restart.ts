import { fetchOwnLogin, type GitHub } from '../../github/client.ts';

const mostLooks = 6;
const secondsBetweenLooks = 5;

async function listRuns({ api, repo }: GitHub, head_sha: string) {
  const { data } = await api.rest.actions.listWorkflowRunsForRepo({
    ...repo,
    head_sha,
    event: 'pull_request',
    per_page: 100,
  });
  return data.workflow_runs.map((run) => ({ ...run, waits: [run.status, run.conclusion].includes('action_required') }));
}

/** Reports disagree on which of the two requests the workflow's own token may make. */
async function release({ api, repo }: GitHub, run_id: number): Promise<void> {
  await api.rest.actions
    .approveWorkflowRun({ ...repo, run_id })
    .catch(() => api.rest.actions.reRunWorkflow({ ...repo, run_id }));
}

/**
 * GitHub holds back the runs of a commit that the workflow's own token made. This releases the workflows that were
 * allowed to run on the commit before it, and says whether the check is then under way.
 */
export async function startChecks(github: GitHub, checked: { commit: string; runId: number }, commit: string) {
  if ((await fetchOwnLogin(github)) !== 'github-actions[bot]') return true;
  const earlier = (await listRuns(github, checked.commit)).filter(({ waits }) => !waits);
  const check = earlier.find(({ id }) => id === checked.runId)?.workflow_id;
  for (let look = 0; look < mostLooks; look++) {
    await github.backOff(secondsBetweenLooks);
    const runs = await listRuns(github, commit);
    if (!runs.some(({ workflow_id }) => workflow_id === check)) continue;
    for (const { id, waits, workflow_id } of runs) {
      if (waits && earlier.some((run) => run.workflow_id === workflow_id)) await release(github, id);
    }
    return true;
  }
  return false;
}
