import { countFailures } from '../../stats/p-values.ts';
import type { CaseSteps } from './steps.ts';
import { addPairs, noPairs, type Pairs } from './trial.ts';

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
