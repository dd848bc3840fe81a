import { errorMessage } from '../../core/errors.ts';
import type { Reason } from '../../core/reason.ts';
import type { Report } from '../../core/report.ts';
import type { Session } from '../../core/session.ts';
import { addCosts, sumCost } from '../../core/spend.ts';
import type { Suite } from '../../core/suite.ts';
import type { Base } from '../../project/revision.ts';
import { createRedactor } from '../../runner/redact.ts';
import { openRunner } from '../../runner/runner.ts';
import { describeEstimate, keepReport } from '../run/open-run.ts';
import { planMutation } from './plan.ts';
import { warnOfNewRules } from './search/verdict.ts';
import { runSearch, sizeFirstSteps } from './search.ts';
import { addSentRules } from './sent-rules.ts';

const toWarning = (why: string): Reason => ({
  code: 'rules_not_measured',
  subject: 'harness',
  message: `The new rules were not measured. ${why}`,
});

/** Tries the rules that a change adds or edits, after its check. This only adds warnings, whatever goes wrong. */
export async function addNewRules(session: Session, suite: Suite, base: Base, report: Report): Promise<Report> {
  const startedAt = session.clock.now();
  const extended = await tryNewRules(session, suite, base, report).catch((error): Report => {
    const why = createRedactor(session.env, suite.config)(errorMessage(error));
    return { ...report, warnings: [...report.warnings, toWarning(why)] };
  });
  return keepReport(session, { ...extended, duration_ms: report.duration_ms + session.clock.now() - startedAt });
}

async function tryNewRules(session: Session, suite: Suite, base: Base, report: Report): Promise<Report> {
  const plan = await planMutation(session, suite, { base });
  if (plan.rules.length + plan.programs.length === 0) return { ...report, mutants: [] };
  if (report.verdict === 'inconclusive') throw new Error('The check itself is inconclusive.');
  const { usd, minutes } = suite.config.budget.check;
  const budget = {
    usd: usd && usd - (sumCost(report.cost).usd ?? usd),
    minutes: minutes && Math.floor(100 * minutes - report.duration_ms / 600) / 100,
  };
  if (Object.values(budget).some((left) => left !== undefined && left <= 0))
    throw new Error('The check used up the budget.');

  session.log.note(
    `Trying what is new: ${describeEstimate(suite, sizeFirstSteps(plan, suite), budget, plan.baseline)}`,
  );
  // The check's runner may reuse attempts, and those were not made side by side.
  const runner = openRunner(session, suite, { cases: plan.cases.map(({ testCase }) => testCase), budget });
  const { result, warnings } = await addSentRules(session, suite, runner, { plan, base })
    .then((wide) => runSearch(session, suite, runner, { ...wide, warnings: [...wide.gaps, ...wide.warnings] }))
    .finally(runner.close);
  const isCut = runner.stopped && result.mutants.some(({ status }) => status === 'not_measured');
  return {
    ...report,
    ...result,
    warnings: [
      ...report.warnings,
      ...warnOfNewRules(result.mutants),
      ...(isCut && runner.stopped ? [runner.stopped] : []),
      ...warnings,
    ],
    cost: addCosts(report.cost, runner.cost),
    attempts: (report.attempts ?? 0) + runner.attempts,
  };
}
