import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { getAgentType } from '../../agents/registry.ts';
import { readBaseline } from '../../baseline/format.ts';
import { observedCheck } from '../../core/attempt.ts';
import { indexCases } from '../../core/baseline.ts';
import { getWrittenId } from '../../core/case.ts';
import { AttemptError, AttemptLost, type Problem, UsageError } from '../../core/errors.ts';
import type { Session } from '../../core/session.ts';
import { listDefinitions, type Suite } from '../../core/suite.ts';
import { collectProblems } from '../../documents/document.ts';
import { dependsOnTools, findUnknownTools } from '../../grading/warnings.ts';
import { loadScript } from '../../models/scripted/script.ts';
import { listHoldoutNames } from '../../suite/holdouts/open.ts';
import { inspectSuite, sortProblems } from '../../suite/load.ts';
import { openWorkspace } from '../../system/workspace/workspace.ts';
import { baselineCommand } from '../baseline/recorded.ts';
import { reviewBaseline } from '../baseline/unrecorded.ts';
import { checkCalibration } from '../calibration/status.ts';
import { listAdvice } from './advice.ts';
import { findUnreplayable } from './replay.ts';
import type { Validation } from './terminal.ts';
import { buildOutlook, examineSuite } from './warnings.ts';
import { findPlaceholders, readWorkflows } from './workflows.ts';

const secondsForTools = 20;

/** Finds checks on tools that the agent does not have. A tools module is called for each case, and no tool is run. */
async function findChecksOnUnknownTools({ env }: Session, { root, config, cases }: Suite): Promise<Problem[]> {
  const warnings = new Map<string, Problem>();
  for (const [name, agent] of Object.entries(config.agents)) {
    const own = cases.filter((testCase) => testCase.agent === name && dependsOnTools(testCase));
    const lister = own.length > 0 && (await getAgentType(agent).openToolList?.(agent, { root, env, print() {} }));
    if (!lister) continue;
    try {
      for (const testCase of own) {
        const workspace = openWorkspace();
        const signal = AbortSignal.timeout(secondsForTools * 1000);
        const attempt = {
          caseId: getWrittenId(testCase),
          attempt: 1,
          workspace,
          signal,
          secret: true,
          options: testCase.options,
        };
        const known = await lister.list(attempt).finally(workspace.remove);
        for (const problem of findUnknownTools(testCase, known, getAgentType(agent).cli?.tools)) {
          if (!warnings.has(problem.message)) warnings.set(problem.message, { ...testCase.source, ...problem });
        }
      }
    } catch (error) {
      // A module may need a key or a service that only a run has. The run's report then gives these warnings.
      if (!(error instanceof AttemptError || error instanceof AttemptLost || error instanceof DOMException))
        throw error;
    } finally {
      await lister.close();
    }
  }
  return [...warnings.values()];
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
  const examined = await examineSuite(suite);
  problems.push(...examined.problems);
  // The judge's fingerprint needs a valid config.
  const status = () => checkCalibration(suite, session.scripted);
  const calibration = problems.length === 0 && (await collectProblems(problems, status));
  if (!holdouts || !calibration || problems.length > 0) {
    throw new UsageError(sortProblems(problems));
  }

  const workflows = await readWorkflows(root);
  const { aligned, weaker, unrecorded } = await reviewBaseline(
    { ...session, scripted: baseline?.scripted ?? false },
    suite,
    baseline,
  );
  const recorded = indexCases(baseline);
  const isUnobserved = (id: string) => recorded.get(id)?.checks?.[observedCheck.key]?.passes === 0;
  return {
    unreplayable: await findUnreplayable({ ...session, scripted: baseline?.scripted ?? false }, suite, isUnobserved),
    nightlyAttempts: (cases.length + holdouts.length) * config.rules.runs,
    dir,
    agents: Object.keys(config.agents).length,
    cases: cases.length,
    holdouts: holdouts.length,
    samples: cases.reduce((sum, { samples: { good, bad } }) => sum + good.length + bad.length, 0),
    warnings: [
      ...examined.warnings,
      ...(await findChecksOnUnknownTools(session, suite)),
      ...findPlaceholders(workflows),
    ],
    outdated: [...weaker, ...unrecorded, ...calibration.reasons, ...calibration.warnings].map(({ message }) => message),
    outlook: aligned ? buildOutlook(suite, aligned) : { command: baselineCommand(session) },
    advice: await listAdvice(suite, baseline, holdouts.length, workflows),
  };
}
