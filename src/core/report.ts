import type { Attempt, JournalEntry } from './attempt.ts';
import type { Approval, BaselineCase, BaselineCounts, Versions, Weakening } from './baseline.ts';
import type { PositiveInteger, WholeNumber } from './bounded.ts';
import type { Quarantine } from './case.ts';
import { UsageError } from './errors.ts';
import type { Mutant } from './mutation.ts';
import type { WrittenPolicy } from './policy.ts';
import type { Reason, Verdict } from './reason.ts';
import type { ReplayedCase, ReplaySummary } from './recording.ts';
import type { AttemptSpend, RunCost } from './spend.ts';
import type { CaseStatus, Counts } from './tally.ts';

/** `pr` is the change under test, and `drift` is a fall that the base commit shares. */
export type Cause = 'pr' | 'drift' | 'unknown';

/** What caused a flip. */
export interface Attribution {
  cause: Cause;
  /** The base commit fails it too. The cause is then `drift` only with evidence that the base ran its own files. */
  base_fails?: true;
  /** The issue in which a nightly run has reported this fall. */
  issue?: string;
  /** Set when one check flipped, and not the case as a whole. All the counts here are then that check's. */
  check?: { key: string; criterion: string; head: Counts };
  /** The case's attempts on the base commit's harness. */
  base?: Counts;
  /** The one changed file without which the case passes, and its attempts with that file reverted. */
  file?: {
    path: string;
    reverted: Counts;
    /** Its first changed line. */
    line?: number;
  };
  /** Why no file is named, or why the cause is unknown. */
  note?: string;
}

/** A category, or the whole run. */
export interface Group {
  name: string;
  cases: WholeNumber;
  bar: number | null;
  /** The baseline's rate over the same cases. */
  baseline: number | null;
  rate: number | null;
  /** A 95% interval for `rate`. */
  interval: [number, number] | null;
  /** `warn` is under the bar but within noise. */
  result: 'pass' | 'warn' | 'fail' | 'not_measured';
  /** Set when the group as a whole has fallen, beyond noise. */
  cause?: Cause;
  /** In a comparison: the largest difference between `rate` and `baseline` that noise explains. */
  margin?: number;
}

/** What an agent said, or a call of `tool` with its arguments as `text`. Long texts are cut. */
export interface ContrastStep {
  text: string;
  tool?: string;
  error?: string;
  /** It stands for so many steps that are left out. */
  skipped?: WholeNumber;
}

/** A failed attempt beside one of the base commit, from where they part. */
export interface Contrast {
  prompt: string;
  /** The turn that the steps are from, unless it is the first. */
  turn?: { number: WholeNumber; of: WholeNumber; prompt: string };
  /** How many calls both made alike in that turn, before these steps. */
  shared_calls: WholeNumber;
  now: ContrastStep[];
  before?: ContrastStep[];
}

export interface Row {
  id: string;
  /** Set if the case has a list of agents. Its rows, one for each agent, have the same value here. */
  shared_id?: string;
  category: string;
  /** Absent for a removed case. */
  agent?: string;
  source?: { file: string; line: number };
  fingerprint?: string;
  /** What grades the case, such as `checks` or `checks+judge`. */
  grader?: string;
  /** The case's own checks expect tool errors. */
  expects_tool_errors?: true;
  status: CaseStatus;
  /** Whether the case is passing; null if it was not measured. */
  pass: boolean | null;
  score: number | null;
  passes: WholeNumber;
  runs: WholeNumber;
  errors: WholeNumber;
  baseline: BaselineCounts | null;
  change: 'flip' | 'fixed' | 'held' | 'unresolved' | 'new' | 'edited' | 'removed' | null;
  cause?: Attribution['cause'];
  attribution?: Omit<Attribution, 'cause'>;
  attempts: Attempt[];
  /** The attempts that a check made on the base commit, if any. */
  base_attempts?: Attempt[];
  /** Set for a case that a check or a nightly run shows as failing. */
  contrast?: Contrast;
  /** For a coding CLI, the digest of the harness that led it to the skills, subagents and commands that it used. */
  routing?: string;
  /** Set if the change replays this case's recording. */
  replay?: ReplayedCase;
}

/** What an attempt takes now, beside what it took on the base commit or in the baseline. */
export interface SpendChange {
  against: 'base' | 'baseline';
  before: AttemptSpend;
  now: AttemptSpend;
  /** When a limit is broken, the cases that are over it. */
  over_limit?: string[];
}

export interface LeftOut {
  why: 'smoke' | 'covers' | 'impacted' | 'unchanged';
  cases: WholeNumber;
  /** For `impacted`, the changed components that the cases do not use. For `unchanged`, their agents. */
  names: string[];
}

/** What is approved and recorded when one name is accepted. */
export interface Offer {
  name: string;
  weakenings: Weakening[];
  /** The baseline's new lines, by id. Null removes one. */
  cases: Record<string, BaselineCase | null>;
}

/** A case that this change makes fail one check in every attempt, and always with the same result. */
export interface OutdatedCase {
  id: string;
  /** What the case requires, such as `number: 30`. */
  criterion: string;
  /** What the check found instead. */
  reason: string;
}

/** All that blocks a change and can be accepted. It needs no other file than the baseline. */
export interface Acceptable {
  /** Case ids, categories and settings, such as `refund`, `bars.tone` or `judge`. */
  names: string[];
  /** Editing these cases keeps them guarded. Accepting their drops would record them as failing. */
  outdated: OutdatedCase[];
  /** One for each name. */
  offers: Offer[];
  /** The config's policy and the names of the hold-outs. They are recorded once all their weakenings are accepted. */
  settings: { policy: WrittenPolicy; holdouts: string[] };
}

export interface QuarantinedCase extends Quarantine {
  id: string;
  /** An `expired` case is guarded again. A `recovered` one passed as many attempts in a row as a baseline has. */
  state: 'active' | 'recovered' | 'expired';
  /** Absent if this run did not measure it. */
  counts?: Counts;
}

export interface Shard {
  /** Counts from 1. */
  index: PositiveInteger;
  of: PositiveInteger;
}

export function parseShard(text: string): Shard {
  const [index = 0, of = 0] = /^(\d+)\/(\d+)$/.exec(text.trim())?.slice(1).map(Number) ?? [];
  if (index >= 1 && index <= of) return { index, of };
  throw new UsageError({ message: `"${text}" is not a shard.`, fix: 'Write it as i/n, from 1/n to n/n.' });
}

/** Each filter that is given must match; a list matches by any of its values. */
export interface Filters {
  case?: string[];
  category?: string[];
  tag?: string[];
  agent?: string[];
  smoke?: boolean;
}

/** What `merge` needs to choose the same cases and attempts as the shards did. */
export interface ShardOptions {
  filters?: Filters;
  runs?: WholeNumber;
  onlyNew?: boolean;
  mutate?: boolean;
  model?: string;
}

export interface Report extends Versions {
  format: 1;
  /** Names the run's files under `.passbar`. */
  id: string;
  /** The run's label. */
  version: string;
  mode: 'run' | 'check' | 'baseline' | 'drift' | 'regrade' | 'compare' | 'mutate';
  scripted: boolean;
  started: string;
  duration_ms: number;
  verdict: Verdict;
  reasons: Reason[];
  warnings: Reason[];
  /** Cases. A check with `total` 0 found nothing to run. */
  passed: WholeNumber;
  total: WholeNumber;
  /** By k: the chance that k attempts of a case all pass, averaged over cases. */
  pass_k: Record<string, number>;
  categories: Group[];
  overall: Group;
  /** What this run paid for: reused attempts are left out, attempts on the base harness are in. */
  cost: RunCost;
  /** Every attempt of the run, also those on the base commit, of hold-outs and from earlier runs. */
  attempts?: WholeNumber;
  /** The rows' `runs` leave out every attempt that ended in an error. */
  errors_not_counted?: true;
  spend?: SpendChange;
  /** In a comparison: the names of its sides. The results of `before` stand where a check has the baseline's. */
  sides?: { before: string; after: string };
  /** The model that `run --model` used in place of the config's. */
  model?: string;
  /** The rules that `mutate` tried, or the new rules that a check tried. */
  mutants?: Mutant[];
  /** These cases passed without any of the rules. It is set only if all the rules of their agents were tried. */
  guard_nothing?: string[];
  /** The gateway saw no request of these agents, so their calls and cost are only what they reported. */
  unobserved?: string[];
  /** How many attempts came from earlier runs. */
  reused: WholeNumber;
  replay?: ReplaySummary;
  /** The base commit of a check, and the changed files that selected cases. */
  base?: string;
  triggers: string[];
  /** These changed files belong to no agent, case or judge. Those in the project come first. */
  ignored?: string[];
  /** The cases that a check did not run, by why. */
  left_out?: LeftOut[];
  /** A check measured these agents as services that were already running, perhaps at another commit. */
  not_started?: string[];
  /** On a check that something acceptable blocks. */
  accept?: Acceptable;
  /** On a check or a nightly run: every case of the suite that has `quarantine`. */
  quarantined?: QuarantinedCase[];
  /** On a check: the command that accepts the same names. */
  accept_with?: string;
  /** On a check: the cases and categories that blocked this change, now or before. Its next check starts with them as suspects. */
  suspects?: string[];
  /** Weakenings that no approval covers. */
  unapproved: Weakening[];
  /** The approvals new in this change. One that GitHub has not `confirmed` is self-declared. */
  approvals: (Approval & {
    confirmed: boolean;
    /** The author of the pull request accepted their own change. */
    by_author?: true;
  })[];
  /** Hold-outs appear as these counts and nowhere else. */
  holdouts?: Counts & {
    cases: WholeNumber;
    passing: WholeNumber;
    rate: number | null;
    baseline: number | null;
    /** By opaque name, for those that got all their attempts. */
    counts: Record<string, BaselineCounts>;
  };
  /** Set on one machine's part of a run. Shards of one run have the same `plan` and `options`. */
  shard?: Shard & {
    plan: string;
    options: ShardOptions;
    /** Its transcripts, as many as fit, for the merge's journal. */
    journal?: JournalEntry[];
  };
  /** The file that contains the full transcripts, relative to the project root. */
  journal: string | null;
  rows: Row[];
}
