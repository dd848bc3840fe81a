import type { PositiveInteger, WholeNumber } from './bounded.ts';
import { type ComponentUse, labelComponent } from './components.ts';
import type { Reason } from './reason.ts';
import type { RunCost } from './spend.ts';
import { noSpend } from './spend.ts';
import type { AttemptOutcome, Counts, ErrorSource, GradingStage } from './tally.ts';
import type { Transcript, Usage, UsageByModel } from './transcript.ts';

export interface CheckResult {
  /** The digest under which the baseline counts this check. Without one, only the case as a whole is guarded. */
  key?: string;
  /** What was required, in the user's terms: `number: 1280`, or a rubric's question. */
  criterion: string;
  pass: boolean;
  /** What was found instead, or the judge's reasoning. */
  reason: string;
  /** A verifier's own score. */
  score?: number;
  /** The turn of a conversation that the result is about, counted from 1. */
  turn?: WholeNumber;
}

/** The judge's verdict on one answer. */
export interface Judgement {
  pass: boolean;
  score: number;
  /** The failed question that fails the answer. It is absent for a pass. */
  missed?: CheckResult;
  items: CheckResult[];
  usage: Usage;
  usd: number | null;
  model?: string;
  /** The case's `judge_reads`. */
  reads?: 'answer' | 'actions' | 'trace';
  /** How a transcript too long for the judge was cut. */
  cut?: string;
}

export interface Grade {
  pass: boolean;
  /** From 0 to 1. */
  score: number;
  /** The first criterion that failed, and why. Both are empty for a pass. */
  criterion: string;
  reason: string;
  /** The turn in which that criterion failed, if it failed in one turn. */
  turn?: WholeNumber;
  checks: CheckResult[];
  /** What the case takes for granted, such as an answer that is not empty. These are guarded, and decide no pass. */
  assumptions?: CheckResult[];
  judgement?: Judgement;
}

export interface ToolUse {
  calls: WholeNumber;
  errors: WholeNumber;
  invalid_arguments: WholeNumber;
  denied: WholeNumber;
  /** How many of the denied calls a hook or the harness's own permissions stopped. */
  blocked?: WholeNumber;
  duration_ms: number;
}

export interface Attempt {
  /** Counts from 1 for each case and run. */
  number: PositiveInteger;
  outcome: AttemptOutcome;
  /** Whose error it was. A failed attempt has one too, if an error ended it after it had failed a check. */
  error?: ErrorSource;
  /** Set for an error in reading the structured output, or in grading. `checks` includes the verifier. */
  stage?: GradingStage;
  /** Null for an error. */
  score: number | null;
  /** A very long answer is cut here. The journal has all of it. */
  answer: string;
  /** The first criterion that failed. */
  criterion?: string;
  /** Why it failed or what the error was. Empty for a pass. */
  reason: string;
  /** The keys of the checks, rubric questions and assumptions that passed. One that was not reached is in neither list. */
  passed_checks?: string[];
  /** Those that failed, by key. */
  failed_checks?: Record<string, Pick<CheckResult, 'criterion' | 'reason'>>;
  /** The turn in which a conversation went wrong, if one turn did. Long texts are cut. */
  failed_turn?: { number: WholeNumber; of: WholeNumber; prompt: string; reply: string };
  tool_calls: WholeNumber;
  tool_errors: WholeNumber;
  /** By tool name. */
  tools?: Record<string, ToolUse>;
  /** The agent's own tokens and cost, without the judge's. Null means that the price is unknown. */
  tokens: number;
  usd: number | null;
  by_model?: UsageByModel;
  duration_ms: number;
  judge?: { tokens: number; usd: number | null; model?: string; cut?: string };
  /** The simulated user's tokens and cost, and how many turns it wrote. */
  user?: { tokens: number; usd: number | null; model?: string; turns: WholeNumber };
  /** How many requests to a model the gateway saw, for a module, a command or a service. */
  model_calls?: number;
  model?: string;
  cli_version?: string;
  sandbox?: 'bubblewrap' | 'none';
  /** What this attempt showed to be unguarded. The report's `warnings` has each of them once. */
  warnings?: Reason[];
  /** The skills, subagents and commands whose text reached the model. Set for every attempt of a coding CLI. */
  used?: Pick<ComponentUse, 'kind' | 'name'>[];
  /** The parts of a coding CLI's harness that did not load. */
  not_loaded?: string[];
  /** Taken from an earlier run's journal. */
  reused?: true;
}

/**
 * Only a failure of the API or the judge is replaced, and left out of the pass rate. An error of the agent counts as not passing, and so
 * does one in a check or a verifier, because a bad answer may be what caused it.
 */
export const isCounted = ({ outcome, error, stage }: Attempt): boolean =>
  outcome !== 'error' || error === 'agent' || (stage === 'checks' && error !== 'api');

type CheckedAttempt = Pick<Attempt, 'outcome' | 'model_calls' | 'passed_checks' | 'failed_checks'>;

/** An agent whose baseline called its model through the gateway must go on doing so. A cache would hide any change. */
export const observedCheck = { key: 'observed', criterion: 'the agent is seen to call its model' };

/** Every case takes for granted that its attempts end without an error. This also covers those that are replaced. */
export const measuredCheck = { key: 'measured', criterion: 'the attempt ends without an error' };

export const listsCallsCriterion = 'the agent reports its calls';

/** Says whether an attempt passed one check. Returns undefined if the check was not reached. */
export function passedCheck(attempt: CheckedAttempt, key: string): boolean | undefined {
  const { outcome, model_calls, passed_checks, failed_checks } = attempt;
  if (key === observedCheck.key) return model_calls === undefined || outcome === 'error' ? undefined : model_calls > 0;
  if (key === measuredCheck.key) return outcome !== 'error';
  return failed_checks?.[key] ? false : passed_checks?.includes(key) || undefined;
}

export function countCheck(attempts: CheckedAttempt[], key: string): Counts {
  const results = attempts.flatMap((attempt) => passedCheck(attempt, key) ?? []);
  return { passes: results.filter(Boolean).length, runs: results.length };
}

/** Counts every check that any of the attempts reached, by key. */
export function countChecks(attempts: CheckedAttempt[]): Record<string, Counts> {
  const keys = attempts.flatMap(({ passed_checks = [], failed_checks = {} }) => [
    ...passed_checks,
    ...Object.keys(failed_checks),
  ]);
  if (attempts.some(({ model_calls }) => model_calls !== undefined)) keys.push(observedCheck.key);
  return Object.fromEntries([...new Set(keys)].sort().map((key) => [key, countCheck(attempts, key)]));
}

/** Lists what any of the attempts used, or returns undefined if none of them says. */
export const listUsed = (attempts: Attempt[]): string[] | undefined =>
  attempts.some(({ used }) => used)
    ? [...new Set(attempts.flatMap(({ used = [] }) => used.map(labelComponent)))].sort()
    : undefined;

export const getAttemptCost = (attempt: Attempt): RunCost => ({
  agent: attempt,
  judge: attempt.judge ?? noSpend,
  user: attempt.user,
});

/** One line of a journal. Secrets are already redacted, and hold-outs never get here. */
export interface JournalEntry {
  /** The journal adds this when it writes a line. */
  format?: 1;
  case: string;
  /** `head`, `base`, or `reverted:<file>`. */
  harness: string;
  /** Equal keys mean the same harness, agent, model, case and judge. */
  key: string;
  at: string;
  scripted?: true;
  /** The prompt as sent. */
  prompt: string;
  attempt: Attempt;
  transcript?: Transcript;
  grade?: Grade;
}
