import type { BaselineCounts } from '../core/baseline.ts';
import type { Rules } from '../core/policy.ts';
import type { Finding } from '../core/reason.ts';
import { conclude } from '../core/reason.ts';
import type { Attribution, Group, SpendChange } from '../core/report.ts';
import type { RecordedSpend } from '../core/spend.ts';
import type { Counts } from '../core/tally.ts';

/** A bar that broke only because of a flip is left out: the case itself is remembered. */
export function listBlockers({ findings, categories, overall }: Decision): string[] {
  const cases = conclude(findings).reasons.filter(
    ({ code }) => code === 'flip' || code === 'reproduced_miss' || code === 'unresolved',
  );
  const groups = [...categories, overall].filter(({ result, cause }) => result === 'fail' && cause);
  return [...cases.map(({ subject }) => subject), ...groups.map(({ name }) => name)];
}

export interface GateCase {
  id: string;
  category: string;
  agent?: string;
  /** The counts that the case is held to. */
  baseline?: BaselineCounts;
  /** The same for each of its checks, by key. */
  baselineChecks?: Record<string, Counts>;
  /** One of the checks or questions that its author wrote always passed in the baseline. */
  hasSteadyCheck?: boolean;
  /** An approval accepts this case's misses although its category's bar is 100%. */
  waived?: boolean;
  /** An approval accepts that this change makes it worse, so it is compared with its new baseline and not with the base. */
  accepted?: boolean;
  /** An approval accepts that this change makes it cost more, so its cost is not compared with the base. */
  acceptedSpend?: boolean;
  /** This change adds, edits or records it. So its baseline counts do not say that the base passes it. */
  isChanged?: boolean;
  /** What an attempt of it took in the baseline. */
  baselineSpend?: RecordedSpend;
  /** Its first round has at least this many attempts, because a recording is read whole. */
  firstRound?: number;
  /** The head and the base are the same program in this case. It gets only its first round, and nothing can be held against it. */
  isUnchanged?: boolean;
}

export interface GateInput {
  cases: GateCase[];
  rules: Rules;
  /** There is a base commit to ask attempts of. With none, the baseline decides alone. */
  hasBase?: boolean;
  /** The cases and categories that blocked an earlier run of this change. They start as suspects. */
  blockedBefore?: ReadonlySet<string>;
  /** The cases and groups whose fall a nightly run has reported, each with the address of its issue if it has one. It may be filled between rounds. */
  reported?: ReadonlyMap<string, string | undefined>;
  /** Even a case that is expected to fail gets `runs` attempts, so that rates can be compared between runs. */
  fullFirstRound?: boolean;
  /** Start a trial while other cases are still screened. That saves time, and changes neither the attempts nor the decision. */
  runsAhead?: boolean;
  /** Only these cases are decided, each by itself. Other machines have the rest. */
  only?: ReadonlySet<string>;
}

export type CaseChange = 'flip' | 'fixed' | 'held' | 'unresolved';

export interface Decision {
  findings: Finding[];
  /** For each measured case that has something to be compared with. */
  changes: Map<string, CaseChange>;
  attributions: Map<string, Attribution>;
  categories: Group[];
  overall: Group;
  /** The cases that needed the base commit, and for which it was of no use. */
  withoutBase?: Set<string>;
  spend?: SpendChange;
}
