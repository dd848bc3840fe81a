import { UsageError } from '../../core/errors.ts';
import type { RulePlace } from '../../core/mutation.ts';
import { asGap, asWarning } from '../../core/reason.ts';
import type { Report } from '../../core/report.ts';
import type { Session } from '../../core/session.ts';
import { decideWithoutBaseline } from '../../gate/plain.ts';
import { loadSuite } from '../../suite/load.ts';
import { showList } from '../../text/wording.ts';
import { describeEstimate, withRun } from '../run/open-run.ts';
import type { MutationPlan } from './plan.ts';
import { planMutation, type RuleOptions } from './plan.ts';
import { assessMutants } from './search/verdict.ts';
import { runSearch, sizeFirstSteps } from './search.ts';
import { addSentRules } from './sent-rules.ts';

export interface MutateFlowOptions extends RuleOptions {
  /** The least share of the rules that must be guarded. */
  min?: number;
  label?: string;
}

/** A harness with no rules at all is refused, because nothing would be measured. `open` is what may still show some. */
export function requireRules({ rules, warnings }: MutationPlan, { base }: RuleOptions, open: unknown[]): void {
  if (rules.length > 0 || base || open.length > 0) return;
  throw new UsageError([
    {
      message: 'No rule was found in the harness.',
      fix: 'Put the prompt in a .md or .txt file that `harness` matches, or send it as a system prompt to the address in ANTHROPIC_BASE_URL or OPENAI_BASE_URL.',
    },
    ...warnings.map(({ message }) => ({ message, fix: '' })),
  ]);
}

/** Lists the rules that `mutate` would try, and what that would cost. */
export async function previewMutation(
  session: Session,
  options: RuleOptions,
): Promise<{ rules: RulePlace[]; notes: string[] }> {
  const suite = await loadSuite(session.root, session.evals);
  const plan = await planMutation(session, suite, options);
  requireRules(plan, options, plan.programs);
  const estimate = describeEstimate(suite, sizeFirstSteps(plan, suite), suite.config.budget.run, plan.baseline);
  const unknown = `This preview calls no model, so it cannot see a prompt in the code of ${showList(plan.programs)}. Its rules are neither listed nor in the estimate.`;
  const notes = [...plan.warnings.map(({ message }) => message), ...(plan.programs.length > 0 ? [unknown] : [])];
  return { rules: plan.rules, notes: [...notes, `A run would try ${estimate}`] };
}

/** Removes the harness's rules in temporary copies, and reports which of them a case notices. */
export async function mutate(session: Session, options: MutateFlowOptions = {}): Promise<Report> {
  const { min, label, base } = options;
  const suite = await loadSuite(session.root, session.evals);
  const first = await planMutation(session, suite, options);
  requireRules(first, options, first.programs);
  const reached = new Set(first.cases.map(({ id }) => id));
  const cases = suite.cases.filter(({ id, agent }) => reached.has(id) || first.programs.includes(agent));
  const request = {
    mode: 'mutate' as const,
    cases,
    label,
    baseline: first.baseline,
    size: sizeFirstSteps(first, suite),
  };

  return withRun(session, suite, request, async (runner) => {
    const plan = await addSentRules(session, suite, runner, { ...options, plan: first });
    requireRules(plan, options, plan.gaps);
    const { result, warnings } = await runSearch(session, suite, runner, plan);
    const gateCases = plan.cases.map(({ id, testCase }) => ({ id, category: testCase.category }));
    // The search runs a case on the project only until it has passed. That is too little to compare with a bar.
    const rules = { ...suite.config.rules, bars: { categories: {} } };
    const measured = decideWithoutBaseline({ cases: gateCases, rules, tallies: runner.head.tallies });
    const findings = [...plan.gaps.map(asGap), ...assessMutants(result.mutants, min), ...warnings.map(asWarning)];
    const decision = { ...measured, findings };
    return { decision, gateCases, base: base?.commit, ...result };
  });
}
