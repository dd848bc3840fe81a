import type { Session } from '../flows/session.ts';
import type { Verdict } from '../gate/decision.ts';
import type { History } from '../gate/drift/history.ts';
import type { GitHub } from '../github/client.ts';
import type { Report } from '../report/report.ts';
import type { Problem } from '../suite/problems.ts';
import type { Inputs } from './inputs.ts';
import type { Run } from './run.ts';

/** What every mode is given. */
export interface Job {
  session: Session;
  inputs: Inputs;
  run: Run;
  github: GitHub;
  redact<T>(value: T): T;
  /** Reports something that went wrong without changing the verdict, as an annotation and in the summary. */
  warn(text: string): void;
}

/** What a mode hands back to be written out. Only a `pass` lets the step succeed. */
export interface Outcome {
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

export type Mode = (job: Job) => Promise<Outcome>;
