import type { Random } from '../random.ts';
import { type Shape, tuned, wild } from '../suites.ts';

/** What a pull request does to the cases' true pass rates. */
export type Change = (rates: number[], random: Random) => number[];

export const harmless: Change = (rates) => rates;

const oneDropsTo =
  (rate: number): Change =>
  (rates, random) => {
    const steady = rates.flatMap((each, index) => (each >= 0.95 ? index : []));
    return rates.with(steady[Math.floor(random() * steady.length)] ?? 0, rate);
  };

/** The least share of each regression that must be caught, and the share aimed for. */
export const regressions = [
  {
    name: 'A case at ≥ 0.95 drops to 0',
    change: oneDropsTo(0),
    must: { tuned: 0.99, wild: 0.99 },
    aim: { tuned: 1, wild: 1 },
  },
  {
    name: 'It drops to 0.2',
    change: oneDropsTo(0.2),
    must: { tuned: 0.92, wild: 0.95 },
    aim: { tuned: 0.98, wild: 0.98 },
  },
  {
    name: 'It drops to 0.5',
    change: oneDropsTo(0.5),
    must: { tuned: 0.3, wild: 0.45 },
    aim: { tuned: 0.7, wild: 0.7 },
  },
  {
    name: 'Every rate falls by a fifth',
    change: (rates: number[]) => rates.map((rate) => rate * 0.8),
    must: { tuned: 0.95, wild: 0.7 },
    aim: { tuned: 0.99, wild: 0.9 },
  },
];

export const falseBlocks = { must: 0.01, aim: 0.005 };
export const attemptsPerCase = { must: { tuned: 3.3, wild: 4 }, aim: 2.5 };

const between = (random: Random, cases: number, low: number, high: number) =>
  Array.from({ length: cases }, () => low + (high - low) * random());

/** The tuned suite's mix of rates, at any size and in any order. */
export function likeTuned(random: Random, cases: number): number[] {
  const rates = tuned();
  return Array.from({ length: cases }, () => rates[Math.floor(random() * rates.length)] ?? 1);
}

/** False blocks must stay rare on these too. */
export const otherShapes: Record<string, Shape> = {
  '12 cases like tuned': (random) => likeTuned(random, 12),
  '12 cases like wild': (random) => wild(random, 12),
  '400 cases like tuned': (random) => likeTuned(random, 400),
  '400 cases like wild': (random) => wild(random, 400),
  '40 cases from 0.4 to 0.6': (random) => between(random, 40, 0.4, 0.6),
  '40 cases from 0.6 to 0.8': (random) => between(random, 40, 0.6, 0.8),
  '20 cases at 0.995, 20 from 0.4 to 0.6': (random) => [...tuned().slice(0, 20), ...between(random, 20, 0.4, 0.6)],
};
