import type { Attribution } from '../../gate/decision.ts';
import { likeness } from '../../gate/likeness.ts';
import type { Sample } from '../../gate/surprise.ts';
import { type Counts, noAttempts } from '../../gate/tally.ts';
import type { Trees } from '../../git/tree.ts';
import type { Harness, Measurement, Runner } from '../../runner/measurement.ts';
import type { Case, Suite } from '../../suite/suite.ts';

export interface Inquiry {
  suite: Suite;
  runner: Runner;
  trees: Trees;
  baseAgents: Harness['agents'];
  /** By case id, filled in as causes are found. */
  found: Map<string, Attribution>;
}

export interface Flip extends Sample {
  testCase: Case;
}

/** How a flipped case did on another harness. */
export interface Trial {
  flip: Flip;
  counts: Counts;
  /** Undefined when the attempts do not tell, or were not all made. */
  like: keyof Sample | undefined;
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
