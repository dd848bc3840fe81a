import type { Counts } from '../../../core/tally.ts';
import type { Steps } from '../../../gate/steps.ts';
import { Board } from './board.ts';
import type { CaseRole } from './case-search.ts';
import { CaseSearch } from './case-search.ts';
import type { HarnessVersion } from './steps.ts';
import { interleave } from './steps.ts';

export interface SearchCase {
  id: string;
  /** The rules that can reach the case. Only the rules of one list are removed together. */
  lists: number[][];
}

interface SearchInput {
  /** How many rules there are. */
  rules: number;
  cases: SearchCase[];
  /** A rule survives a case by being absent from this many passes. */
  runs: number;
  /** The most cases that have attempts under way. */
  width: number;
  /** Is told by how much the estimate of the attempts still to come has changed. */
  foresee?(change: number): void;
}

/** Why a rule is not measured. */
export type SearchGap = 'broken' | 'unresolved' | 'open_case' | 'no_case';

export type RuleFinding =
  | { status: 'caught'; id: string; withRule: Counts; withoutRule: Counts }
  | { status: 'survived' }
  | { status: 'not_measured'; gap: SearchGap; id?: string };

export interface SearchResult {
  rules: RuleFinding[];
  /** By case id. A case is missing if the run stopped first, or if the API or the judge spoiled its attempts. */
  roles: Map<string, CaseRole>;
}

/** Finds the rules that some case guards. docs/gate.md explains how. */
export function* searchRules({ rules, cases, runs, width, foresee }: SearchInput): Steps<SearchResult, HarnessVersion> {
  const board = new Board(width);
  const found = yield* interleave(cases, width, ({ id, lists }, clock) =>
    new CaseSearch(id, { board, clock, foresee }).run(lists, runs),
  );
  const settled = board.listSettled();
  const roles = new Map(cases.flatMap(({ id }, index) => (found[index] ? [[id, found[index]]] : [])));

  function conclude(rule: number): RuleFinding {
    const trial = settled.get(rule);
    if (trial?.result === 'caught')
      return { status: 'caught', id: trial.id, withRule: trial.base, withoutRule: trial.head };
    if (trial) return { status: 'not_measured', gap: 'broken', id: trial.id };
    if (board.unresolved.has(rule)) return { status: 'not_measured', gap: 'unresolved' };
    const reached = cases.filter(({ lists }) => lists.some((list) => list.includes(rule)));
    const open = reached.find(({ id }) => [undefined, 'errors', 'broken_copy'].includes(roles.get(id)));
    if (open) return { status: 'not_measured', gap: 'open_case', id: open.id };
    const isMeasured = reached.some(({ id }) => roles.get(id) !== 'flaky');
    return isMeasured ? { status: 'survived' } : { status: 'not_measured', gap: 'no_case' };
  }
  return { rules: Array.from({ length: rules }, (_, rule) => conclude(rule)), roles };
}
