import type { Decision, GateInput } from '../decision.ts';
import { completeBaseAttempts, flipPValue, runCaseTrials } from './case-trials.ts';
import { requireWorkingBase } from './control.ts';
import { createGroupStates, isWorseThanBase, measureAgainstBars, runGroupTrials } from './group-trials.ts';
import { isSuspect, screenCases } from './screen.ts';
import { judgeSpend, measureSpend } from './spend.ts';
import { createCaseState, failedTwice, type Steps } from './state.ts';
import { thresholds } from './thresholds.ts';
import { blocks, blocksChange, concludeRun } from './verdict.ts';

/**
 * The gate, which docs/gate.md explains. It does no I/O: it yields the attempts that it wants next, is resumed with their
 * results, and at last returns its decision. The same results always give the same decision.
 */
export function* decide(input: GateInput): Steps<Decision> {
  const { rules, only } = input;
  const cases = input.cases
    .filter(({ id }) => only?.has(id) ?? true)
    .map((gateCase) => createCaseState(gateCase, input))
    .sort((a, b) => (a.id < b.id ? -1 : 1));
  yield* screenCases(cases, input);

  const suspects = cases.filter((state) => isSuspect(state, rules));
  const groups = createGroupStates(cases, input);
  const suspectGroups = groups.filter(({ suspect }) => suspect);
  const neededOdds = (suspects.length + suspectGroups.length) / thresholds.falseBlocks;
  const isBlocked = () => {
    // The pairs of the suspect cases may confirm their group before they confirm any one case.
    for (const group of suspectGroups) if (!group.finding && isWorseThanBase(group, neededOdds)) group.finding = 'pr';
    return suspects.some((state) => blocksChange(state, rules)) || groups.some(({ finding }) => blocks(finding, rules));
  };
  const settings = { rules, neededOdds, pValue: flipPValue(input.cases), isBlocked };

  yield* runCaseTrials(suspects, settings);
  if (only) return concludeRun(cases, [], input);
  yield* runGroupTrials(groups, settings);
  yield* measureAgainstBars(groups, rules);

  const needsSpend = Object.keys(rules.limits).length > 0 && concludeRun(cases, groups, input).verdict === 'pass';
  const sample = needsSpend ? yield* measureSpend(cases, rules) : [];
  yield* completeBaseAttempts(cases.filter(failedTwice));
  if (rules.on_drift === 'warn') yield* requireWorkingBase(cases, groups);
  return judgeSpend(concludeRun(cases, groups, input), cases, sample, rules);
}
