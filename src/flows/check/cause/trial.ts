import type { Case } from '../../../core/case.ts';
import type { Attribution } from '../../../core/report.ts';
import type { Suite } from '../../../core/suite.ts';
import { type Counts, isPassing, noAttempts } from '../../../core/tally.ts';
import { thresholds } from '../../../gate/thresholds.ts';
import type { Measurement } from '../../../runner/rounds.ts';
import type { Runner, Variant } from '../../../runner/runner.ts';
import { type CountPair, countFailures } from '../../../stats/p-values.ts';
import type { ProjectCopies } from '../../../system/git/tree.ts';

/**
 * Whether a flipped case's attempts on another harness are like its baseline's or like its failing ones now,
 * by Wald's likelihood ratio between those two rates. Undefined while they could be either.
 */
export function likeness(other: Counts, { before, now }: CountPair): keyof CountPair | undefined {
  const fit = ({ passes, runs }: Counts) => {
    const rate = (passes + 0.5) / (runs + 1);
    return other.passes * Math.log(rate) + countFailures(other) * Math.log(1 - rate);
  };
  const passing = isPassing(other);
  const lead = passing ? fit(before) - fit(now) : fit(now) - fit(before);
  if (lead < Math.log(thresholds.causeOdds)) return undefined;
  return passing ? 'before' : 'now';
}

export interface CauseSearch {
  suite: Suite;
  runner: Runner;
  trees: ProjectCopies;
  baseAgents: Variant['agents'];
  /** By case id, filled in as causes are found. */
  found: Map<string, Attribution>;
}

export interface Flip extends CountPair {
  testCase: Case;
}

/** How a flipped case did on another harness. */
export interface Trial {
  flip: Flip;
  counts: Counts;
  /** Undefined when the attempts do not tell, or were not all made. */
  like: keyof CountPair | undefined;
  short: 'errors' | 'stopped' | undefined;
}

/** No case is said to pass on fewer attempts. */
export const proof = 5;

/** The attempts that a flip has after each round on another harness. */
export const totals = [proof, 10, 15];

/** Brings each flip to each total of attempts in turn, until it is settled or the allowance is spent. */
export async function tryFlips(
  measurement: Measurement,
  flips: Flip[],
  rounds: number[],
  allowance = { attempts: Infinity },
): Promise<Trial[]> {
  const trialOf = (flip: Flip): Trial => {
    const { passes, runs, short } = measurement.tallies.get(flip.testCase.id) ?? noAttempts;
    const like = short ? undefined : likeness({ passes, runs }, flip);
    return { flip, counts: { passes, runs }, like: like === 'before' && runs < proof ? undefined : like, short };
  };
  for (const total of rounds) {
    const round: [Case, number][] = [];
    for (const { flip, counts, like, short } of flips.map(trialOf)) {
      const more = total - counts.runs;
      if (like || short || more > allowance.attempts) continue;
      allowance.attempts -= more;
      round.push([flip.testCase, more]);
    }
    if (round.length > 0) await measurement.measure(round);
  }
  return flips.map(trialOf);
}
