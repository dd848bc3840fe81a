export type Verdict = 'pass' | 'fail' | 'inconclusive';

/** Why a run ended before it had all its attempts. */
export type StopCode =
  | 'budget'
  | 'cancelled'
  | 'crash'
  | 'missing_cli'
  | 'missing_key'
  | 'no_sandbox'
  | 'spend_limit'
  | 'unauthorized'
  | 'unknown_model';

/** Reports and histories store these codes, and docs/guides/red-check.md explains each one. */
export type ReasonCode =
  | StopCode
  // The gate.
  | 'added_bar'
  | 'agent_errors'
  | 'base_unavailable'
  | 'broken_bar'
  | 'case_error'
  | 'case_failed'
  | 'drift'
  | 'flip'
  | 'limit_exceeded'
  | 'limit_not_measured'
  | 'harness_not_loaded'
  | 'not_run'
  | 'one_off_miss'
  | 'outage'
  | 'same_model'
  | 'reproduced_miss'
  | 'under_bar'
  | 'unresolved'
  // The suite and its stored files.
  | 'calibration'
  | 'holdouts_unopened'
  | 'hook_failed'
  | 'journal'
  | 'missing_shard'
  | 'new_holdouts'
  | 'no_baseline'
  | 'not_scripted'
  | 'stale_base'
  | 'silent_user'
  | 'stale_baseline'
  | 'suite_warning'
  | 'unguarded_file'
  | 'unrecorded_use'
  | 'unknown_tool'
  | 'unread_key'
  | 'unreported_calls'
  | 'unrecorded_cases'
  | 'weakening'
  // The nightly run.
  | 'broken_suite'
  | 'cost_rise'
  | 'holdouts_fell'
  | 'improved'
  | 'judge_drift'
  | 'judge_not_checked'
  | 'not_recovered'
  | 'overall_drop'
  | 'overfitting'
  // The search for guarded rules.
  | 'mutation'
  | 'rules_not_measured'
  | 'unguarded_rules'
  // A regrade.
  | 'case_gone'
  | 'kept_result'
  | 'no_journal'
  | 'other_prompt';

/** Why a run failed or was inconclusive, or what a warning is about. */
export interface Reason {
  code: ReasonCode;
  /** The case id, category, `overall`, agent or file that it concerns. */
  subject: string;
  /** Plain text that stands alone: what happened, the numbers, and what to do. */
  message: string;
  /** The two halves of `message`. They are set when many reasons may share one fix, so that it is shown only once. */
  problem?: string;
  fix?: string;
}

export const reasonWithFix = (code: ReasonCode, subject: string, problem: string, fix: string): Reason => ({
  code,
  subject,
  message: `${problem} ${fix}`,
  problem,
  fix,
});
