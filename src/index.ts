import { resolve } from 'node:path';
import { UsageError } from './core/errors.ts';
import type { Filters, Report } from './core/report.ts';
import { createSession, type Progress, type Session } from './core/session.ts';
import { check as checkFlow } from './flows/check/check.ts';
import { compare as compareFlow } from './flows/compare/reports.ts';
import { run as runFlow } from './flows/run/run.ts';
import type { Comparable, Comparison } from './gate/comparison.ts';
import { openMergeBase } from './project/revision.ts';

export type { Attempt } from './core/attempt.ts';
export { type Problem, UsageError } from './core/errors.ts';
export type { Mutant } from './core/mutation.ts';
export { ProviderError } from './core/peer-failures.ts';
export type { Reason, Verdict } from './core/reason.ts';
export type { Row } from './core/report.ts';
export type { ToolCall, Transcript } from './core/transcript.ts';
export type {
  ModuleAgent,
  ModuleRequest,
  ReportedTranscript,
  Tool,
  ToolsFactory,
  Verifier,
} from './core/user-code.ts';
export type { Comparable, Comparison, Filters, Progress, Report };

export interface Options {
  /** The project root. Default: the current folder. */
  cwd?: string;
  /** The suite's folder. Default: `evals`. */
  evals?: string;
  scripted?: boolean;
  /** The report's `version`. */
  label?: string;
  /** True takes matching attempts of the last 24 hours from the journal. False also keeps a check from replaying. */
  reuse?: boolean;
  /** Default: `process.env`. */
  env?: Record<string, string | undefined>;
  /** Ends the run with an inconclusive report of what it has. */
  signal?: AbortSignal;
  onProgress?(progress: Progress): void;
  /** Takes warnings, the estimate, and what your agents' code prints. */
  onNote?(text: string): void;
}

export interface RunOptions extends Options, Filters {
  /** Attempts of each case. Default: the config's `runs`. */
  runs?: number;
  /** The agents use this model in place of the config's. */
  model?: string;
}

export interface CheckOptions extends Options {
  /** A git ref. Without one, every case is compared with the working tree's baseline. */
  base?: string;
  /** With `base`, also warn of new or edited rules that no case guards. */
  mutate?: boolean;
}

export interface MutateOptions extends Omit<Options, 'reuse'> {
  /** Only the rules in the files that these globs match. */
  files?: string[];
  agents?: string[];
  /** A git ref. Only the rules that were added or edited since then are tried. */
  base?: string;
  /** The verdict is `fail` if less than this share of the rules is guarded. */
  min?: number;
}

const sessionOf = (options: Options): Session =>
  createSession({
    root: resolve(options.cwd ?? '.'),
    evals: options.evals ?? 'evals',
    scripted: options.scripted ?? false,
    env: options.env ?? process.env,
    signal: options.signal ?? new AbortController().signal,
    log: { note: (text) => options.onNote?.(text), progress: (progress) => options.onProgress?.(progress) },
  });

/** Measures cases. A failed case is in the report; only bad files or options reject, with a `UsageError`. */
export async function run(options: RunOptions = {}): Promise<Report> {
  const { runs, model, label, reuse } = options;
  if (runs !== undefined && !(Number.isInteger(runs) && runs > 0)) {
    throw new UsageError({ message: `\`runs\` is ${runs}.`, fix: 'Give a whole number from 1 up.' });
  }
  return runFlow(sessionOf(options), { runs, model, label, reuse, filters: options });
}

/** Runs the gate. Its verdict is in the report; only bad files or options reject, with a `UsageError`. */
export async function check(options: CheckOptions = {}): Promise<Report> {
  const session = sessionOf(options);
  const base = options.base === undefined ? undefined : await openMergeBase(session.root, options.base);
  return checkFlow(session, { base, label: options.label, reuse: options.reuse, mutate: options.mutate });
}

/** Finds the rules of the harness that no case guards. They are in the report's `mutants`. */
export async function mutate(options: MutateOptions = {}): Promise<Report> {
  const { files, agents, min, label } = options;
  if (min !== undefined && !(min >= 0 && min <= 1)) {
    throw new UsageError({ message: `\`min\` is ${min}.`, fix: 'Give a share from 0 to 1.' });
  }
  const session = sessionOf(options);
  const base = options.base === undefined ? undefined : await openMergeBase(session.root, options.base);
  return (await import('./flows/mutate/mutate.ts')).mutate(session, { files, agents, base, min, label });
}

/** Aligns two reports by id. Each is a report or the path of one. */
export const compare = (before: Comparable | string, after: Comparable | string): Promise<Comparison> =>
  compareFlow(before, after);
