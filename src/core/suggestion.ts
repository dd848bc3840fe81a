import type { RulePlace } from './mutation.ts';
import type { Reason } from './reason.ts';
import type { Counts } from './tally.ts';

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
