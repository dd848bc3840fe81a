import { conclude } from '../core/reason.ts';
import { sum } from '../stats/distribution.ts';
import type { GateInput } from './decision.ts';
import { decide } from './rule/decide.ts';
import type { Batch, Side, Steps } from './steps.ts';

/** Uniform on [0, 1). */
export type Random = () => number;

/** The same numbers for the same seed: a Weyl sequence through MurmurHash3's finalizer. */
export function seededRandom(seed: number): Random {
  let state = seed;
  return () => {
    state = (state + 0x9e3779b9) | 0;
    let bits = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  };
}

/** A case's true pass rate on each side. */
export type TrueRates = (id: string) => Record<Side, number>;

const [passed, failed] = (['pass', 'fail'] as const).map((outcome) => ({ outcome, tokens: 1, usd: 0, duration_ms: 1 }));

export const simulateAttempts = (count: number, rate: number, random: Random): Batch => ({
  attempts: Array.from({ length: count }, () => (random() < rate ? passed : failed)) as Batch['attempts'],
});

/** Plays a rule on attempts that need no waiting, and counts its attempts and rounds. */
export function simulateSteps<Result, Version>(
  steps: Steps<Result, Version>,
  attempt: (id: string, version: Version, count: number) => Batch,
) {
  const spent = { attempts: 0, rounds: 0 };
  for (let step = steps.next(); ; spent.rounds++) {
    if (step.done) return { result: step.value, ...spent };
    spent.attempts += sum(step.value.map(({ versions, count }) => versions.length * count));
    step = steps.next(step.value.map((one) => [one, one.versions.map((each) => attempt(one.id, each, one.count))]));
  }
}

/** Runs the real gate, with coin flips in place of attempts. */
export function simulateGate(input: GateInput, rates: TrueRates, random: Random) {
  const flipCoins = (id: string, side: Side, count: number) => simulateAttempts(count, rates(id)[side], random);
  const { result, ...spent } = simulateSteps(decide(input), flipCoins);
  return { decision: result, ...conclude(result.findings), ...spent };
}
