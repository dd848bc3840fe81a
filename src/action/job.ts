import { posix } from 'node:path';
import { context } from '@actions/github';
import type { Problem } from '../core/errors.ts';
import type { History } from '../core/history.ts';
import type { Verdict } from '../core/reason.ts';
import type { Report } from '../core/report.ts';
import type { Session } from '../core/session.ts';
import type { GitHub } from '../github/client.ts';
import { gitPaths } from '../system/git/git.ts';
import type { Inputs } from './inputs.ts';

/** This is the workflow run that the Action is a step of. */
export interface WorkflowRun {
  id: number;
  url: string;
  event: string;
  /** This person started this attempt of the run. For a re-run, someone else may have started the first. */
  actor: string;
  sha: string;
  /** This is undefined for a tag or a pull request. */
  branch: string | undefined;
  defaultBranch: string;
  repoUrl: string;
  /** This is the project root, relative to the repository's root. It is empty or ends in a slash. */
  prefix: string;
  /**
   * This is the suite's folder, relative to the repository's root. It keeps the comments and issues of suites apart.
   */
  suite: string;
}

export function describeRun(prefix: string, evals: string): WorkflowRun {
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

/** Returns the suite's folder if the repository has other suites too, so that titles tell them apart. */
export async function nameAmongSuites({ session, run }: Job): Promise<string | undefined> {
  const configs = await gitPaths(session.root, ['ls-files', '-z', '--', ':(top,glob)**/passbar.yaml']).catch(() => []);
  return configs.length > 1 ? run.suite : undefined;
}

/** Every mode is given this. */
export interface Job {
  session: Session;
  inputs: Inputs;
  run: WorkflowRun;
  github: GitHub;
  redact<T>(value: T): T;
  /** Reports something that went wrong without changing the verdict, as an annotation and in the summary. */
  warn(text: string): void;
  /** Reports, as an annotation, that something optional is missing. */
  notice(text: string): void;
}

/** A mode returns this to be written out. Only a `pass` lets the step succeed. */
export interface StepOutcome {
  verdict: Verdict;
  /** This plain text goes to the log, and is the step's error when it fails. */
  headline: string;
  /** The log ends with this, in place of the report's tables and the headline. */
  log?: string;
  /** This is the markdown of the job summary. */
  summary: string;
  report?: Report;
  /** The report's page shows these nightly runs in a chart. */
  history?: History;
  /** These problems kept the run from starting. */
  problems?: Problem[];
  outputs?: Record<string, string>;
  /** Later runs use these to confirm what this run did. See `github/receipt.ts`. */
  receipts?: string[];
}

export type ActionMode = (job: Job) => Promise<StepOutcome>;
