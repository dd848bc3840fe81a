import type { AttemptCount, PositiveInteger } from './bounded.ts';
import type { Policy, WrittenPolicy } from './policy.ts';
import type { AttemptSpend, RecordedSpend } from './spend.ts';
import type { Counts } from './tally.ts';

export interface BaselineCounts extends Counts {
  /** Those of `runs` that ended in an error. */
  errors: AttemptCount;
}

export interface BaselineCase extends BaselineCounts {
  category: string;
  fingerprint: string;
  /** The counts of each check, rubric question and assumption, by its key. */
  checks?: Record<string, Counts>;
  /** What an attempt of the agent took, if that is known. */
  spend?: RecordedSpend;
  smoke?: true;
  covers?: string[];
  /** The day on which its quarantine ends. */
  quarantine?: string;
  /** These are the skills, subagents and commands that its attempts used. It is unset if that is not known. */
  used?: string[];
  /** The digest of the harness that led to `used`. */
  routing?: string;
  /** Where the file has a case that was added after the first recording. */
  slot?: PositiveInteger;
}

export type WeakeningKind =
  | 'lower_rate'
  | 'lower_check_rate'
  | 'fewer_attempts'
  | 'more_errors'
  | 'higher_spend'
  | 'improvement_lost'
  | 'waiver'
  | 'counts_removed'
  | 'case_removed'
  | 'case_edited'
  | 'case_moved'
  | 'quarantined'
  | 'new_case_fails'
  | 'under_bar'
  | 'lower_bar'
  | 'narrower_selection'
  | 'looser_policy'
  | 'judge_changed'
  | 'user_changed'
  | 'grader_changed'
  | 'agent_type_changed'
  | 'became_scripted'
  | 'holdouts_removed'
  | 'baseline_deleted'
  | 'suite_deleted';

/** One way in which a baseline demands less than the one before it. */
export interface Weakening {
  kind: WeakeningKind;
  subject: string;
  /** The key of the check that fell, and what it requires. */
  check?: { key: string; criterion?: string };
  /** An approval is for exactly these values. */
  before: string;
  after: string;
  /** Where the values are digests, these are the parts that differ, as far as they are known. */
  edits?: Edit[];
}

/** One key of a case or a grader. A side that does not have it has no value. */
export interface Edit {
  key: string;
  before?: string;
  after?: string;
}

export interface Approval {
  by: string;
  at: string;
  /** @pattern \S */
  note: string;
  /** The workflow run that recorded it. */
  run_url?: string;
  accepted: Weakening[];
}

/** What produced a set of attempts: by agent (and `judge`), and by rubric file. */
export interface Versions {
  models: Record<string, string[]>;
  cli_versions: Record<string, string[]>;
  rubric_versions: Record<string, string>;
}

/** What the last full recording measured, and with what. */
export interface BaselineHeader extends Versions {
  recorded: string;
  scripted: boolean;
  overall: string;
  by_category: Record<string, string>;
  /** The mean of one attempt, judge included. */
  per_attempt: AttemptSpend;
}

export interface Baseline extends BaselineHeader {
  policy: Policy;
  cases: Record<string, BaselineCase>;
  /** By each hold-out's opaque name. */
  holdouts: Record<string, BaselineCounts>;
  approvals: Approval[];
}

/** @pattern ^\d{1,9}/\d{1,9}$ */
type Fraction = string;

export interface WrittenCase extends Omit<BaselineCase, 'checks'> {
  checks?: Record<string, Fraction>;
  /** The approvals that name this case first. */
  approvals?: Approval[];
}

/** `baseline.json`. */
export interface BaselineFile extends Omit<Baseline, 'policy' | 'cases'> {
  format: 2;
  policy: WrittenPolicy;
  cases: Record<string, WrittenCase>;
}

/** By id. A map, because an id may be any text, `constructor` included. */
export const indexCases = (baseline: Baseline | undefined): Map<string, BaselineCase> =>
  new Map(Object.entries(baseline?.cases ?? {}));

export const pickCounts = ({ passes, runs, errors }: BaselineCounts): BaselineCounts => ({ passes, runs, errors });

/** Picks all that was measured of a case, as opposed to what its files say. */
export const pickMeasured = (
  line: BaselineCase,
): BaselineCounts & Pick<BaselineCase, 'checks' | 'used' | 'routing' | 'spend'> => ({
  ...pickCounts(line),
  ...(line.checks && { checks: line.checks }),
  ...(line.used && { used: line.used, routing: line.routing }),
  ...(line.spend && { spend: line.spend }),
});

export const formatFraction = ({ passes, runs }: Counts): string => `${passes}/${runs}`;

export function parseFraction(fraction: string): Counts {
  const [passes = 0, runs = 0] = fraction.split('/').map(Number);
  return { passes, runs };
}
