import type { Ruling } from './decision.ts';
import type { Rules } from './policy.ts';
import { agentErrors } from './reasons.ts';
import { nextRound, type Standing } from './standing.ts';
import { groupSurprise } from './surprise.ts';
import { thresholds } from './thresholds.ts';

/** Errored attempts are replaced, so an agent that now crashes where it used to answer would otherwise look well. */
export function ruleOnAgentErrors(cases: Standing[], rules: Rules): Ruling {
  const erring = cases.filter(({ baseline, tally }) => baseline && tally.agentErrors > 0);
  if (erring.length === 0) return {};

  const graded = (runs: number, errors: number) => ({ passes: runs, runs: runs + errors });
  const samples = cases.flatMap(({ baseline, tally }) =>
    baseline ? { before: graded(baseline.runs, baseline.errors), now: graded(tally.runs, tally.agentErrors) } : [],
  );
  const surprise = groupSurprise(samples);
  if (surprise <= thresholds.agentErrors.convict) return { failure: agentErrors(erring, samples) };
  return surprise <= thresholds.agentErrors.suspect ? { more: nextRound(erring, rules).more } : {};
}
