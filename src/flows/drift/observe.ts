import { asRecorded, atPrices, attachBaselines } from '../../baseline/gate-input.ts';
import { type Attempt, countChecks, isCounted } from '../../core/attempt.ts';
import type { Baseline, BaselineCounts } from '../../core/baseline.ts';
import type { Suite } from '../../core/suite.ts';
import type { GateCase } from '../../gate/decision.ts';
import type { WatchedCase } from '../../gate/drift/pool.ts';
import type { Measurement } from '../../runner/measurement.ts';
import { holdoutCategory } from '../../suite/holdouts/open.ts';
import { digest } from '../../system/files/digest.ts';

/** Lists the tuned cases and the named hold-outs, each with its baseline counts. */
export const listGateCases = (suite: Suite, holdouts: string[], baseline: Baseline | undefined): GateCase[] => [
  ...atPrices(attachBaselines(suite.cases, asRecorded(baseline)), suite.config.prices),
  ...holdouts.map((id) => ({ id, category: holdoutCategory, baseline: baseline?.holdouts[id] })),
];

const firstRound = (head: Measurement, id: string, runs: number): Attempt[] =>
  head.attempts(id).filter(isCounted).slice(0, runs);

/** Returns the keys under which the history keeps a case. */
export function stampCase({ id, baseline }: GateCase, fingerprint: string | undefined) {
  const identity = digest([id, fingerprint]).slice(0, 10);
  return { identity, stamp: digest([identity, baseline]).slice(0, 10) };
}

export function listWatchedCases(suite: Suite, gateCases: GateCase[], head: Measurement): WatchedCase[] {
  const fingerprints = new Map(suite.cases.map(({ id, fingerprint }) => [id, fingerprint]));
  return gateCases.map((gateCase) => {
    const { id } = gateCase;
    const { passes, runs } = countFirstAttempts(head, id, suite.config.rules.runs);
    return {
      ...gateCase,
      ...stampCase(gateCase, fingerprints.get(id)),
      holdout: !fingerprints.has(id),
      first: { passes, runs },
      checks: countChecks(head.attempts(id)),
    };
  });
}

export function countFirstAttempts(head: Measurement, id: string, runs: number): BaselineCounts {
  const attempts = firstRound(head, id, runs);
  const having = (wanted: Attempt['outcome']) => attempts.filter(({ outcome }) => outcome === wanted).length;
  return { passes: having('pass'), runs: attempts.length, errors: having('error') };
}
