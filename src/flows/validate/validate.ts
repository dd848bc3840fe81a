import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { getAgentType } from '../../agents/registry.ts';
import { type Baseline, indexCases } from '../../core/baseline.ts';
import { type Problem, UsageError } from '../../core/errors.ts';
import type { Session } from '../../core/session.ts';
import { listDefinitions, type Suite } from '../../core/suite.ts';
import { collectProblems } from '../../documents/document.ts';
import { forecast } from '../../gate/forecast.ts';
import { proveSamples } from '../../grading/samples.ts';
import { hasPrice } from '../../models/prices.ts';
import { loadScript } from '../../models/scripted/script.ts';
import type { Outlook, Validation } from '../../report/terminal/validation.ts';
import { readBaseline } from '../../store/baseline.ts';
import { configPath } from '../../suite/config/config.ts';
import { findUnknownNames, inspectHarnesses } from '../../suite/harness/names.ts';
import { listHoldoutNames } from '../../suite/holdouts/open.ts';
import { inspectSuite, sortProblems } from '../../suite/load.ts';
import { baselineCommand, findStaleReasons } from '../baseline/recorded.ts';
import { checkCalibration } from '../calibration/status.ts';
import { listAdvice } from './advice.ts';
import { findChecksOnUnknownTools } from './tools.ts';
import { findUnguardedAgents } from './unguarded.ts';
import { findPlaceholders } from './workflows.ts';

/** Predicts what the gate will do with this suite, from the cases that the baseline still describes. */
function buildOutlook({ cases, config }: Suite, baseline: Baseline): Outlook {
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

/** Reads every file of the suite, and calls no model. Throws one UsageError that contains every problem. */
export async function validate(session: Session): Promise<Validation> {
  const { suite, problems } = await inspectSuite(session.root, session.evals);
  if (!suite) throw new UsageError(problems);
  const { root, dir, config, cases } = suite;

  for (const { script } of listDefinitions(config)) {
    if (script && existsSync(join(root, script))) await collectProblems(problems, () => loadScript(root, script));
  }
  const holdouts = await collectProblems(problems, () => listHoldoutNames(suite));
  const baseline = await collectProblems(problems, () => readBaseline(root, dir));
  const harnesses = inspectHarnesses(suite);
  problems.push(...harnesses.problems, ...findUnknownNames(suite));
  const samples = await proveSamples(cases);
  // The judge's fingerprint needs a valid config.
  const status = () => checkCalibration(suite, session.scripted);
  const calibration = problems.length === 0 && (await collectProblems(problems, status));
  if (!holdouts || !calibration || problems.length + samples.problems.length > 0) {
    throw new UsageError(sortProblems([...problems, ...samples.problems]));
  }

  const { stale, unrecorded } = await findStaleReasons(
    { ...session, scripted: baseline?.scripted ?? false },
    suite,
    baseline,
  );
  return {
    dir,
    agents: Object.keys(config.agents).length,
    cases: cases.length,
    holdouts: holdouts.length,
    samples: cases.reduce((sum, { samples: { good, bad } }) => sum + good.length + bad.length, 0),
    warnings: [
      ...suite.warnings,
      ...harnesses.warnings,
      ...findUnguardedAgents(suite),
      ...findUnpricedModels(suite),
      ...samples.warnings,
      ...(await findChecksOnUnknownTools(session, suite)),
      ...(await findPlaceholders(root)),
    ],
    outdated: [...stale, ...unrecorded, ...calibration.reasons, ...calibration.warnings].map(({ message }) => message),
    outlook: baseline ? buildOutlook(suite, baseline) : { command: baselineCommand(session) },
    advice: await listAdvice(suite, baseline, holdouts.length),
  };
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
