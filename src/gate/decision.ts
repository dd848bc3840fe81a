import type { BaselineCounts } from '../core/baseline.ts';
import type { Rules } from '../core/policy.ts';
import type { Reason, Verdict } from '../core/reason.ts';
import type { Attribution, Group } from '../core/report.ts';
import type { Tally } from '../core/tally.ts';

export interface GateCase {
  id: string;
  category: string;
  /** The counts that the case is held to. */
  baseline?: BaselineCounts;
  /** An approval accepts this case's misses although its category's bar is 100%. */
  waived?: boolean;
  /** Its flip is drift, which `on_drift: warn` excuses. */
  drifted?: boolean;
}

export interface GateInput {
  cases: GateCase[];
  rules: Rules;
  tallies: ReadonlyMap<string, Tally>;
  /** A shard's ids. Only these are judged, each by itself, at the thresholds of all `cases`. */
  mine?: ReadonlySet<string>;
}

/** What one rule makes of the attempts so far. */
export interface RuleResult {
  failure?: Reason;
  warning?: Reason;
  /** The attempts that it needs before its word is final. */
  more?: [id: string, count: number][];
}

export interface Decision {
  verdict: Verdict;
  /** Failures first. Empty for a pass. */
  reasons: Reason[];
  warnings: Reason[];
  /** For each measured case that has baseline counts. */
  changes: Map<string, 'flip' | 'fixed' | 'held' | 'unresolved'>;
  attributions: Map<string, Attribution>;
  categories: Group[];
  overall: Group;
}

interface Findings {
  failures?: Reason[];
  /** Why something was not measured. */
  gaps?: Reason[];
  warnings?: Reason[];
}

/** Adds what was found outside the attempts. It can only make a verdict worse. */
export function addReasons(decision: Decision, { failures = [], gaps = [], warnings = [] }: Findings): Decision {
  const failed = decision.verdict === 'fail';
  const measured = decision.verdict === 'pass' && gaps.length === 0;
  return {
    ...decision,
    verdict: failed || failures.length > 0 ? 'fail' : measured ? 'pass' : 'inconclusive',
    reasons: failed ? [...decision.reasons, ...failures, ...gaps] : [...failures, ...gaps, ...decision.reasons],
    warnings: [...decision.warnings, ...warnings],
  };
}
