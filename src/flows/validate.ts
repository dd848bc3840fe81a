import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { loadScript } from '../agents/scripted/script.ts';
import { proveSamples } from '../grading/samples.ts';
import type { Validation } from '../report/validation.ts';
import { readBaseline } from '../suite/baseline-file.ts';
import { configPath } from '../suite/config.ts';
import { noting } from '../suite/document.ts';
import { holdoutNames } from '../suite/holdouts.ts';
import { inOrder, inspectSuite } from '../suite/load.ts';
import { type Problem, UsageError } from '../suite/problems.ts';
import type { Suite } from '../suite/suite.ts';
import { calibrationStatus } from './calibration-status.ts';
import { baselineCommand, staleReasons } from './recorded.ts';
import type { Session } from './session.ts';
import { adviceOn } from './validate/advice.ts';
import { outlookOf } from './validate/outlook.ts';

/** `check` refuses a change to an agent that has no case to run. */
function unguardedAgents({ dir, config, cases }: Suite): Problem[] {
  const smokeOnly = config.rules.pr === 'smoke';
  return Object.keys(config.agents)
    .filter((name) => !cases.some(({ agent, smoke }) => agent === name && (smoke || !smokeOnly)))
    .map((name) => ({
      file: configPath(dir),
      message: `Agent \`${name}\` has no ${smokeOnly ? 'smoke ' : ''}case, so a change to it cannot be checked.`,
      fix: smokeOnly ? 'Mark one of its cases `smoke: true`.' : 'Add a case for it, or remove it.',
    }));
}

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
  const calibration = await noting(problems, () => calibrationStatus(suite, session.scripted));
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
    warnings: [...suite.warnings, ...unguardedAgents(suite), ...samples.warnings],
    outdated: [...stale, ...calibration.reasons, ...calibration.warnings].map(({ message }) => message),
    outlook: baseline ? outlookOf(suite, baseline) : { command: baselineCommand(session) },
    advice: await adviceOn(suite, baseline, holdouts.length),
  };
}
