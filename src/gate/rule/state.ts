import { measuredCheck } from '../../core/attempt.ts';
import { getBar, type Rules } from '../../core/policy.ts';
import type { Cause } from '../../core/report.ts';
import { type Counts, isPassing, noAttempts, type Tally } from '../../core/tally.ts';
import { countFailures } from '../../stats/p-values.ts';
import type { GateCase, GateInput } from '../decision.ts';
import type { Batch, Side } from '../steps.ts';

/** The attempts that were made after the screen. The screen picked the case for its failures, so only these are unbiased. */
export interface TrialCounts extends Record<Side, Tally> {
  /** The pairs that only this side passed. */
  wins: Record<Side, number>;
}

/** One thing that the gate guards: a case as a whole, or one of its checks. All guards of a case share its attempts. */
export interface Guard extends Record<Side, Tally> {
  of: CaseState;
  /** Unset for the case as a whole. */
  check?: { key: string; criterion: string };
  baseline?: Counts;
  /** What shows that it used to pass most of the time, beside the base's own attempts. */
  earlierPasses?: Counts;
  /** The base can say whether the change made it worse, as far as is known. */
  hasBase: boolean;
  /** This check has failed in an attempt that did not count as a failure of its case. */
  failsAlone?: boolean;
  trial: TrialCounts;
  finding?: 'unresolved' | Cause | 'outage';
}

/** All that the gate knows of one case. It is also the guard of the case as a whole. */
export interface CaseState extends Omit<Guard, 'baseline'>, GateCase {
  /** Its category's bar. */
  bar: number | undefined;
  /** That bar is 100%, and no approval waives it. */
  strict: boolean;
  /** The base commit runs it without crashing, as far as is known. */
  runsOnBase: boolean;
  /** The base fails it, and also cases that the head passes. */
  hasBadCopy?: boolean;
  blockedBefore: boolean;
  /** A nightly run has reported its fall. */
  isReported(): boolean;
  /** By key. A check gets a guard when it first fails on the head. */
  checks: Map<string, Guard>;
  /** How many attempts were asked of each side. */
  asked: Record<Side, number>;
  /** Each side's attempts, for the limits on cost and time. */
  attempts: Record<Side, Batch['attempts']>;
  rounds: Round[];
  /** The batches of its next round, if they were made early. */
  ahead: Batch[] | undefined;
}

export interface Round extends Record<Side, Batch> {
  count: number;
  stage: 'screen' | 'trial';
}

export const createTallies = () => ({
  head: noAttempts,
  base: noAttempts,
  trial: { head: noAttempts, base: noAttempts, wins: { head: 0, base: 0 } },
  finding: undefined,
});

export function createCaseState(gateCase: GateCase, input: GateInput): CaseState {
  const { id, category, baseline, waived, accepted } = gateCase;
  const bar = getBar(input.rules.bars, category);
  const hasBase = (input.hasBase ?? false) && !accepted;
  // A spread here would take a fifth of the time of a forecast.
  const state: Omit<CaseState, 'of'> = Object.assign(createTallies(), gateCase, {
    bar,
    strict: bar === 1 && !waived && !gateCase.isUnchanged,
    hasBase,
    runsOnBase: hasBase,
    blockedBefore: input.blockedBefore?.has(id) ?? false,
    isReported: () => input.reported?.has(id) ?? false,
    earlierPasses: isPassingInBaseline(gateCase) ? baseline : undefined,
    checks: new Map(),
    asked: { head: 0, base: 0 },
    attempts: { head: [], base: [] },
    rounds: [],
    ahead: undefined,
  });
  return Object.assign(state, { of: state as CaseState });
}

export const isAboutErrors = ({ check }: Guard): boolean => check === measuredCheck;

/**
 * A check that fails only with its case, and was no steadier than the case, can show nothing more than the case does.
 * That ends when the base turns out to fail the case, and to pass the check.
 */
function addsNothing({ of, baseline, base, failsAlone }: Guard): boolean {
  if (failsAlone || !of.earlierPasses || (of.finding === 'drift' && isPassing(base))) return false;
  return !baseline || !of.baseline || baseline.passes * of.baseline.runs <= of.baseline.passes * baseline.runs;
}

export const listGuards = (state: CaseState): Guard[] =>
  state.checks.size === 0
    ? [state]
    : [state, ...[...state.checks.values()].filter((guard) => guard.finding || !addsNothing(guard))];

export const errorShare = ({ errors, runs }: Tally) => errors / runs;

export const isPassingInBaseline = ({ baseline }: Pick<Guard, 'baseline'>): boolean =>
  baseline !== undefined && isPassing(baseline);

export const isFlip = ({ finding }: Guard): boolean =>
  finding !== undefined && finding !== 'unresolved' && finding !== 'outage';

/** A case in a 100% category has failed twice. */
export const failedTwice = ({ strict, head }: CaseState): boolean => strict && countFailures(head) > 1;

export const failsByErrors = (tally: Tally): boolean => tally.errors > 0 && 2 * tally.errors >= countFailures(tally);

/** About as many errors on both sides point to the provider, and not to the agent. */
export const isOutage = (head: Tally, base: Tally): boolean =>
  failsByErrors(head) && failsByErrors(base) && errorShare(head) <= 3 * errorShare(base);

/** The most attempts that a case can get on one side. */
export const maxAttempts = (rules: Rules): number => rules.runs + rules.confirm;

/** How many more attempts the head may get. */
export const countRoom = ({ of }: Guard, rules: Rules): number => maxAttempts(rules) - of.asked.head;

/** A fall that the base shares blocks as `on_drift` says, until a nightly run has reported it. */
export const blocks = (finding: Guard['finding'], isReported: boolean, rules: Rules): boolean =>
  finding === 'pr' || finding === 'unknown' || (finding === 'drift' && rules.on_drift === 'fail' && !isReported);

/** Finds the guard for which a case blocks the change. What the change itself broke comes first, and then the whole case. */
export function findBlockingGuard(state: CaseState, rules: Rules): Guard | undefined {
  const blocking = listGuards(state).filter(({ finding }) => blocks(finding, state.isReported(), rules));
  return blocking.find(({ finding }) => finding === 'pr') ?? blocking[0];
}
