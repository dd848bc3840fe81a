import type { AgentDefinition } from './agent.ts';
import type { Case } from './case.ts';
import type { LocatedValue, Problem } from './errors.ts';
import type { ProjectFiles } from './harness.ts';
import type { Rules } from './policy.ts';

/** A suite, read and validated. Its paths are relative to `root`, with forward slashes, unless they say otherwise. */
export interface Suite {
  /** The project root, absolute. */
  root: string;
  /** The suite's folder, usually `evals`. */
  dir: string;
  project: ProjectFiles;
  config: Config;
  /** The tuned cases. Hold-outs are read separately, and only by the flows that may run them. */
  cases: Case[];
  /** What the judge's definition names, what its `harness` matches, and what those import. */
  judgeFiles: string[];
  warnings: Problem[];
}

export interface Budget {
  usd?: number;
  minutes?: number;
}

/** US dollars for a million tokens. */
export interface Price {
  input: number;
  output: number;
  cache_write?: number;
  cache_read?: number;
}

/** `passbar.yaml` with its defaults filled in. */
export interface Config {
  agents: Record<string, AgentDefinition>;
  judge?: AgentDefinition;
  /** The keys that all cases share, as they were written. */
  defaults?: LocatedValue;
  rules: Rules;
  /** The reasons given for category bars. */
  why: Record<string, string>;
  budget: Record<'run' | 'check' | 'drift' | 'baseline', Budget>;
  concurrency: number;
  /** Seconds for one attempt. */
  timeout: number;
  prices: Record<string, Price>;
  /** The command that installs or builds in a copy of the base commit. */
  baseSetup?: string[];
}
