import { getBar } from '../../core/policy.ts';
import type { Suite } from '../../core/suite.ts';
import { decide } from '../../gate/decide.ts';
import type { Decision, GateCase } from '../../gate/decision.ts';
import type { Runner } from '../../runner/runner.ts';
import type { Base } from '../../system/git/base.ts';
import type { RunScope } from '../run/shards.ts';
import { findCauses } from './cause/cause.ts';
import type { Flip } from './cause/trial.ts';

export interface GateRun {
  suite: Suite;
  runner: Runner;
  scope: Pick<RunScope, 'cases' | 'partial'>;
  /** All the cases of the run, also those outside the scope. */
  gateCases: GateCase[];
  base?: Base;
}

/** Runs the attempts that the gate asks for until it has a verdict, then finds the cause of each flip. */
export async function runGate(run: GateRun): Promise<Decision> {
  const { suite, runner, base } = run;
  let decision = await settle(run, run.gateCases);
  if (run.scope.partial) return decision;

  // Bars are judged again without the drifted cases. That can take further rounds, and those can bring further flips.
  const attributions: Decision['attributions'] = new Map();
  for (;;) {
    const flips = flipsIn(run, decision).filter(({ testCase }) => !attributions.has(testCase.id));
    if (flips.length === 0) return { ...decision, attributions };
    for (const [id, attribution] of await findCauses(suite, runner, base, flips)) attributions.set(id, attribution);
    if (suite.config.rules.on_drift === 'warn') {
      const excused = run.gateCases.map((each) => ({
        ...each,
        drifted: attributions.get(each.id)?.cause === 'drift' && getBar(suite.config.rules.bars, each.category) !== 1,
      }));
      decision = await settle(run, excused);
    }
  }
}

async function settle({ suite, runner, scope }: GateRun, gateCases: GateCase[]): Promise<Decision> {
  const { cases } = scope;
  const mine = scope.partial ? new Set(cases.map(({ id }) => id)) : undefined;
  for (;;) {
    const step = decide({ cases: gateCases, rules: suite.config.rules, tallies: runner.head.tallies, mine });
    if ('decision' in step) return step.decision;
    await runner.head.measure(
      cases.filter(({ id }) => step.more.has(id)).map((each) => [each, step.more.get(each.id) ?? 0]),
    );
  }
}

function flipsIn({ runner, scope: { cases }, gateCases }: GateRun, { changes }: Decision): Flip[] {
  const baselines = new Map(gateCases.map(({ id, baseline }) => [id, baseline]));
  return cases.flatMap((testCase) => {
    const [before, now] = [baselines.get(testCase.id), runner.head.tallies.get(testCase.id)];
    return before && now && changes.get(testCase.id) === 'flip' ? { testCase, before, now } : [];
  });
}
