import { listsCallsCriterion } from '../../core/attempt.ts';
import type { Rules } from '../../core/policy.ts';
import { wouldPass } from '../../core/reason.ts';
import { countFailures } from '../../stats/p-values.ts';
import type { Decision, GateInput } from '../decision.ts';
import { type Steps, together } from '../steps.ts';
import type { TrialSettings } from './case-trials.ts';
import { flipPValue, planPairs, runCaseTrials, tryCleanBases } from './case-trials.ts';
import type { GroupState } from './group-trials.ts';
import { createGroupStates, isWorseThanBase, measureAgainstBars, runGroupTrials } from './group-trials.ts';
import { onBase, runAhead, runRound } from './rounds.ts';
import { isSuspect, screenCase } from './screen.ts';
import { assessSpend, measureSpend } from './spend.ts';
import type { CaseState, Guard } from './state.ts';
import { blocks, createCaseState, listGuards } from './state.ts';
import { thresholds } from './thresholds.ts';
import { blocksChange, describeTrials } from './verdict.ts';

/**
 * The gate, which docs/gate.md explains. It does no I/O: it yields the attempts that it wants next, is resumed with their
 * results, and at last returns its decision. The same results give the same decision, in whatever order they arrive.
 */
export function* decide(input: GateInput): Steps<Decision> {
  const { rules, only } = input;
  const cases = input.cases
    .filter(({ id }) => only?.has(id) ?? true)
    .map((gateCase) => createCaseState(gateCase, input))
    .sort((a, b) => (a.id < b.id ? -1 : 1));
  yield* together(cases.map((state) => startCase(state, input)));

  const suspects = listSuspects(cases, rules);
  const groups = createGroupStates(cases, input);
  const suspectGroups = groups.filter(({ suspect }) => suspect);
  const neededOdds = (suspects.length + suspectGroups.length) / thresholds.falseBlocks;
  const settings: TrialSettings = {
    rules,
    neededOdds,
    pValue: flipPValue(input.cases),
    confirmGroups() {
      for (const group of suspectGroups) if (!group.finding && isWorseThanBase(group, neededOdds)) group.finding = 'pr';
    },
    isBlocked: () =>
      suspects.some(({ of }) => blocksChange(of, rules)) ||
      groups.some(({ finding, isReported }) => blocks(finding, isReported(), rules)),
  };

  yield* runCaseTrials(suspects, settings);
  // A fall that the base shares must not hide a check that only the change breaks.
  const hidden = listSuspects(cases, rules).filter(
    (guard) => guard.of.finding === 'drift' && !suspects.includes(guard),
  );
  yield* runCaseTrials(hidden, settings);
  yield* tryCleanBases(cases, settings);
  if (only) return describeTrials(cases, [], input);
  yield* runGroupTrials(groups, settings);
  yield* measureAgainstBars(groups, rules);

  const needsSpend = Object.keys(rules.limits).length > 0 && wouldPass(describeTrials(cases, groups, input).findings);
  const paired = needsSpend && (yield* measureSpend(cases, rules));
  if (rules.on_drift === 'warn') yield* requireWorkingBase(cases, groups);
  const decision = describeTrials(cases, groups, input);
  const { findings, spend } = assessSpend(cases, paired, input);
  // A limit is measured beside the base only for a change that would pass, so only then is it a gap.
  const kept = findings.filter(({ level }) => level !== 'gap' || wouldPass(decision.findings));
  return { ...decision, findings: [...decision.findings, ...kept], spend };
}

/**
 * How long a trial lasts depends on the other cases, but every suspect gets the first round. So that round need not wait
 * for the others. Only whether an agent lists its calls is not known from one case.
 */
function* startCase(state: CaseState, input: GateInput): Steps {
  yield* screenCase(state, input);
  const suspects = input.runsAhead ? listSuspects([state], input.rules) : [];
  if (suspects.length > 0 && !suspects.some(isAboutListing)) yield* runAhead(planPairs(suspects, input.rules));
}

const isAboutListing = ({ check }: Guard): boolean => check?.criterion === listsCallsCriterion;

/** Many agents leave out an empty list. One that lists a call in any attempt is taken to list them all. */
function listSuspects(cases: CaseState[], rules: Rules): Guard[] {
  const listing = new Set(
    cases.filter(({ attempts }) => attempts.head.some(({ tool_calls }) => tool_calls)).map(({ agent }) => agent),
  );
  return cases
    .flatMap(listGuards)
    .filter((guard) => isSuspect(guard, rules))
    .filter((guard) => !isAboutListing(guard) || !listing.has(guard.of.agent));
}

const mostControls = 5;

/**
 * A copy of the base that lacks a file or a build can answer every case wrongly, and that looks like drift. So before
 * drift excuses a fall, the base must pass something. It gets some cases that the head has always passed.
 */
function* requireWorkingBase(cases: CaseState[], groups: GroupState[]): Steps {
  const excused = [...cases.filter(({ isReported }) => !isReported()).flatMap(listGuards), ...groups].filter(
    ({ finding }) => finding === 'drift',
  );
  if (excused.length === 0 || cases.some(({ base }) => base.passes > 0)) return;
  const controls = cases
    .filter(
      ({ hasBase, isChanged, isUnchanged, earlierPasses, head }) =>
        hasBase && !isChanged && !isUnchanged && earlierPasses && countFailures(head) === 0,
    )
    .slice(0, mostControls);
  const planned = controls.map((state) => onBase(state, Math.ceil(mostControls / controls.length)));
  if (!(yield* runRound(planned, 'screen')) || controls.some(({ base }) => base.passes > 0)) return;
  for (const each of excused) each.finding = 'unknown';
  for (const state of cases) state.hasBadCopy = true;
}
