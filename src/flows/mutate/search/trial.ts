import type { Tally } from '../../../core/tally.ts';
import { addAttempts, isPassing, noAttempts } from '../../../core/tally.ts';
import { thresholds } from '../../../gate/rule/thresholds.ts';
import type { Batch } from '../../../gate/steps.ts';
import { countFailures, pairedOdds } from '../../../stats/p-values.ts';
import type { CaseSteps, HarnessVersion } from './steps.ts';
import { searchThresholds } from './thresholds.ts';

const { leastOdds, leastPairs, mostPairs, passesLead } = searchThresholds;

/** A case's attempts on two versions, in pairs. As in the gate, the base is the version that is expected to pass. */
export interface Pairs {
  base: Tally;
  head: Tally;
  wins: { base: number; head: number };
}

type Versions = [base: HarnessVersion, head: HarnessVersion];

export const noPairs: Pairs = { base: noAttempts, head: noAttempts, wins: { base: 0, head: 0 } };

function* addPairs(
  { base, head, wins }: Pairs,
  probe: { id: string; versions: Versions; count: number },
): CaseSteps<Pairs> {
  const [onBase, onHead] = (yield probe) as [Batch, Batch];
  const countWins = (side: Batch, other: Batch) =>
    side.attempts.filter(({ outcome }, pair) => outcome === 'pass' && other.attempts[pair]?.outcome !== 'pass').length;
  return {
    base: addAttempts(base, onBase),
    head: addAttempts(head, onHead),
    wins: { base: wins.base + countWins(onBase, onHead), head: wins.head + countWins(onHead, onBase) },
  };
}

/** Between equal versions the base wins at most one pair in four, so a run of wins alone needs lower odds than the gate's. */
function hasFallen({ head, wins }: Pairs): boolean {
  const neededOdds = Math.min(leastOdds * 2 ** (head.runs - wins.base), 1 / thresholds.falseBlocks);
  return pairedOdds(wins, thresholds.case.leads) >= neededOdds && !isStillGood(head);
}

const isStillGood = ({ passes, runs }: Tally) => passes / runs >= thresholds.case.stillGood.rate;

/** The fewest passes with which the head would have kept up. */
const countToHold = ({ base, head }: Pairs): number =>
  Math.min(base.passes - head.passes, passesLead - head.passes + 2 * countFailures(head));

/** Asks at once for all the pairs that it would take to end the trial at the earliest. That wastes none. */
function countNextPairs(pairs: Pairs): number {
  const { head, wins } = pairs;
  if (head.runs < leastPairs) return 2;
  const couldFall = (more: number) =>
    hasFallen({ ...pairs, head: { ...head, runs: head.runs + more }, wins: { ...wins, base: wins.base + more } });
  let count = 1;
  while (count < Math.min(countToHold(pairs), mostPairs - head.runs) && !couldFall(count)) count += 1;
  return count;
}

export interface Trial extends Pairs {
  result: 'fell' | 'held' | 'unresolved';
}

/** Runs the gate's side-by-side test until the head has fallen or has kept up. It can go on from `earlier` pairs. */
export function* runTrial(id: string, versions: Versions, earlier = noPairs): CaseSteps<Trial> {
  let pairs = earlier;
  do {
    pairs = yield* addPairs(pairs, { id, versions, count: countNextPairs(pairs) });
    if (hasFallen(pairs)) return { ...pairs, result: 'fell' };
    if (countToHold(pairs) <= 0) return { ...pairs, result: 'held' };
  } while (pairs.head.runs < mostPairs);
  return { ...pairs, result: isPassing(pairs.head) || !isPassing(pairs.base) ? 'held' : 'unresolved' };
}

/** The pairs that a draft has after each round. Most bad drafts show in the first. */
export const proofRounds = [2, 5, 10];

/** With at most this many exceptions on each side, chance proves a draft less than once in 8,000 times. */
const exceptions = 1;

export interface Proof extends Pairs {
  result: 'proved' | 'fails_with' | 'passes_without' | 'broken';
}

/** A draft is proved if it passes steadily with the rule, and fails steadily without it, side by side. */
export function* proveCase(id: string, rule: number): CaseSteps<Proof> {
  let pairs = noPairs;
  for (const total of proofRounds) {
    pairs = yield* addPairs(pairs, { id, versions: [[], [rule]], count: total - pairs.base.runs });
    if (countFailures(pairs.base) > exceptions) return { ...pairs, result: 'fails_with' };
    if (pairs.head.passes > exceptions) return { ...pairs, result: 'passes_without' };
    if (pairs.head.passes + pairs.head.errors > exceptions) return { ...pairs, result: 'broken' };
  }
  return { ...pairs, result: 'proved' };
}
