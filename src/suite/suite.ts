import type { Rules } from '../gate/policy.ts';
import type { Problem } from './problems.ts';
import type { AgentDefinition } from './schema/agents.ts';
import type { Check } from './schema/checks.ts';

/** A suite, read and validated. Its paths are relative to `root`, with forward slashes, unless they say otherwise. */
export interface Suite {
  /** The project root, absolute. */
  root: string;
  /** The suite's folder, usually `evals`. */
  dir: string;
  config: Config;
  /** The tuned cases. Hold-outs are read apart, and only by the flows that may run them. */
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
  rules: Rules;
  /** The reasons given for category bars. */
  why: Record<string, string>;
  budget: Record<'run' | 'check' | 'drift' | 'baseline', Budget>;
  concurrency: number;
  /** Seconds for one attempt. */
  timeout: number;
  prices: Record<string, Price>;
}

export interface Rubric {
  file: string;
  version: string;
  bar: number;
  /** Yes/no questions of fact; yes is the good answer. */
  questions: string[];
  /** Anchors: answers with the yes or no that each question earns. */
  examples: { answer: string; answers: boolean[]; why?: string }[];
  fingerprint: string;
}

export interface Case {
  /** For a hold-out this is an opaque name, safe to write anywhere. */
  id: string;
  /** Set on hold-outs only. The real id is for the agent and the scripted model, and is never written. */
  holdout?: { id: string };
  category: string;
  agent: string;
  /** The texts for the agent's template, files already read: `prompt`, `input_diff` and each of `inputs`. */
  inputs: Record<string, string>;
  /** The fixture folder, absolute. */
  workspace?: string;
  expected?: unknown;
  /** A `json_schema` given as a file is already read. */
  checks: Check[];
  verify?: string;
  rubric?: Rubric;
  mustMention: string[];
  unacceptable: string[];
  judgeReads: 'answer' | 'actions' | 'trace';
  /** Answers that the code checks must accept, and must reject. */
  samples: { good: string[]; bad: string[] };
  smoke: boolean;
  covers: string[];
  tags: string[];
  difficulty?: string;
  origin?: string;
  source: { file: string; line: number };
  /** The fixtures, rubric and verifier that the case reads. */
  files: string[];
  /** Covers the agent's name, what is asked and how it is graded; not the id, category, `smoke` or `covers`. */
  fingerprint: string;
}
