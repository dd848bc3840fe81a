import type { Versions } from '../baseline.ts';
import type { Incident } from './incident.ts';

/** What a night ran with, so that two nights can be told apart. */
export interface Setup extends Versions {
  commit?: string;
  /** A digest of every agent's definition and harness files. */
  harness?: string;
  /** A digest of the judge's definition. */
  judge?: string;
}

/** A first-round pass rate, beside the baseline's over the same cases. */
export interface Rate {
  cases: number;
  rate: number;
  baseline: number | null;
}

export type PackedCounts = Record<string, [passes: number, runs: number]>;

export interface Night extends Setup {
  id: string;
  at: string;
  run_url?: string;
  scripted: boolean;
  /** When the baseline was last recorded in full. */
  baseline: string | null;
  status: 'quiet' | 'alert' | 'not_measured';
  tuned: Rate | null;
  holdouts: Rate | null;
  /** Something was measured back at baseline, so earlier nights no longer describe the agent. */
  recovered?: true;
  /** First-round passes and runs by each case's stamp. Only nights that can still be pooled keep them. */
  counts?: PackedCounts;
}

export interface History {
  format: 1;
  /** The open incident, or one that closed so lately that it may return. */
  incident?: Incident;
  /** What the gap to the hold-outs is measured from, by each case's identity. */
  origin?: PackedCounts;
  /** Oldest first. */
  nights: Night[];
}

export const noHistory: History = { format: 1, nights: [] };

/** The most nights that are pooled, tonight included. */
export const longestPool = 14;

const keptNights = 730;

/** Adding a night twice is adding it once, and two nights may be added in either order. */
export function addNight(nights: Night[], night: Night): Night[] {
  return [...nights.filter(({ id }) => id !== night.id), night]
    .sort((a, b) => (`${a.at} ${a.id}` < `${b.at} ${b.id}` ? -1 : 1))
    .slice(-keptNights)
    .map((each, index, all) =>
      each.counts && index < all.length - longestPool ? { ...each, counts: undefined } : each,
    );
}
