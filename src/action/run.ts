import { posix } from 'node:path';
import { context } from '@actions/github';

/** The workflow run that the Action is a step of. */
export interface Run {
  id: number;
  url: string;
  event: string;
  /** Who started this attempt. For a re-run, that is not who started the first. */
  actor: string;
  sha: string;
  /** Undefined for a tag or a pull request. */
  branch: string | undefined;
  defaultBranch: string;
  repoUrl: string;
  /** The project root's path from the repository's root: empty, or ending in a slash. */
  prefix: string;
  /** The suite's folder from the repository's root. It tells one suite's comments and issues from another's. */
  suite: string;
}

export function describeRun(prefix: string, evals: string): Run {
  const repoUrl = `${context.serverUrl}/${context.repo.owner}/${context.repo.repo}`;
  const branch = /^refs\/heads\/(.+)/.exec(context.ref)?.[1];
  return {
    id: context.runId,
    url: `${repoUrl}/actions/runs/${context.runId}`,
    event: context.eventName,
    actor: process.env.GITHUB_TRIGGERING_ACTOR || context.actor,
    sha: context.sha,
    branch,
    // A schedule's payload may lack the repository, but a schedule only runs on the default branch.
    defaultBranch: context.payload.repository?.default_branch ?? branch ?? 'main',
    repoUrl,
    prefix,
    suite: posix.join(prefix, evals),
  };
}
