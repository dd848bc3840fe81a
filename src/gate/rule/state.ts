import { getBar, type Rules } from '../../core/policy.ts';
import type { Cause } from '../../core/report.ts';
import { addAttempts, type Counts, isPassing, noAttempts, type Tally } from '../../core/tally.ts';
import { countFailures } from '../../stats/p-values.ts';
import type { GateCase, GateInput } from '../decision.ts';
import type { AttemptRequest, Batch, Side, Steps } from '../steps.ts';

/** The attempts that were made after the screen. The screen picked the case for its failures, so only these are unbiased. */
export interface TrialCounts extends Record<Side, Tally> {
  /** The pairs that only this side passed. */
  wins: Record<Side, number>;
}

/** All that the gate knows of one case. */
export interface CaseState extends GateCase, Record<Side, Tally> {
  /** Its category's bar. */
  bar: number | undefined;
  /** That bar is 100%, and no approval waives it. */
  strict: boolean;
  /** It can run on the base commit, as far as is known. */
  hasBase: boolean;
  /** The base fails it, and also cases that the head passes. */
  hasBadCopy?: boolean;
  blockedBefore: boolean;
  /** What shows that it used to pass, beside the base's own attempts. A case with none has nothing to lose. */
  earlierPasses?: Counts;
  trial: TrialCounts;
  /** Each side's attempts, for the limits on cost and time. */
  attempts: Record<Side, Batch['attempts']>;
  finding?: 'unresolved' | Cause | 'outage';
}

export function createCaseState(gateCase: GateCase, { rules, hasBase = false, blockedBefore }: GateInput): CaseState {
  const { id, category, baseline, waived, accepted } = gateCase;
  const bar = getBar(rules.bars, category);
  return {
    ...gateCase,
    bar,
    strict: bar === 1 && !waived,
    hasBase: hasBase && !accepted,
    blockedBefore: blockedBefore?.has(id) ?? false,
    earlierPasses: isPassingInBaseline(gateCase) ? baseline : undefined,
    head: noAttempts,
    base: noAttempts,
    trial: { head: noAttempts, base: noAttempts, wins: { head: 0, base: 0 } },
    attempts: { head: [], base: [] },
    finding: undefined,
  };
}

export type Planned = Omit<AttemptRequest, 'id'> & { state: CaseState };

export const onHead = (state: CaseState, count: number): Planned => ({ state, versions: ['head'], count });

export const onBase = (state: CaseState, count: number): Planned => ({ state, versions: ['base'], count });

/** Where there is no base, only the head runs. */
export const inPairs = (state: CaseState, count: number): Planned => ({
  state,
  versions: state.hasBase ? ['head', 'base'] : ['head'],
  count,
});

const noBatch: Batch = { attempts: [] };

/** Asks for one round, and adds its results to the cases. Returns whether there was anything to ask for. */
export function* runRound(planned: Planned[], stage: 'screen' | 'trial'): Steps<boolean> {
  const wanted = planned.filter(({ count }) => count > 0);
  if (wanted.length === 0) return false;
  const results = yield wanted.map(({ state, versions, count }) => ({ id: state.id, versions, count }));
  for (const [index, { state, versions }] of wanted.entries()) {
    const getBatch = (side: Side) => results[index]?.[versions.indexOf(side)] ?? noBatch;
    addResult(state, { head: getBatch('head'), base: getBatch('base') }, stage);
  }
  return true;
}

function addResult(state: CaseState, result: Record<Side, Batch>, stage: 'screen' | 'trial'): void {
  for (const side of ['head', 'base'] as const) {
    state[side] = addAttempts(state[side], result[side]);
    state.attempts[side].push(...result[side].attempts);
    if (stage === 'trial') state.trial[side] = addAttempts(state.trial[side], result[side]);
  }
  if (isBaseBroken(state) || needsChange(state)) state.hasBase = false;
  if (stage === 'screen') return;
  for (const [index, { outcome }] of result.base.attempts.entries()) {
    const partner = result.head.attempts[index];
    const headPassed = partner?.outcome === 'pass';
    if (partner && headPassed !== (outcome === 'pass')) state.trial.wins[headPassed ? 'head' : 'base'] += 1;
  }
}

const errorShare = ({ errors, runs }: Tally) => errors / runs;

/**
 * A base that crashes where the head does not is most likely a bad copy, such as one that was never built. It would
 * lose every pair and so excuse any change.
 */
function isBaseBroken({ head, base }: CaseState): boolean {
  if (base.short) return true;
  return base.errors > 1 && errorShare(base) >= 0.5 && errorShare(base) > 3 * errorShare(head);
}

/** A case that came with the change may pass only with it. Then a failing base is no drift, and excuses nothing. */
const needsChange = ({ isChanged = false, head, base }: CaseState): boolean =>
  isChanged && countFailures(base) > 1 && !isPassing(base) && !isOutage(head, base);

export const isPassingInBaseline = ({ baseline }: GateCase): boolean => baseline !== undefined && isPassing(baseline);

export const isFlip = ({ finding }: CaseState): boolean =>
  finding !== undefined && finding !== 'unresolved' && finding !== 'outage';

/** A case in a 100% category has failed twice. */
export const failedTwice = ({ strict, head }: CaseState): boolean => strict && countFailures(head) > 1;

export const failsByErrors = (tally: Tally): boolean => tally.errors > 0 && 2 * tally.errors >= countFailures(tally);

/** About as many errors on both sides point to the provider, and not to the agent. */
export const isOutage = (head: Tally, base: Tally): boolean =>
  failsByErrors(head) && failsByErrors(base) && errorShare(head) <= 3 * errorShare(base);

/** The most attempts that a case can get on the head. */
export const maxAttempts = (rules: Rules): number => rules.runs + rules.confirm;
