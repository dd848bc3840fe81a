import { UsageError } from '../../core/errors.ts';
import type { RulePlace } from '../../core/mutation.ts';
import { asWarning } from '../../core/reason.ts';
import type { Report } from '../../core/report.ts';
import type { Session } from '../../core/session.ts';
import type { Suite } from '../../core/suite.ts';
import { decideWithoutBaseline } from '../../gate/plain.ts';
import { loadSuite } from '../../suite/load.ts';
import { describeEstimate, withRun } from '../run/open-run.ts';
import { planMutation, type RuleOptions } from './plan.ts';
import { assessMutants } from './search/verdict.ts';
import { runSearch, sizeSearch } from './search.ts';

export interface MutateFlowOptions extends RuleOptions {
  /** The least share of the rules that must be guarded. */
  min?: number;
  label?: string;
}

/** Like `planMutation`, but a harness with no rules at all is refused, because nothing would be measured. */
export async function requireRules(session: Session, suite: Suite, options: RuleOptions) {
  const plan = await planMutation(session, suite, options);
  if (plan.rules.length > 0 || options.base) return plan;
  throw new UsageError([
    {
      message: 'No rule was found in the harness.',
      fix: 'A prompt inside code is not split into rules. Move it to a .md or .txt file that `harness` matches.',
    },
    ...plan.warnings.map(({ message }) => ({ message, fix: '' })),
  ]);
}

/** Lists the rules that `mutate` would try, and what that would cost. */
export async function previewMutation(
  session: Session,
  options: RuleOptions,
): Promise<{ rules: RulePlace[]; notes: string[] }> {
  const suite = await loadSuite(session.root, session.evals);
  const plan = await requireRules(session, suite, options);
  const estimate = describeEstimate(suite, sizeSearch(plan, suite), suite.config.budget.run, plan.baseline);
  return { rules: plan.rules, notes: [...plan.warnings.map(({ message }) => message), `A run would try ${estimate}`] };
}

/** Removes the harness's rules in temporary copies, and reports which of them a case notices. */
export async function mutate(session: Session, options: MutateFlowOptions = {}): Promise<Report> {
  const { min, label, base } = options;
  const suite = await loadSuite(session.root, session.evals);
  const plan = await requireRules(session, suite, options);
  const cases = plan.cases.map(({ testCase }) => testCase);
  const request = { mode: 'mutate' as const, cases, label, baseline: plan.baseline, size: sizeSearch(plan, suite) };

  return withRun(session, suite, request, async (runner) => {
    const { result, warnings } = await runSearch(session, suite, runner, plan);
    const gateCases = cases.map(({ id, category }) => ({ id, category }));
    // The search runs a case on the project only until it has passed. That is too little to compare with a bar.
    const rules = { ...suite.config.rules, bars: { categories: {} } };
    const measured = decideWithoutBaseline({ cases: gateCases, rules, tallies: runner.head.tallies });
    const decision = { ...measured, findings: [...assessMutants(result.mutants, min), ...warnings.map(asWarning)] };
    return { decision, gateCases, base: base?.commit, ...result };
  });
}
