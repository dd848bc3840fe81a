import type { Case } from '../../core/case.ts';
import { asGap, wouldPass } from '../../core/reason.ts';
import type { Decision, GateInput } from '../../gate/decision.ts';
import { decide } from '../../gate/rule/decide.ts';
import { notRun } from '../../gate/rule/reasons.ts';
import type { Side, Steps } from '../../gate/steps.ts';
import type { Measurement } from '../../runner/measurement.ts';
import { playSteps } from '../../runner/measurement.ts';
import type { Runner } from '../../runner/runner.ts';
import type { RunScope } from './shards.ts';

interface GateRun {
  runner: Runner;
  scope: Pick<RunScope, 'cases' | 'partial'>;
  /** Its `cases` are all the cases of the run, also those outside the scope. */
  input: GateInput;
  /** With none, the baseline decides alone. */
  base?: Measurement;
}

/** Makes the attempts that the gate asks for, until it has decided. */
export async function runGate({ runner, scope, input, base }: GateRun): Promise<Decision> {
  const only = scope.partial ? new Set(scope.cases.map(({ id }) => id)) : undefined;
  const steps = decide({ ...input, hasBase: base !== undefined, only });
  const decision = await playSides(steps, scope.cases, { head: runner.head, base });
  // The gate goes on without a base that cannot run. That must not turn a run that was stopped into a pass.
  const interrupted = scope.cases.filter(({ id }) => runner.head.interrupted.has(id) || base?.interrupted.has(id));
  if (interrupted.length === 0 || !wouldPass(decision.findings)) return decision;
  return { ...decision, findings: [...decision.findings, asGap(notRun(interrupted, scope.cases.length))] };
}

export function playSides<Result>(steps: Steps<Result>, cases: Case[], sides: Partial<Record<Side, Measurement>>) {
  const byId = new Map(cases.map((testCase) => [testCase.id, testCase]));
  return playSteps(
    steps,
    (id) => byId.get(id),
    (side) => sides[side],
  );
}
