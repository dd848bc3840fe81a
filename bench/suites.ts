import type { Random } from '../src/gate/simulate.ts';
import { beta } from './random.ts';

/** Draws each case's true pass rate. */
export type Shape = (random: Random) => number[];

const times = (count: number, rate: number) => new Array<number>(count).fill(rate);

/** A suite that its team has worked on. */
export const tuned = (): number[] => [...times(30, 0.995), ...times(8, 0.95), ...times(2, 0.75)];

/** The fit to the public Terminal-Bench leaderboard logs. */
export const wild = (random: Random, cases = 40): number[] =>
  Array.from({ length: cases }, () => beta(random, 0.16, 0.24));
