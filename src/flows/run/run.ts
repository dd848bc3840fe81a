import { readBaseline } from '../../baseline/format.ts';
import { asRecorded, attachBaselines } from '../../baseline/gate-input.ts';
import type { Filters, Report } from '../../core/report.ts';
import type { Session } from '../../core/session.ts';
import { decideWithoutBaseline } from '../../gate/plain.ts';
import { filterCases } from '../../suite/cases/filters.ts';
import { loadSuite } from '../../suite/load.ts';
import { withModel } from './model.ts';
import { type RunSettings, withRun } from './open-run.ts';

export interface RunFlowOptions extends RunSettings {
  filters?: Filters;
  runs?: number;
  /** The agents use this model in place of the config's. */
  model?: string;
}

/** Measures cases, and fails if any does. The baseline is shown beside them and decides nothing. */
export async function run(session: Session, options: RunFlowOptions = {}): Promise<Report> {
  const loaded = await loadSuite(session.root, session.evals);
  const cases = filterCases(loaded.cases, options.filters);
  const suite = withModel(loaded, cases, options.model);
  const { rules } = suite.config;
  const recorded = await readBaseline(suite.root, suite.dir);
  const baseline = recorded?.scripted === session.scripted ? recorded : undefined;
  const runs = options.runs ?? rules.runs;

  return withRun(session, suite, { ...options, mode: 'run', cases, runs, baseline }, async ({ head }, scope) => {
    await head.measure(scope.cases.map((testCase) => [testCase, runs]));
    const gateCases = attachBaselines(scope.cases, asRecorded(baseline));
    const decision = decideWithoutBaseline({ cases: gateCases, rules, tallies: head.tallies });
    return { gateCases, decision, model: options.model };
  });
}
