import type { Versions } from './baseline.ts';
import type { Timestamp, WholeNumber } from './bounded.ts';
import type { Reason } from './reason.ts';
import type { Counts } from './tally.ts';

/** One problem that a nightly run found. */
export interface DriftFinding extends Reason {
  /** The first nightly run that showed it. */
  since: Timestamp;
  /** The cases that must be measured back at baseline for it to end. */
  cases: string[];
  /** For a finding about one case: that case's stamp. It changes when the case is edited, or recorded with other counts. */
  stamp?: string;
  /** What that case passed before it fell, earlier nightly runs included. It stands in for the baseline under this stamp. */
  earned?: PackedCounts[string];
  /** The keys of that case's checks that fell. Each must be back at baseline too. */
  checks?: string[];
  /** It says that something is not known, not that it got worse. */
  unmeasured?: true;
}

export interface OpenFinding extends DriftFinding {
  /** The number of nightly runs in a row in which it was measured back at baseline. */
  back: WholeNumber;
}

/** A series of nightly runs in which something was wrong. It has one issue. */
export interface Incident {
  /** The nightly run that opened it. */
  id: string;
  since: Timestamp;
  /** The baseline that its findings were measured against. */
  baseline: string | null;
  findings: OpenFinding[];
  /** The findings that have ended. */
  ended: DriftFinding[];
  /** A finding ended and returned, so one good run no longer proves recovery. */
  relapsed?: true;
  closed?: { at: Timestamp; why: 'recovered' | 'new_baseline'; nights: WholeNumber };
}

/** The setup of a nightly run, which shows what changed between two runs. */
export interface NightSetup extends Versions {
  commit?: string;
  /** A digest of every agent's definition and harness files. */
  harness?: string;
  /** The version of the rules that say which files are harness. The first version is not stored. */
  harness_rules?: WholeNumber;
  /** A digest of the judge's definition. */
  judge?: string;
  /** A digest of the simulated user's definition. */
  user?: string;
}

/** A first-round pass rate, beside the baseline's over the same cases. */
export interface NightRate {
  cases: WholeNumber;
  rate: number;
  baseline: number | null;
}

export type PackedCounts = Record<string, [passes: WholeNumber, runs: WholeNumber]>;

export const unpackCounts = ([passes, runs]: PackedCounts[string] = [0, 0]): Counts => ({ passes, runs });

export interface Night extends NightSetup {
  id: string;
  at: Timestamp;
  run_url?: string;
  scripted: boolean;
  /** When the baseline was last recorded in full. */
  baseline: string | null;
  status: 'quiet' | 'alert' | 'not_measured';
  tuned: NightRate | null;
  holdouts: NightRate | null;
  /** The tuned cases' rate in each category that was measured in full. */
  categories?: (NightRate & { name: string })[];
  /** Something was measured back at baseline, so earlier runs no longer describe the agent. */
  recovered?: true;
  /** First-round passes and runs by each case's stamp. Only runs that can still be pooled keep them. */
  counts?: PackedCounts;
  /** The same for the attempts after the first round, where there were any. */
  further?: PackedCounts;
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
