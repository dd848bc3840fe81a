import { UsageError } from '../../core/errors.ts';
import type { Session } from '../../core/session.ts';
import { timestamp } from '../../core/session.ts';
import { assessJudge } from '../../grading/calibration/agreement.ts';
import { calibrationPath, writeCalibration } from '../../store/calibration.ts';
import { labelsPath } from '../../store/labels.ts';
import { getPolicy } from '../../suite/fingerprints.ts';
import { loadSuite } from '../../suite/load.ts';
import { count } from '../../text/figures.ts';
import { showList } from '../../text/wording.ts';
import { requireSample } from './items.ts';
import { judgeLabels, selectUndisputedItems } from './judge-labels.ts';
import { digestQuestions, findUncoveredRubrics } from './status.ts';
import type { CalibrationOutcome } from './terminal.ts';

/** Judges the labelled items and writes `calibration.json`, but only if every one of them got a verdict. */
export async function calibrate(session: Session): Promise<CalibrationOutcome> {
  const suite = await loadSuite(session.root, session.evals);
  const { settled, warnings } = selectUndisputedItems(await requireSample(suite));
  const { judge } = await getPolicy(suite);
  if (settled.length === 0 || !judge) {
    const message = ['No item has a usable label.', ...warnings].join(' ');
    throw new UsageError({ file: labelsPath(suite.dir), message, fix: 'Run `passbar calibrate label`.' });
  }
  session.log.note(`Judging ${count(settled.length, 'labelled item')} with ${judge.name}.`);
  const { pairs, failures, models, cost } = await judgeLabels(session, suite, settled, suite.config.budget.run);
  if (failures.length > 0) return { failures };

  const used = settled.flatMap(({ testCase }) => testCase.rubric ?? []);
  const rubrics = Object.fromEntries(used.map(({ file, version, fingerprint }) => [file, { version, fingerprint }]));
  const uncovered = findUncoveredRubrics(suite, rubrics);
  if (uncovered.length > 0) warnings.push(`No labelled item uses ${showList(uncovered)}. Sample and label more.`);
  const assessment = assessJudge(pairs, suite.config.rules, warnings);
  const { trusted, agreement, kappa, false_pass, false_fail } = assessment;
  await writeCalibration(suite, {
    format: 1,
    recorded: timestamp(session.clock),
    scripted: session.scripted,
    judge: { ...judge, models },
    rubrics,
    questions: Object.fromEntries(settled.map(({ testCase }) => [testCase.id, digestQuestions(testCase)])),
    trusted,
    agreement,
    kappa,
    false_pass,
    false_fail,
    verdicts: pairs.map(({ note: _, ...pair }) => pair),
  });
  return { assessment, file: calibrationPath(suite.dir), cost };
}
