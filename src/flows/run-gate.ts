import { decide } from '../gate/decide.ts';
import type { Decision, GateCase } from '../gate/decision.ts';
import type { Base } from '../git/base.ts';
import type { Runner } from '../runner/measurement.ts';
import type { Case, Suite } from '../suite/suite.ts';

export interface GateRun {
  suite: Suite;
  runner: Runner;
  /** The selected cases, in the order to run them. */
  cases: Case[];
  gateCases: GateCase[];
  base?: Base;
  /** A shard's ids. */
  mine?: ReadonlySet<string>;
}

/** Runs the attempts that the gate asks for until it has a verdict. */
export async function runGate({ suite, runner, cases, gateCases, mine }: GateRun): Promise<Decision> {
  for (;;) {
    const step = decide({ cases: gateCases, rules: suite.config.rules, tallies: runner.head.tallies, mine });
    if ('decision' in step) return step.decision;
    await runner.head.measure(
      cases.filter(({ id }) => step.more.has(id)).map((each) => [each, step.more.get(each.id) ?? 0]),
    );
  }
}
