import type { Random } from '../../src/gate/simulate.ts';
import { type Shape, tuned, wild } from '../suites.ts';
import measured from './measured-shapes.json' with { type: 'json' };

/** What a pull request does to the cases' true pass rates. */
export type Change = (rates: number[], random: Random) => number[];

const pick = <T>(random: Random, items: T[]): T | undefined => items[Math.floor(random() * items.length)];

export const harmless: Change = (rates) => rates;

/** One of the cases at 0.95 or more falls. Where there is none, the best one does. */
export const oneFallsTo =
  (rate: number): Change =>
  (rates, random) => {
    const least = Math.min(0.95, Math.max(...rates));
    return rates.with(
      pick(
        random,
        rates.flatMap((each, index) => (each >= least ? index : [])),
      ) ?? 0,
      rate,
    );
  };

export const allFallBy =
  (share: number): Change =>
  (rates) =>
    rates.map((rate) => rate * (1 - share));

const drawFrom =
  (rates: number[], cases = 40): Shape =>
  (random) =>
    Array.from({ length: cases }, () => pick(random, rates) ?? 1);

const between =
  (low: number, high: number, cases = 40): Shape =>
  (random) =>
    Array.from({ length: cases }, () => low + (high - low) * random());

export const likeTuned = (cases: number): Shape => drawFrom(tuned(), cases);

export const mainShapes = {
  tuned,
  wild,
  best: drawFrom(measured.best),
  noisiest: drawFrom(measured.noisiest),
  graduated: drawFrom(measured.graduated),
} satisfies Record<string, Shape>;

export const largeShapes: Record<string, Shape> = { tuned: likeTuned(1000), wild: (random) => wild(random, 1000) };

/** False blocks must stay rare on these too. */
export const otherShapes: Record<string, Shape> = {
  '12 cases like tuned': likeTuned(12),
  '12 cases like wild': (random) => wild(random, 12),
  '400 cases like tuned': likeTuned(400),
  '400 cases like wild': (random) => wild(random, 400),
  '40 cases from 0.4 to 0.6': between(0.4, 0.6),
  '40 cases from 0.6 to 0.8': between(0.6, 0.8),
  '20 cases at 0.995, 20 from 0.4 to 0.6': (random) => [...tuned().slice(0, 20), ...between(0.4, 0.6, 20)(random)],
};
