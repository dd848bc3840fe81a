import { posix } from 'node:path';
import { context } from '@actions/github';
import type { Problem } from '../core/errors.ts';
import type { History } from '../core/history.ts';
import type { Verdict } from '../core/reason.ts';
import type { Report } from '../core/report.ts';
import type { Session } from '../core/session.ts';
import type { GitHub } from '../github/client.ts';
import type { Inputs } from './inputs.ts';

/** The workflow run that the Action is a step of. */
export interface WorkflowRun {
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

/** What every mode is given. */
export interface Job {
  session: Session;
  inputs: Inputs;
  run: WorkflowRun;
  github: GitHub;
  redact<T>(value: T): T;
  /** Reports something that went wrong without changing the verdict, as an annotation and in the summary. */
  warn(text: string): void;
}

/** What a mode hands back to be written out. Only a `pass` lets the step succeed. */
export interface StepOutcome {
  verdict: Verdict;
  /** Plain text for the log, and for the step's error when it fails. */
  headline: string;
  /** What the log ends with, in place of the report's tables and the headline. */
  log?: string;
  /** Markdown for the job summary. */
  summary: string;
  report?: Report;
  /** The nights to chart on the report's page. */
  history?: History;
  /** What kept the run from starting. */
  problems?: Problem[];
  outputs?: Record<string, string>;
  /** What later runs may ask GitHub to confirm that this run did. See `github/receipt.ts`. */
  receipts?: string[];
}

export type ActionMode = (job: Job) => Promise<StepOutcome>;
