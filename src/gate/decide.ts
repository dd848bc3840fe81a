import type { Rules } from '../core/policy.ts';
import type { Reason } from '../core/reason.ts';
import { isPassing, noAttempts } from '../core/tally.ts';
import { groupPValue } from '../stats/p-values.ts';
import { ruleOnBars } from './bars.ts';
import type { Decision, GateInput, RuleResult } from './decision.ts';
import { describeGroups } from './groups.ts';
import { agentErrors, caseError, drift, flip, notRun, oneOffMiss, reproducedMiss, unresolved } from './reasons.ts';
import { type CaseState, flipFinder, getCaseState, isReproduced, nextRound } from './standing.ts';
import { thresholds } from './thresholds.ts';

/** Errored attempts are replaced, so an agent that now crashes where it used to answer would otherwise look well. */
function ruleOnAgentErrors(cases: CaseState[], rules: Rules): RuleResult {
  const erring = cases.filter(({ baseline, tally }) => baseline && tally.agentErrors > 0);
  if (erring.length === 0) return {};

  const graded = (runs: number, errors: number) => ({ passes: runs, runs: runs + errors });
  const samples = cases.flatMap(({ baseline, tally }) =>
    baseline ? { before: graded(baseline.runs, baseline.errors), now: graded(tally.runs, tally.agentErrors) } : [],
  );
  const surprise = groupPValue(samples);
  if (surprise <= thresholds.agentErrors.convict) return { failure: agentErrors(erring, samples) };
  return surprise <= thresholds.agentErrors.suspect ? { more: nextRound(erring, rules).more } : {};
}

/** The gate: either the attempts to run next, by case id, or the verdict. docs/gate.md explains the rule. */
export function decide(input: GateInput): { more: Map<string, number> } | { decision: Decision } {
  const { rules, tallies, mine } = input;
  const find = flipFinder(input.cases, rules);
  const own = mine ? input.cases.filter(({ id }) => mine.has(id)) : input.cases;
  const cases = own.map((each) => getCaseState(each, tallies.get(each.id) ?? noAttempts, rules, find));

  // Cases are settled before groups, so that a shard makes the very attempts that one machine would.
  const waiting = cases.filter(({ more }) => more > 0);
  if (waiting.length > 0) return { more: new Map(waiting.map(({ id, more }) => [id, more])) };

  cases.sort((a, b) => (a.id < b.id ? -1 : 1));
  const bars = mine ? undefined : ruleOnBars(cases, rules);
  const rulings = cases.map((each) => ruleOnCase(each, rules));
  const all = bars ? [...rulings, ...bars.categories, bars.overall, ruleOnAgentErrors(cases, rules)] : rulings;

  const more = new Map<string, number>();
  for (const [id, count] of all.flatMap((each) => each.more ?? [])) more.set(id, Math.max(count, more.get(id) ?? 0));
  if (more.size > 0) return { more };

  const failures = all.flatMap(({ failure }) => failure ?? []);
  const gaps = input.cases.length === 0 ? [notRun([], 0)] : gapsIn(cases);
  return {
    decision: {
      verdict: failures.length > 0 ? 'fail' : gaps.length > 0 ? 'inconclusive' : 'pass',
      reasons: [...failures, ...gaps],
      warnings: all.flatMap(({ warning }) => warning ?? []),
      changes: changesIn(cases),
      attributions: new Map(),
      ...(bars
        ? { categories: bars.categories.map(({ group }) => group), overall: bars.overall.group }
        : describeGroups({ cases: own, rules, tallies })),
    },
  };
}

/** One reason a case, the gravest. */
function ruleOnCase(standing: CaseState, rules: Rules): RuleResult {
  const { finding, strict, drifted, tally } = standing;
  if (isReproduced(standing)) return { failure: reproducedMiss(standing) };
  if (finding === 'flip') return drifted ? { warning: drift(standing) } : { failure: flip(standing) };
  if (tally.short) return {};
  if (finding === 'suspect') return { [rules.on_unresolved === 'fail' ? 'failure' : 'warning']: unresolved(standing) };
  return strict && tally.passes < tally.runs && rules.confirm > 0 ? { warning: oneOffMiss(standing) } : {};
}

/** What was not measured. */
function gapsIn(cases: CaseState[]): Reason[] {
  const errors = cases.filter(({ tally }) => tally.short === 'errors').map(caseError);
  const stopped = cases.filter(({ tally }) => tally.short === 'stopped');
  return stopped.length > 0 ? [...errors, notRun(stopped, cases.length)] : errors;
}

function changesIn(cases: CaseState[]): Decision['changes'] {
  const changes: Decision['changes'] = new Map();
  for (const { id, baseline, finding, tally } of cases) {
    if (finding === 'flip') changes.set(id, 'flip');
    else if (!baseline || tally.short) continue;
    else if (finding === 'suspect') changes.set(id, 'unresolved');
    else changes.set(id, isPassing(tally) && !isPassing(baseline) ? 'fixed' : 'held');
  }
  return changes;
}
