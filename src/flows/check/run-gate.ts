import type { Case } from '../../core/case.ts';
import { addReasons, type Decision, type GateInput } from '../../gate/decision.ts';
import { decide } from '../../gate/rule/decide.ts';
import { notRun } from '../../gate/rule/reasons.ts';
import type { Batch, Steps } from '../../gate/rule/state.ts';
import { type Measurement, measureSideBySide } from '../../runner/rounds.ts';
import type { Runner } from '../../runner/runner.ts';
import type { RunScope } from '../run/shards.ts';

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
  const { result, interrupted } = await runSteps(steps, scope.cases, runner, base);
  // The gate goes on without a base that cannot run. That must not turn a run that was stopped into a pass.
  const unfinished = result.verdict === 'pass' && interrupted.length > 0;
  return addReasons(result, { gaps: unfinished ? [notRun(interrupted, scope.cases.length)] : [] });
}

/** Makes the attempts that a rule asks for. `interrupted` has the requests that a stopped run left unfinished. */
export async function runSteps<Result>(steps: Steps<Result>, cases: Case[], runner: Runner, base?: Measurement) {
  const byId = new Map(cases.map((testCase) => [testCase.id, testCase]));
  const interrupted: { id: string }[] = [];
  let step = steps.next();
  while (!step.done) {
    const requests = step.value;
    const round = requests.map(({ id, head, base }) => ({ testCase: byId.get(id) as Case, counts: [head, base] }));
    const batches = await measureSideBySide(base ? [runner.head, base] : [runner.head], round);
    if (runner.stopped) interrupted.push(...requests.filter((_, index) => batches[index]?.some(({ short }) => short)));
    step = steps.next(batches.map(([head = noBatch, base = noBatch]) => ({ head, base })));
  }
  return { result: step.value, interrupted };
}

const noBatch: Batch = { attempts: [] };
