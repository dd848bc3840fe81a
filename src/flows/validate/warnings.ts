import { getAgentType } from '../../agents/registry.ts';
import type { Baseline } from '../../core/baseline.ts';
import { indexCases } from '../../core/baseline.ts';
import type { Case } from '../../core/case.ts';
import type { Problem } from '../../core/errors.ts';
import { listDefinitions, type Suite } from '../../core/suite.ts';
import { forecast } from '../../gate/forecast.ts';
import { proveSamples } from '../../grading/samples.ts';
import { hasPrice } from '../../models/prices.ts';
import type { Outlook } from '../../report/terminal/validation.ts';
import { configPath } from '../../suite/config/config.ts';
import { listGraderHarnesses } from '../../suite/harness/graders.ts';
import { findUnknownNames, inspectHarnesses } from '../../suite/harness/names.ts';
import { sortProblems } from '../../suite/load.ts';
import { showList } from '../../text/wording.ts';
import { findStrayFiles } from './stray-files.ts';
import { findUnguardedAgents } from './unguarded.ts';

/**
 * Finds all that is wrong with a suite that loads. `validate` refuses the `problems` and prints the `warnings`, and a
 * check puts both into its report. So add a warning here, or to `suite.warnings` if it costs nothing to find.
 */
export async function examineSuite(suite: Suite): Promise<Record<'problems' | 'warnings', Problem[]>> {
  const harnesses = inspectHarnesses(suite);
  const samples = await proveSamples(suite.cases);
  const warnings = [
    ...suite.warnings,
    ...harnesses.warnings,
    ...findUnguardedAgents(suite),
    ...listGraderHarnesses(suite).flatMap(({ unfollowed }) => unfollowed),
    ...(await findStrayFiles(suite)),
    ...findUnpricedModels(suite),
    ...samples.warnings,
  ];
  const problems = [...harnesses.problems, ...findUnknownNames(suite), ...samples.problems];
  return { problems, warnings: sortProblems(warnings) };
}

function findUnpricedModels({ dir, config }: Suite): Problem[] {
  if (Object.values(config.budget).every(({ usd }) => usd === undefined)) return [];
  // A coding CLI may take an alias such as `sonnet`, and reports the model's full name only when it runs.
  const models = listDefinitions(config).flatMap((agent) =>
    agent.model && !getAgentType(agent).cli ? agent.model : [],
  );
  return [...new Set(models)]
    .filter((model) => !hasPrice(model, config.prices))
    .map((model) => ({
      file: configPath(dir),
      message: `The price of ${model} is unknown, so \`budget.usd\` cannot be kept, and a run would be inconclusive.`,
      fix: 'Add the model under `prices`.',
    }));
}

/** Predicts what the gate will do with this suite, from the cases that the baseline still describes. */
export function buildOutlook({ cases, config }: Suite, baseline: Baseline): Outlook {
  const recorded = indexCases(baseline);
  const waivers = baseline.approvals.flatMap(({ accepted }) => accepted).filter(({ kind }) => kind === 'waiver');
  const waived = new Set(waivers.map(({ subject }) => subject));
  const measured = cases.flatMap(({ id, category, fingerprint }) => {
    const counts = recorded.get(id);
    if (counts?.fingerprint !== fingerprint) return [];
    return { id, category, baseline: counts, waived: waived.has(id) && counts.passes < counts.runs };
  });
  return {
    ...forecast(measured, config.rules),
    cases: measured.length,
    scripted: baseline.scripted,
    perAttempt: baseline.per_attempt,
    concurrency: config.concurrency,
    budget: config.budget.check,
  };
}

/** Lists what a check says about the suite itself. Of the cases that are too flaky to guard, it names the `selected` ones. */
export async function listCheckWarnings(
  suite: Suite,
  baseline: Baseline | undefined,
  selected: Case[],
): Promise<Problem[]> {
  const { problems, warnings } = await examineSuite(suite);
  const recorded = indexCases(baseline);
  const flaky = selected.flatMap(({ id }) => {
    const { passes = 0, runs = 0 } = recorded.get(id) ?? {};
    return passes > 0 && passes < runs ? id : [];
  });
  // The forecast takes a moment, so it is made only if it can name a case.
  const unstable =
    baseline && flaky.length > 0 ? buildOutlook(suite, baseline).unstable.filter((id) => flaky.includes(id)) : [];
  const tooFlaky = {
    message: `These cases are too flaky to guard: ${showList(unstable)}.`,
    fix: 'Make them pass reliably, and record them again.',
  };
  return [...problems, ...(unstable.length > 0 ? [tooFlaky] : []), ...warnings];
}
