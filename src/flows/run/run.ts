import { getAgentType } from '../../agents/registry.ts';
import { readBaseline } from '../../baseline/format.ts';
import { asRecorded, attachBaselines } from '../../baseline/gate-input.ts';
import type { Case } from '../../core/case.ts';
import { UsageError } from '../../core/errors.ts';
import type { Filters, Report } from '../../core/report.ts';
import type { Session } from '../../core/session.ts';
import type { Suite } from '../../core/suite.ts';
import { decideWithoutBaseline } from '../../gate/plain.ts';
import { filterCases } from '../../suite/cases/filters.ts';
import { configPath } from '../../suite/config/config.ts';
import { loadSuite } from '../../suite/load.ts';
import type { RunSettings } from './open-run.ts';
import { withRun } from './open-run.ts';

/** Returns the suite with another model for the agents of these cases. The judge and the simulated user keep theirs. */
export function withModel(suite: Suite, cases: Case[], model: string | undefined): Suite {
  if (model === undefined) return suite;
  if (model.trim() === '') throw new UsageError({ message: '--model is empty.', fix: "Give a model's name." });
  const used = new Set(cases.map(({ agent }) => agent));
  const agents = Object.entries(suite.config.agents).map(([name, agent]) => {
    if (!used.has(name)) return [name, agent];
    if (getAgentType(agent).callsModel) return [name, { ...agent, model }];
    throw new UsageError({
      file: configPath(suite.dir),
      message: `The ${agent.type} agent "${name}" chooses its own model, so --model cannot change it.`,
      fix: 'Leave its cases out with --agent, or change the model in its code and run `passbar check --base HEAD`.',
    });
  });
  return { ...suite, config: { ...suite.config, agents: Object.fromEntries(agents) } };
}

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
