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

/** Reports and histories store these codes, and docs/reference/codes.md explains each one. */
export type ReasonCode =
  | StopCode
  // The gate.
  | 'agent_errors'
  | 'base_unavailable'
  | 'broken_bar'
  | 'case_error'
  | 'case_failed'
  | 'drift'
  | 'flaky_case'
  | 'flip'
  | 'limit_exceeded'
  | 'limit_not_measured'
  | 'harness_not_loaded'
  | 'model_not_measured'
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
  | 'silent_user'
  | 'suite_warning'
  | 'unguarded_file'
  | 'unrecorded_use'
  | 'unknown_tool'
  | 'unread_key'
  | 'unreported_calls'
  | 'unrecorded_cases'
  | 'counts_kept'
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

/** What a step of a run found. A `gap` says why something was not measured. */
export type Finding = Reason & { level: 'failure' | 'gap' | 'warning' };

export const asFailure = (reason: Reason): Finding => ({ ...reason, level: 'failure' });
export const asGap = (reason: Reason): Finding => ({ ...reason, level: 'gap' });
export const asWarning = (reason: Reason): Finding => ({ ...reason, level: 'warning' });

/** The only place where a verdict is reached. Failures come first among its reasons. */
export function conclude(findings: Finding[]): { verdict: Verdict; reasons: Reason[]; warnings: Reason[] } {
  const pick = (wanted: Finding['level']) =>
    findings.flatMap(({ level, ...reason }) => (level === wanted ? reason : []));
  const [failures, gaps] = [pick('failure'), pick('gap')];
  const verdict = failures.length > 0 ? 'fail' : gaps.length > 0 ? 'inconclusive' : 'pass';
  return { verdict, reasons: [...failures, ...gaps], warnings: pick('warning') };
}

export const wouldPass = (findings: Finding[]): boolean => findings.every(({ level }) => level === 'warning');
