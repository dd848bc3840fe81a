import type { Attempt } from '../../core/attempt.ts';
import { getBar, type Rules } from '../../core/policy.ts';
import type { Cause } from '../../core/report.ts';
import { addAttempts, type Counts, isPassing, noAttempts, type Tally } from '../../core/tally.ts';
import { countFailures } from '../../stats/p-values.ts';
import type { GateCase, GateInput } from '../decision.ts';

/** Attempts that the gate asks for. When both sides get some, they run in pairs, at the same time. */
export interface AttemptRequest {
  id: string;
  head: number;
  base: number;
}

/** The counted attempts of one side, in order. With `short`, there are fewer than were asked for. */
export interface Batch extends Pick<Tally, 'short'> {
  attempts: Pick<Attempt, 'outcome' | 'tokens' | 'usd' | 'duration_ms'>[];
}

export type RequestResult = Record<Side, Batch>;

/** A part of the rule. It yields a round of requests, and is resumed with their results, in the same order. */
export type Steps<Result = void> = Generator<AttemptRequest[], Result, RequestResult[]>;

type Side = 'head' | 'base';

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
  record?: Counts;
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
    record: isPassingInBaseline(gateCase) ? baseline : undefined,
    head: noAttempts,
    base: noAttempts,
    trial: { head: noAttempts, base: noAttempts, wins: { head: 0, base: 0 } },
    attempts: { head: [], base: [] },
    finding: undefined,
  };
}

export interface Planned extends Partial<Record<Side, number>> {
  state: CaseState;
}

/** Asks for one round, and adds its results to the cases. Returns whether there was anything to ask for. */
export function* runRound(planned: Planned[], stage: 'screen' | 'trial'): Steps<boolean> {
  const wanted = planned.filter(({ head = 0, base = 0 }) => head > 0 || base > 0);
  if (wanted.length === 0) return false;
  const results = yield wanted.map(({ state, head = 0, base = 0 }) => ({ id: state.id, head, base }));
  for (const [index, { state }] of wanted.entries()) addResult(state, results[index] as RequestResult, stage);
  return true;
}

function addResult(state: CaseState, result: RequestResult, stage: 'screen' | 'trial'): void {
  for (const side of ['head', 'base'] as const) {
    state[side] = addAttempts(state[side], result[side]);
    state.attempts[side].push(...result[side].attempts);
    if (stage === 'trial') state.trial[side] = addAttempts(state.trial[side], result[side]);
  }
  if (isBaseBroken(state) || needsChange(state)) state.hasBase = false;
  if (stage === 'screen') return;
  for (const [index, onBase] of result.base.attempts.entries()) {
    const onHead = result.head.attempts[index];
    const headPassed = onHead?.outcome === 'pass';
    if (onHead && headPassed !== (onBase.outcome === 'pass')) state.trial.wins[headPassed ? 'head' : 'base'] += 1;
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
