import type { Case } from '../../core/case.ts';
import { asGap, wouldPass } from '../../core/reason.ts';
import type { Decision, GateInput } from '../../gate/decision.ts';
import { decide } from '../../gate/rule/decide.ts';
import { notRun } from '../../gate/rule/reasons.ts';
import type { Batch, Reply, Side, Steps } from '../../gate/steps.ts';
import type { Measurement } from '../../runner/measurement.ts';
import { playSteps } from '../../runner/measurement.ts';
import type { Runner } from '../../runner/runner.ts';
import type { RunScope } from './shards.ts';

interface GateRun {
  runner: Runner;
  scope: Pick<RunScope, 'cases' | 'partial'>;
  /** Its `cases` are all the cases of the run, also those outside the scope. */
  input: GateInput & {
    /** Gives `reported`. It is called only once the base may share a fall. */
    findReported?(): Promise<[name: string, issue: string | undefined][]>;
  };
  /** With none, the baseline decides alone. */
  base?: Measurement;
}

/** Makes the attempts that the gate asks for, until it has decided. */
export async function runGate({ runner, scope, input, base }: GateRun): Promise<Decision> {
  const only = scope.partial ? new Set(scope.cases.map(({ id }) => id)) : undefined;
  const reported = new Map<string, string | undefined>();
  const hasLimits = Object.keys(input.rules.limits).length > 0;
  let unread = input.findReported;
  async function readReported(replies: Reply[]) {
    const onBase = replies.flatMap(([{ versions }, batches]) => batches[versions.indexOf('base')] ?? []);
    const mayShareFall = ({ attempts, spoiled }: Batch) =>
      spoiled?.length ||
      attempts.some(({ outcome, failed_checks }) => hasLimits || outcome !== 'pass' || failed_checks);
    if (!unread || !onBase.some(mayShareFall)) return;
    for (const [name, issue] of await unread()) reported.set(name, issue);
    unread = undefined;
  }
  const steps = decide({ ...input, hasBase: base !== undefined, only, reported, runsAhead: true });
  const decision = await playSides(steps, scope.cases, { head: runner.head, base }, readReported);
  // The gate goes on without a base that cannot run. That must not turn a run that was stopped into a pass.
  const interrupted = scope.cases.filter(({ id }) => runner.head.interrupted.has(id) || base?.interrupted.has(id));
  if (interrupted.length === 0 || !wouldPass(decision.findings)) return decision;
  return { ...decision, findings: [...decision.findings, asGap(notRun(interrupted, scope.cases.length))] };
}

export function playSides<Result>(
  steps: Steps<Result>,
  cases: Case[],
  sides: Partial<Record<Side, Measurement>>,
  beforeReplies?: (replies: Reply[]) => Promise<void>,
) {
  const byId = new Map(cases.map((testCase) => [testCase.id, testCase]));
  return playSteps(
    steps,
    (id) => byId.get(id),
    (side) => sides[side],
    beforeReplies,
  );
}
