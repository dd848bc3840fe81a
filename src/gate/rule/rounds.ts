import { measuredCheck, observedCheck, passedCheck } from '../../core/attempt.ts';
import type { AttemptOutcome } from '../../core/tally.ts';
import { addAttempts, isPassing } from '../../core/tally.ts';
import { countFailures } from '../../stats/p-values.ts';
import { type AttemptRequest, ask, type Batch, type Side, type Steps } from '../steps.ts';
import type { CaseState, Guard, Round } from './state.ts';
import { createTallies, errorShare, isAboutErrors, isOutage, isPassingInBaseline } from './state.ts';
import { thresholds } from './thresholds.ts';

export type Planned = Omit<AttemptRequest, 'id'> & { state: CaseState };

export const onHead = ({ of }: Guard, count: number): Planned => ({ state: of, versions: ['head'], count });

export const onBase = ({ of }: Guard, count: number): Planned => ({ state: of, versions: ['base'], count });

/** Where there is no base, only the head runs. */
export const inPairs = ({ of, hasBase }: Guard, count: number): Planned => ({
  state: of,
  versions: hasBase ? ['head', 'base'] : ['head'],
  count,
});

/** One attempt serves every guard of its case. */
function joinPlans(planned: Planned[]): Planned[] {
  const joined = new Map<string, Planned>();
  for (const plan of planned.filter(({ count }) => count > 0)) {
    const slot = `${plan.versions[0]} ${plan.state.id}`;
    const { count, versions } = joined.get(slot) ?? plan;
    const wider = versions.length > plan.versions.length ? versions : plan.versions;
    joined.set(slot, { state: plan.state, count: Math.max(count, plan.count), versions: wider });
  }
  return [...joined.values()];
}

const noBatch: Batch = { attempts: [] };

const askFor = (wanted: Planned[]) =>
  ask(wanted.map(({ state, versions, count }) => ({ id: state.id, versions, count })));

/** Makes the attempts of a case's next round now. They stay unread until `runRound` asks for that round. */
export function* runAhead(planned: Planned[]): Steps {
  const wanted = joinPlans(planned);
  const results = yield* askFor(wanted);
  for (const [index, { state }] of wanted.entries()) state.ahead = results[index];
}

/** Asks for one round, and adds its results to the cases. Returns whether there was anything to ask for. */
export function* runRound(planned: Planned[], stage: Round['stage']): Steps<boolean> {
  const wanted = joinPlans(planned);
  const results = (yield* askFor(wanted.filter(({ state }) => !state.ahead))).values();
  for (const { state, versions, count } of wanted) {
    const batches = state.ahead ?? results.next().value;
    state.ahead = undefined;
    const getBatch = (side: Side) => batches?.[versions.indexOf(side)] ?? noBatch;
    for (const side of versions) {
      state.asked[side] += count;
      state.attempts[side].push(...getBatch(side).attempts);
    }
    addResults(state, { head: getBatch('head'), base: getBatch('base'), count, stage });
  }
  return wanted.length > 0;
}

function addResults(state: CaseState, round: Round): void {
  const { attempts, spoiled } = round.head;
  if (spoiled?.length || attempts.some(({ outcome }) => outcome === 'error')) addCheckGuard(state, measuredCheck);
  for (const { failed_checks, model_calls } of attempts) {
    if (model_calls === 0 && state.baselineChecks?.[observedCheck.key]?.passes) addCheckGuard(state, observedCheck);
    for (const key in failed_checks) addCheckGuard(state, { key, criterion: failed_checks[key]?.criterion ?? key });
  }
  state.rounds.push(round);
  const guards = [state, ...state.checks.values()];
  for (const guard of guards) addRound(guard, round);
  if (isBaseBroken(state)) state.runsOnBase = false;
  for (const guard of guards) if (!state.runsOnBase || needsChange(guard)) guard.hasBase = false;
}

/** Gives a guard's result at each place of a batch. It has none where its check was not reached. */
function readOutcomes(guard: Guard, { attempts, spoiled = [] }: Batch, count: number): (AttemptOutcome | undefined)[] {
  const { check } = guard;
  if (!check) return attempts.map(({ outcome }) => outcome);
  const toOutcome = (passed: boolean | undefined) => (passed === undefined ? undefined : passed ? 'pass' : 'fail');
  if (!isAboutErrors(guard)) return attempts.map((attempt) => toOutcome(passedCheck(attempt, check.key)));
  return Array.from({ length: count }, (_, place) => {
    const outcome = spoiled.includes(place) ? 'error' : attempts[place]?.outcome;
    return outcome === 'fail' ? 'pass' : outcome;
  });
}

function addRound(guard: Guard, round: Round): void {
  const outcomes = {
    head: readOutcomes(guard, round.head, round.count),
    base: readOutcomes(guard, round.base, round.count),
  };
  for (const side of ['head', 'base'] as const) {
    if (round[side] === noBatch) continue;
    // Too many errors are the very thing that one guard looks for, so they do not end it.
    const short = isAboutErrors(guard) && round[side].short === 'errors' ? undefined : round[side].short;
    const batch = { attempts: outcomes[side].flatMap((outcome) => (outcome ? { outcome } : [])), short };
    guard[side] = addAttempts(guard[side], batch);
    if (round.stage === 'trial') guard.trial[side] = addAttempts(guard.trial[side], batch);
  }
  for (const [place, head] of outcomes.head.entries()) {
    const base = outcomes.base[place];
    const isAlone =
      round.head.attempts[place]?.outcome === 'pass' || (isAboutErrors(guard) && round.head.spoiled?.length);
    if (head && head !== 'pass' && isAlone) guard.failsAlone = true;
    if (round.stage === 'trial' && head && base && (head === 'pass') !== (base === 'pass'))
      guard.trial.wins[head === 'pass' ? 'head' : 'base'] += 1;
  }
}

function addCheckGuard(state: CaseState, check: NonNullable<Guard['check']>): void {
  if (state.checks.has(check.key)) return;
  // A baseline does not keep the attempts that it replaced, so one more error than it shows is allowed for.
  const { runs, errors } = state.baseline ?? { runs: thresholds.assumedAttempts, errors: 0 };
  const baseline =
    check === measuredCheck ? { passes: runs - errors, runs: runs + 1 } : state.baselineChecks?.[check.key];
  const earlierPasses = isPassingInBaseline({ baseline }) ? baseline : undefined;
  const guard: Guard = { ...createTallies(), of: state, check, baseline, earlierPasses, hasBase: state.runsOnBase };
  state.checks.set(check.key, guard);
  for (const round of state.rounds) addRound(guard, round);
}

/**
 * A base that crashes where the head does not is most likely a bad copy, such as one that was never built. It would
 * lose every pair and so excuse any change.
 */
function isBaseBroken({ head, base }: CaseState): boolean {
  if (base.short) return true;
  return base.errors > 1 && errorShare(base) >= 0.5 && errorShare(base) > 3 * errorShare(head);
}

/** A case that came with the change may pass only with it. Then a failing base is no drift, and excuses nothing. */
const needsChange = ({ of, head, base }: Guard): boolean =>
  of.isChanged === true && countFailures(base) > 1 && !isPassing(base) && !isOutage(head, base);
