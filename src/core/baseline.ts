import type { AttemptSpend } from './attempt.ts';
import type { Policy } from './policy.ts';
import type { Counts } from './tally.ts';

export interface BaselineCounts extends Counts {
  /** Those of `runs` that ended in an error. The file keeps them apart from its `runs`, which are the graded attempts. */
  errors: number;
}

export interface BaselineCase extends BaselineCounts {
  category: string;
  fingerprint: string;
  /** What an attempt of the agent took. The first release did not store it. */
  spend?: AttemptSpend;
  smoke?: true;
  covers?: string[];
  /** These are the skills, subagents and commands that its attempts used. It is unset if that is not known. */
  used?: string[];
}

export type WeakeningKind =
  | 'lower_rate'
  | 'fewer_attempts'
  | 'more_errors'
  | 'higher_spend'
  | 'improvement_lost'
  | 'waiver'
  | 'case_removed'
  | 'case_edited'
  | 'case_moved'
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
  before: string;
  after: string;
}

export interface Approval {
  by: string;
  at: string;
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

/** `baseline.json`. All but `policy`, `cases`, `holdouts` and `approvals` describes the last full recording. */
export interface Baseline extends Versions {
  format: 1;
  recorded: string;
  scripted: boolean;
  overall: string;
  by_category: Record<string, string>;
  /** The mean of one attempt, judge included. */
  per_attempt: { tokens: number; usd: number | null; duration_ms: number };
  policy: Policy;
  cases: Record<string, BaselineCase>;
  /** By each hold-out's opaque name. */
  holdouts: Record<string, BaselineCounts>;
  approvals: Approval[];
}

/** By id. A map, because an id may be any text, `constructor` included. */
export const indexCases = (baseline: Baseline | undefined): Map<string, BaselineCase> =>
  new Map(Object.entries(baseline?.cases ?? {}));

export const pickCounts = ({ passes, runs, errors }: BaselineCounts): BaselineCounts => ({ passes, runs, errors });

/** Picks all that was measured of a case, as opposed to what its files say. */
export const pickMeasured = (line: BaselineCase): BaselineCounts & Pick<BaselineCase, 'used' | 'spend'> => ({
  ...pickCounts(line),
  ...(line.used && { used: line.used }),
  ...(line.spend && { spend: line.spend }),
});

export const formatFraction = ({ passes, runs }: Counts): string => `${passes}/${runs}`;
