import type { BaselineCounts } from '../../../core/baseline.ts';
import type { Night } from '../../../core/history.ts';
import { unpackCounts } from '../../../core/history.ts';
import type { Counts } from '../../../core/tally.ts';
import type { WatchedCase } from '../../../gate/drift/pool.ts';
import { fellBelow } from '../../../gate/drift/pool.ts';
import { sum } from '../../../stats/distribution.ts';
import { groupPValue } from '../../../stats/p-values.ts';

// These rules say what a nightly run may add to the baseline by itself. docs/gate.md explains them.

const leastNights = 3;

/** A lucky streak that was recorded would cause false alerts later, and every case is tested every night. */
const beyondLuck = 0.002;

export const addCounts = (all: Counts[]): Counts => ({
  passes: sum(all.map(({ passes }) => passes)),
  runs: sum(all.map(({ runs }) => runs)),
});

/** Lists a case's first rounds in the earlier nightly runs that measured it, newest first. */
const listFirstRounds = ({ stamp }: Pick<WatchedCase, 'stamp'>, earlier: Night[]): Counts[] =>
  earlier.toReversed().flatMap(({ counts }) => {
    const round = unpackCounts(counts?.[stamp]);
    return round.runs > 0 ? round : [];
  });

/** Returns the earlier attempts that count toward a line of `runs` attempts. This run must make the rest. */
export function takeEarlierAttempts(watched: WatchedCase, earlier: Night[], runs: number): Counts {
  const taken: Counts[] = [];
  for (const round of listFirstRounds(watched, earlier)) {
    if (addCounts([watched.first, ...taken, round]).runs > runs) break;
    taken.push(round);
  }
  return addCounts(taken);
}

/**
 * Returns new counts for a case that beat its baseline in each of the latest nightly runs, by more than luck explains.
 * They are scaled to `runs` and rounded down, or a later recording of the usual size would have fewer attempts.
 */
export function findImprovement(watched: WatchedCase, earlier: Night[], runs: number): BaselineCounts | undefined {
  const { baseline } = watched;
  if (!baseline) return undefined;
  const rounds = [watched.first, ...listFirstRounds(watched, earlier)];
  const end = rounds.findIndex((round) => !fellBelow({ before: round, now: baseline }));
  const streak = end < 0 ? rounds : rounds.slice(0, end);
  const pooled = addCounts(streak);
  if (streak.length < leastNights || pooled.runs < runs) return undefined;
  if (groupPValue([{ before: pooled, now: baseline }]) > beyondLuck) return undefined;
  const passes = Math.floor((pooled.passes * runs) / pooled.runs);
  return { passes, runs, errors: Math.min(baseline.errors, runs - passes) };
}
