import type { DriftFinding } from '../../core/history.ts';
import { type Counts, noAttempts, type Tally } from '../../core/tally.ts';
import { countFailures, groupPValue } from '../../stats/p-values.ts';
import { pairWithBaseline, type WatchedCase } from './pool.ts';

/** Far above the surprise that raises a finding, so that a rate near either line does not open and close by turns. */
const ordinary = 0.2;

/** With less surprise than this after the gate's attempts, more of them would be wasted. */
const promising = 0.1;

type Tallies = ReadonlyMap<string, Tally>;

/** A case that has since been removed, or has no baseline counts, holds nothing open. */
function affected(finding: DriftFinding, cases: WatchedCase[]): WatchedCase[] {
  const ids = new Set(finding.cases);
  return cases.filter(({ id, baseline }) => baseline && ids.has(id));
}

const surpriseOf = (cases: WatchedCase[], tallies: Tallies) =>
  groupPValue(pairWithBaseline(cases, ({ id }) => tallies.get(id)));

const lacking = (wanted: number, made: Counts | undefined) => Math.max(0, wanted - (made?.runs ?? 0));

/**
 * The further attempts that would show whether open findings have ended. A first round is too small to tell, so cases
 * that look well again get as many attempts as a baseline takes.
 */
export function planRecoveryAttempts(
  open: DriftFinding[],
  cases: WatchedCase[],
  tallies: Tallies,
  runs: number,
): Map<string, number> {
  const wanted = open
    .map((finding) => affected(finding, cases))
    .filter((own) => own.every(({ id }) => !tallies.get(id)?.short) && surpriseOf(own, tallies) >= promising)
    .flatMap((own) => own.map(({ id }) => [id, lacking(runs, tallies.get(id))] as const));
  return new Map(wanted.filter(([, count]) => count > 0));
}

export function hasRecovered(finding: DriftFinding, cases: WatchedCase[], tallies: Tallies, runs: number): boolean {
  const own = affected(finding, cases);
  // Where the bar is 100%, a miss that noise would explain is still a miss.
  const missed =
    finding.code === 'reproduced_miss' && own.some(({ id }) => countFailures(tallies.get(id) ?? noAttempts) > 0);
  return !missed && own.every(({ id }) => lacking(runs, tallies.get(id)) === 0) && surpriseOf(own, tallies) >= ordinary;
}
