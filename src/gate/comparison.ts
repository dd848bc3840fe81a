import type { Reason, ReasonCode, Verdict } from '../core/reason.ts';
import type { AttemptSpend } from '../core/spend.ts';
import { meanSpend } from '../stats/estimates.ts';

/** The least that a report needs for `compare`. */
export interface Comparable {
  scripted?: boolean;
  rows: {
    id: string | number;
    /** Null if the case was not measured. */
    pass: boolean | null;
    score?: number | null;
    change?: string | null;
    attempts?: ({ tool_calls: number; tool_errors: number } & Partial<AttemptSpend>)[];
  }[];
}

export interface ComparedSide {
  pass: boolean | null;
  score: number | null;
  /** Means for one attempt, where the report has attempts. */
  tool_calls: number | null;
  tool_errors: number | null;
}

export interface ComparedRow {
  id: string;
  before: ComparedSide | null;
  after: ComparedSide | null;
  /** The change in score. */
  delta: number | null;
  change: 'flip' | 'fixed' | 'held' | 'new' | 'not_measured';
}

export interface Comparison {
  format: 1;
  scripted: boolean;
  verdict: Verdict;
  reasons: Reason[];
  /** What an attempt took, over the cases that both reports have attempts of. */
  spend?: { before: AttemptSpend; now: AttemptSpend };
  /** @minItems 1 */
  rows: ComparedRow[];
}

function readSides({ rows }: Comparable): Map<string, ComparedSide> {
  return new Map(
    rows
      .filter(({ change }) => change !== 'removed')
      .map(({ id, pass, score = null, attempts = [] }) => {
        const mean = (key: 'tool_calls' | 'tool_errors') =>
          attempts.length > 0 ? attempts.reduce((sum, attempt) => sum + attempt[key], 0) / attempts.length : null;
        return [String(id), { pass, score, tool_calls: mean('tool_calls'), tool_errors: mean('tool_errors') }];
      }),
  );
}

/** A case that the second report lacks was not measured, so dropping it cannot hide its failure. */
function findChange(before: ComparedSide | null, after: ComparedSide | null): ComparedRow['change'] {
  if (!after || after.pass === null || before?.pass === null) return 'not_measured';
  if (!before) return 'new';
  if (before.pass === after.pass) return 'held';
  return after.pass ? 'fixed' : 'flip';
}

function compareSpend(a: Comparable, b: Comparable): Comparison['spend'] {
  const [earlier, later] = [a, b].map(({ rows }) => {
    const measured = rows.filter(({ attempts }) => Array.isArray(attempts) && attempts.length > 0);
    return new Map(measured.map(({ id, attempts = [] }) => [String(id), attempts]));
  });
  const shared = [...(earlier?.keys() ?? [])].filter((id) => later?.has(id));
  const [before, now] = [earlier, later].map((side) => meanSpend(shared.map((id) => side?.get(id) ?? [])));
  return before && now && { before, now };
}

/** Aligns two reports by id. It is literal: it confirms nothing, and knows nothing of noise. */
export function compareReports(a: Comparable, b: Comparable): Comparison {
  const [earlier, later] = [readSides(a), readSides(b)];
  const rows = [...new Set([...earlier.keys(), ...later.keys()])].map((id): ComparedRow => {
    const [before, after] = [earlier.get(id) ?? null, later.get(id) ?? null];
    const delta = before?.score == null || after?.score == null ? null : after.score - before.score;
    return { id, before, after, delta, change: findChange(before, after) };
  });
  const reasons = (change: ComparedRow['change'], code: ReasonCode, what: string) =>
    rows.filter((row) => row.change === change).map(({ id }) => ({ code, subject: id, message: `${id} ${what}.` }));
  const flips = reasons('flip', 'flip', 'went from pass to fail');
  const gaps = reasons('not_measured', 'not_run', 'was not measured in both reports');
  const verdict = flips.length > 0 ? 'fail' : gaps.length > 0 ? 'inconclusive' : 'pass';
  return {
    format: 1,
    scripted: Boolean(a.scripted || b.scripted),
    verdict,
    reasons: [...flips, ...gaps],
    spend: compareSpend(a, b),
    rows,
  };
}
