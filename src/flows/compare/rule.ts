import type { Reason } from '../../core/reason.ts';
import { asFailure, wouldPass } from '../../core/reason.ts';
import type { Group } from '../../core/report.ts';
import { meanRate } from '../../core/tally.ts';
import type { CaseChange, Decision, GateInput } from '../../gate/decision.ts';
import { describeGroup, groupByCategory } from '../../gate/groups.ts';
import { decideWithoutBaseline } from '../../gate/plain.ts';
import { runRound } from '../../gate/rule/rounds.ts';
import { describeSpend } from '../../gate/rule/spend.ts';
import type { CaseState } from '../../gate/rule/state.ts';
import { createCaseState } from '../../gate/rule/state.ts';
import { thresholds } from '../../gate/rule/thresholds.ts';
import type { Side, Steps } from '../../gate/steps.ts';
import { sum } from '../../stats/distribution.ts';
import { pairedOdds } from '../../stats/p-values.ts';
import { outOf, percent } from '../../text/figures.ts';

const { falseFindings, pairsPerRound, standardErrors } = thresholds.compare;

const versions: Side[] = ['head', 'base'];

/**
 * Compares two versions of the agents, the head and the base, with no baseline. It is driven like the gate. The verdict is
 * `fail` when the head is worse than noise explains, in a case, in a category or overall.
 */
export function* compareSides({ cases, rules }: GateInput): Steps<Decision> {
  const states = cases.map((gateCase) => createCaseState(gateCase, { cases, rules }));
  yield* runRound(
    states.map((state) => ({ state, versions, count: rules.runs })),
    'trial',
  );
  // Later attempts go to the cases that looked different, so the groups are judged on this round alone.
  const categories = groupByCategory(states).map(([name, members]) =>
    compareGroup(name, members, members[0]?.bar, standardErrors.category),
  );
  const overall = compareGroup('overall', states, rules.bars.overall, standardErrors.overall);
  const changes = yield* confirmDifferences(states, rules.confirm);

  const [head, base] = (['head', 'base'] as const).map((side) => {
    const tallies = new Map(states.map((state) => [state.id, state[side]]));
    return decideWithoutBaseline({ cases, rules, tallies }, { casesMayFail: true });
  }) as [Decision, Decision];
  const failures = [
    ...states.filter(({ id }) => changes.get(id) === 'flip').map(describeWorseCase),
    ...[...categories, overall].filter(({ result }) => result === 'fail').map(describeWorseGroup),
  ];
  // A side that only crashes makes the other look better, so its errors are named too.
  const onBase = base.findings
    .filter(({ level }) => level === 'warning' || wouldPass(head.findings))
    .map((finding) => ({ ...finding, message: `Side A: ${finding.message}` }));
  const findings = [...head.findings, ...failures.map(asFailure), ...onBase];
  return { ...head, findings, changes, categories, overall, spend: describeSpend(states, 'base') };
}

/** If the sides are equal, each pair that only one of them passes is a coin flip. That gives the margin (McNemar's test). */
function compareGroup(name: string, members: CaseState[], bar: number | undefined, z: number): Group {
  const group = { ...describeGroup(name, members, bar), baseline: meanRate(members.map(({ base }) => base)) };
  const pairs = sum(members.map(({ head, base }) => Math.min(head.runs, base.runs)));
  if (group.rate === null || group.baseline === null || pairs === 0) return { ...group, result: 'not_measured' };
  const splitPairs = sum(members.map(({ trial: { wins } }) => wins.head + wins.base));
  const margin = Math.min(1, (z * Math.sqrt(splitPairs + 1)) / pairs);
  const isWorse = group.baseline - group.rate > margin;
  return { ...group, margin, result: isWorse ? 'fail' : group.result === 'fail' ? 'warn' : 'pass' };
}

/** The first round only says which side to bet on. Fresh pairs then settle the bet. */
function* confirmDifferences(states: CaseState[], maxPairs: number): Steps<Map<string, CaseChange>> {
  const measured = states.filter(({ head, base }) => !head.short && !base.short);
  const changes = new Map(measured.map(({ id }): [string, CaseChange] => [id, 'held']));
  let open = measured
    .map((state) => ({ state, first: { ...state.trial.wins } }))
    .filter(({ first }) => first.head !== first.base);
  const neededOdds = open.length / falseFindings;

  for (let pairs = 0; open.length > 0 && pairs < maxPairs; ) {
    const more = Math.min(pairsPerRound, maxPairs - pairs);
    pairs += more;
    yield* runRound(
      open.map(({ state }) => ({ state, versions, count: more })),
      'trial',
    );
    open = open.filter(({ state, first }) => {
      const [head, base] = [state.trial.wins.head - first.head, state.trial.wins.base - first.base];
      const isWorse = first.base > first.head;
      const odds = pairedOdds(isWorse ? { head, base } : { head: base, base: head }, thresholds.case.leads);
      if (odds >= neededOdds) changes.set(state.id, isWorse ? 'flip' : 'fixed');
      else if (state.head.short || state.base.short) changes.delete(state.id);
      // A difference that is worth knowing splits many pairs, so odds that grow this slowly are given up.
      else return Math.log2(odds) >= pairs / (2 * pairsPerRound) - 1 && odds !== 1;
      return false;
    });
  }
  for (const { state } of open) changes.set(state.id, 'unresolved');
  return changes;
}

const describeWorseCase = ({ id, head, base }: CaseState): Reason => ({
  code: 'flip',
  subject: id,
  message: `${id} is worse: it passed ${outOf(head)}, against ${outOf(base)}.`,
});

const describeWorseGroup = ({ name, rate, baseline }: Group): Reason => ({
  code: 'overall_drop',
  subject: name,
  message: `The ${name} pass rate is lower: ${percent(rate)}, against ${percent(baseline)}.`,
});
