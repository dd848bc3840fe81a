import type { WholeNumber } from './bounded.ts';
import type { Reason } from './reason.ts';
import type { Counts } from './tally.ts';

export type RuleKind = 'text' | 'tool' | 'hook' | 'skill' | 'subagent' | 'command';

/** Where a rule of the harness is, and what it says. For all kinds but `text`, the text starts with its name. */
export interface RulePlace {
  kind: RuleKind;
  file: string;
  line: WholeNumber;
  text: string;
}

/** A rule, and what happened without it. */
export interface Mutant extends RulePlace {
  status: 'caught' | 'survived' | 'not_measured';
  /** The search ends at the first case that catches a rule, so other cases may guard it too. */
  caught_by: string[];
  /** That case's attempts, side by side. */
  with_rule?: Counts;
  without_rule?: Counts;
  /** Why the rule is not measured. */
  note?: string;
}

export function countMutants(mutants: Mutant[]): Record<Mutant['status'], number> {
  const having = (wanted: Mutant['status']) => mutants.filter(({ status }) => status === wanted).length;
  return { caught: having('caught'), survived: having('survived'), not_measured: having('not_measured') };
}

/** What came of the drafts for one rule. */
export interface RuleSuggestion {
  rule: RulePlace;
  proved?: { id: string; withRule: Counts; withoutRule: Counts };
  discarded: { id: string; why: string }[];
  /** Why the rule did not get a fair try. */
  unfinished?: string;
}

/** The result of `suggest`. */
export interface Suggestions {
  rules: RuleSuggestion[];
  /** The file for review, from the project root. There is none if no draft was proved. */
  file: string | undefined;
  /** The commands that add the reviewed cases to the gate. */
  next: string[];
  /** Why the work is incomplete. */
  gaps: Reason[];
  warnings: Reason[];
  scripted: boolean;
  /** In US dollars: for finding the unguarded rules, for the drafts, and for their proofs. Null if a price is unknown. */
  usd: Record<'search' | 'drafts' | 'proofs', number | null>;
  attempts: number;
}
