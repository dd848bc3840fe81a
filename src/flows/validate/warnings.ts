import { posix } from 'node:path';
import { getAgentType, listHarnessGlobs } from '../../agents/registry.ts';
import { type Baseline, indexCases } from '../../core/baseline.ts';
import type { Case } from '../../core/case.ts';
import type { Problem } from '../../core/errors.ts';
import { listDefinitions, type Suite } from '../../core/suite.ts';
import { forecast, listUnstable } from '../../gate/forecast.ts';
import { proveSamples } from '../../grading/samples.ts';
import { hasPrice } from '../../models/prices.ts';
import { isSuiteFile } from '../../project/files.ts';
import { findDeclared, openHarness } from '../../project/harness.ts';
import { configPath } from '../../suite/config/config.ts';
import { isGraderFile, listGraderHarnesses } from '../../suite/harness/graders.ts';
import { findUnknownNames, inspectHarnesses } from '../../suite/harness/names.ts';
import { listSealedFiles, readPlainHoldouts } from '../../suite/holdouts/inventory.ts';
import { sortProblems } from '../../suite/load.ts';
import { isCodeFile } from '../../system/imports/follow.ts';
import { createGlobDecider } from '../../text/globs.ts';
import { showList } from '../../text/wording.ts';
import type { Outlook } from './terminal.ts';

/** These describe or configure the folder, and no case reads them. */
const isHousekeeping = (path: string) =>
  /^(\.|README|LICENSE|CODEOWNERS$|package\.json$|[jt]sconfig.*\.json$)|\.d\.ts$/i.test(posix.basename(path));

/** Finds the files in the suite's folder that nothing names. If a verifier reads one, it can be changed with no approval. */
async function findStrayFiles(suite: Suite): Promise<Problem[]> {
  const { dir, project, config, cases } = suite;
  const own = new Set(cases.flatMap(({ files }) => files));
  let files = project.paths.filter(
    (path) => path.startsWith(`${dir}/`) && !isSuiteFile(dir, path) && !own.has(path) && !isHousekeeping(path),
  );
  if (files.length === 0) return [];

  for (const agent of Object.values(config.agents)) {
    // A glob that takes in the whole project says nothing about these files.
    const globs = listHarnessGlobs(agent, project).filter((glob) => !/^(\.\.\/)*(\*\*|\.)\/?$/.test(glob));
    // The first glob only keeps a list that starts with `!` from taking in the whole project.
    const decide = createGlobDecider([dir.concat('/passbar.yaml'), ...globs], project.prefix);
    const known = new Set([...findDeclared(project, agent).named, ...openHarness(project, agent).loaded]);
    files = files.filter((path) => !known.has(path) && decide(path) === undefined);
  }
  const graders = listGraderHarnesses(suite);
  const holdouts = await readPlainHoldouts(suite).catch(() => new Map<string, never>());
  const ofHoldouts = new Set([...holdouts.values()].flatMap((testCase) => testCase.files));
  // A sealed hold-out leaves its verifier in the project, and does not say which one it is.
  const hasSealed = listSealedFiles(suite).size > 0;
  files = files.filter(
    (path) => !isGraderFile(suite, graders, path) && !ofHoldouts.has(path) && !(hasSealed && isCodeFile(path)),
  );
  if (files.length === 0) return [];
  return [
    {
      message: `These files in ${dir}/ belong to no case, agent or judge: ${showList(files)}.`,
      fix: "If a verifier reads them, list them under the case's `verify.files`. If an agent does, list them under its `harness`. Otherwise move them out.",
    },
  ];
}

/** Changes to an agent that `check` could not measure, or would not notice. */
function findUnguardedAgents({ dir, project, config, cases }: Suite): Problem[] {
  const file = configPath(dir);
  const smokeOnly = config.rules.pr === 'smoke';
  const warnings: Problem[] = [];
  for (const [name, agent] of Object.entries(config.agents)) {
    if (!cases.some((one) => one.agent === name && (one.smoke || !smokeOnly))) {
      warnings.push({
        file,
        message: `Agent \`${name}\` has no ${smokeOnly ? 'smoke ' : ''}case, so a change to it cannot be checked.`,
        fix: smokeOnly ? 'Mark one of its cases `smoke: true`.' : 'Add a case for it, or remove it.',
      });
    }
    warnings.push(...openHarness(project, agent).unfollowed);
  }
  return warnings;
}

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

/** Lists the cases that the baseline still describes, with their counts. */
function listMeasured(cases: Case[], baseline: Baseline) {
  const recorded = indexCases(baseline);
  const waivers = baseline.approvals.flatMap(({ accepted }) => accepted).filter(({ kind }) => kind === 'waiver');
  const waived = new Set(waivers.map(({ subject }) => subject));
  return cases.flatMap(({ id, category, fingerprint }) => {
    const counts = recorded.get(id);
    if (counts?.fingerprint !== fingerprint) return [];
    return { id, category, baseline: counts, waived: waived.has(id) && counts.passes < counts.runs };
  });
}

/** Predicts what the gate will do with this suite. */
export function buildOutlook({ cases, config }: Suite, baseline: Baseline): Outlook {
  const measured = listMeasured(cases, baseline);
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
  const ids = new Set(selected.map(({ id }) => id));
  const measured = baseline && ids.size > 0 ? listMeasured(suite.cases, baseline) : [];
  const unstable = listUnstable(measured, suite.config.rules).filter((id) => ids.has(id));
  const tooFlaky = {
    message: `These cases are too flaky to guard: ${showList(unstable)}.`,
    fix: 'Make them pass reliably, and record them again.',
  };
  return [...problems, ...(unstable.length > 0 ? [tooFlaky] : []), ...warnings];
}
