import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readBaseline } from '../../baseline/format.ts';
import { UsageError } from '../../core/errors.ts';
import type { Session } from '../../core/session.ts';
import { listDefinitions } from '../../core/suite.ts';
import { collectProblems } from '../../documents/document.ts';
import { loadScript } from '../../models/scripted/script.ts';
import type { Validation } from '../../report/terminal/validation.ts';
import { listHoldoutNames } from '../../suite/holdouts/open.ts';
import { inspectSuite, sortProblems } from '../../suite/load.ts';
import { baselineCommand, findStaleReasons } from '../baseline/recorded.ts';
import { checkCalibration } from '../calibration/status.ts';
import { listAdvice } from './advice.ts';
import { findChecksOnUnknownTools } from './tools.ts';
import { buildOutlook, examineSuite } from './warnings.ts';
import { findPlaceholders } from './workflows.ts';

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
      ...examined.warnings,
      ...(await findChecksOnUnknownTools(session, suite)),
      ...(await findPlaceholders(root)),
    ],
    outdated: [...stale, ...unrecorded, ...calibration.reasons, ...calibration.warnings].map(({ message }) => message),
    outlook: baseline ? buildOutlook(suite, baseline) : { command: baselineCommand(session) },
    advice: await listAdvice(suite, baseline, holdouts.length),
  };
}
