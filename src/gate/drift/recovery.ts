import type { DriftFinding } from '../../core/history.ts';
import { type Counts, noAttempts, type Tally } from '../../core/tally.ts';
import { countFailures, groupPValue } from '../../stats/p-values.ts';
import { pairWithBaseline, type WatchedCase } from './pool.ts';

/**
 * This p-value is far above the one that raises a finding, so that a finding does not open and close again and again.
 */
const ordinary = 0.2;

/** If the p-value is below this after the gate's attempts, more attempts are unlikely to show a recovery. */
const promising = 0.1;

type Tallies = ReadonlyMap<string, Tally>;

/** A case that was removed, or that has no baseline counts, does not keep a finding open. */
function listAffectedCases(finding: DriftFinding, cases: WatchedCase[]): WatchedCase[] {
  const ids = new Set(finding.cases);
  return cases.filter(({ id, baseline }) => baseline && ids.has(id));
}

const computePValue = (cases: WatchedCase[], tallies: Tallies) =>
  groupPValue(pairWithBaseline(cases, ({ id }) => tallies.get(id)));

const countMissing = (wanted: number, made: Counts | undefined) => Math.max(0, wanted - (made?.runs ?? 0));

/**
 * Plans the attempts that would show whether open findings have ended. A first round is too small for that, so cases
 * that seem to have recovered get as many attempts as a baseline takes.
 */
export function planRecoveryAttempts(
  open: DriftFinding[],
  cases: WatchedCase[],
  tallies: Tallies,
  runs: number,
): Map<string, number> {
  const wanted = open
    .map((finding) => listAffectedCases(finding, cases))
    .filter((own) => own.every(({ id }) => !tallies.get(id)?.short) && computePValue(own, tallies) >= promising)
    .flatMap((own) => own.map(({ id }) => [id, countMissing(runs, tallies.get(id))] as const));
  return new Map(wanted.filter(([, count]) => count > 0));
}

export function hasRecovered(finding: DriftFinding, cases: WatchedCase[], tallies: Tallies, runs: number): boolean {
  const own = listAffectedCases(finding, cases);
  // Under a bar of 100%, a failed attempt counts even if noise would explain it.
  const failed =
    finding.code === 'reproduced_miss' && own.some(({ id }) => countFailures(tallies.get(id) ?? noAttempts) > 0);
  return (
    !failed &&
    own.every(({ id }) => countMissing(runs, tallies.get(id)) === 0) &&
    computePValue(own, tallies) >= ordinary
  );
}
