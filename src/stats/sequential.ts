import type { Counts } from '../core/tally.ts';
import { sum } from './distribution.ts';
import { countFailures } from './p-values.ts';

export const logLikelihood = (counts: Counts, rate: number): number =>
  counts.passes * Math.log(rate) + countFailures(counts) * Math.log(1 - rate);

/**
 * The odds that the base wins more than half of the pairs that only one side passes. They are the winnings of betting on
 * the base, averaged over bets of several sizes. If the two sides are equal, the bet is fair, so the odds reach x in at
 * most 1 of x runs, however often they are looked at (Ville's inequality).
 */
export const pairedOdds = (wins: { head: number; base: number }, leads: number[]): number =>
  sum(leads.map((lead) => Math.exp(wins.base * Math.log1p(lead) + wins.head * Math.log1p(-lead)))) / leads.length;
