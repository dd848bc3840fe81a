// Finds out who may accept, and what there is to accept. All of it is read through the API, as plain data.

import { baselinePath, parseBaseline } from '../../baseline/format.ts';
import { downloadArtifact, findRunArtifact } from '../../github/artifacts.ts';
import { type GitHub, orMissing, withPermission } from '../../github/client.ts';
import type { PostedComment } from '../../github/comment.ts';
import { readFileAt } from '../../github/commit-files.ts';
import type { PullRequest } from '../../github/pull-request.ts';
import { readReport } from '../../store/report.ts';
import { configPath, peekConfig } from '../../suite/config/config.ts';
import { isSameLogin } from '../check/approvers.ts';
import { nameTempPath, reportArtifact } from '../report-files.ts';
import { Refusal } from './command.ts';

/** As in a check, the list comes from the target branch, and its config cannot switch off its baseline's list. */
async function readApprovers(github: GitHub, { target }: PullRequest, suite: string): Promise<string[]> {
  const read = (path: string) => readFileAt(github, `refs/heads/${target}`, path);
  const config = await read(configPath(suite));
  const listed = (config && peekConfig(config)?.rules.approvers) || [];
  const baseline = listed.length === 0 && (await read(baselinePath(suite)));
  return baseline ? parseBaseline(baseline, baselinePath(suite)).policy.approvers : listed;
}

export async function requireRight(github: GitHub, pull: PullRequest, suite: string, username: string): Promise<void> {
  const approvers = await readApprovers(github, pull, suite);
  if (approvers.some((approver) => isSameLogin(approver, username))) return;
  if (approvers.length > 0) throw new Refusal(`Only an approver can accept: ${approvers.join(', ')}.`);
  const access = await orMissing(github.api.rest.repos.getCollaboratorPermissionLevel({ ...github.repo, username }));
  if (['admin', 'write'].includes(access?.data.permission ?? '')) return;
  throw new Refusal('Only someone with write access to this repository can accept.');
}

export const refuseMoved = () =>
  new Refusal('The branch has moved since that check. Read the result of the new check, and then comment again.');

/** Reads the report that the commenter saw. A comment can be edited, so GitHub must confirm the run that it names. */
export async function readSeenReport(github: GitHub, pull: PullRequest, shown: PostedComment, commentedAt: string) {
  const { api, repo } = github;
  if (shown.commit !== pull.head) throw refuseMoved();
  const run = await withPermission('actions: read', () =>
    orMissing(api.rest.actions.getWorkflowRun({ ...repo, run_id: shown.runId })),
  );
  const { event, head_sha, head_branch } = run?.data ?? {};
  const isItsCheck = event === 'pull_request' && head_sha === pull.head && head_branch === pull.branch;
  const artifact = isItsCheck && (await findRunArtifact(github, shown.runId, reportArtifact(shown.suite)));
  if (!artifact) {
    throw new Refusal(
      "The check's report has expired, or was not uploaded. Run the check again, and then comment again.",
    );
  }
  if (artifact.createdAt > Date.parse(commentedAt)) {
    throw new Refusal('The check has a newer result than your comment. Read it, and then comment again.');
  }
  const file = `${nameTempPath()}.json`;
  await downloadArtifact(github, artifact, file);
  return readReport(file);
}
