import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { loadScript } from '../agents/scripted/script.ts';
import { proveSamples } from '../grading/samples.ts';
import type { Validation } from '../report/validation.ts';
import { readBaseline } from '../suite/baseline-file.ts';
import { noting } from '../suite/document.ts';
import { holdoutNames } from '../suite/holdouts.ts';
import { inOrder, inspectSuite } from '../suite/load.ts';
import { UsageError } from '../suite/problems.ts';
import { calibrationStatus } from './calibration-status.ts';
import { baselineCommand, staleReasons } from './recorded.ts';
import type { Session } from './session.ts';
import { adviceOn } from './validate/advice.ts';
import { outlookOf } from './validate/outlook.ts';
import { unguarded } from './validate/unguarded.ts';

/** Reads every file of the suite, and calls no model. Throws one UsageError that holds every problem. */
export async function validate(session: Session): Promise<Validation> {
  const { suite, problems } = await inspectSuite(session.root, session.evals);
  if (!suite) throw new UsageError(problems);
  const { root, dir, config, cases } = suite;

  for (const { script } of [...Object.values(config.agents), ...(config.judge ? [config.judge] : [])]) {
    if (script && existsSync(join(root, script))) await noting(problems, () => loadScript(root, script));
  }
  const holdouts = await noting(problems, () => holdoutNames(suite));
  const baseline = await noting(problems, () => readBaseline(root, dir));
  const samples = await proveSamples(cases);
  // The judge's fingerprint needs a sound config.
  const status = () => calibrationStatus(suite, session.scripted);
  const calibration = problems.length === 0 && (await noting(problems, status));
  if (!holdouts || !calibration || problems.length + samples.problems.length > 0) {
    throw new UsageError(inOrder([...problems, ...samples.problems]));
  }

  const stale = await staleReasons({ ...session, scripted: baseline?.scripted ?? false }, suite, baseline);
  return {
    dir,
    agents: Object.keys(config.agents).length,
    cases: cases.length,
    holdouts: holdouts.length,
    samples: cases.reduce((sum, { samples: { good, bad } }) => sum + good.length + bad.length, 0),
    warnings: [...suite.warnings, ...(await unguarded(suite)), ...samples.warnings],
    outdated: [...stale, ...calibration.reasons, ...calibration.warnings].map(({ message }) => message),
    outlook: baseline ? outlookOf(suite, baseline) : { command: baselineCommand(session) },
    advice: await adviceOn(suite, baseline, holdouts.length),
  };
}
