import type { Calibration } from '../../core/calibration.ts';
import { type Case, needsJudge } from '../../core/case.ts';
import type { Reason } from '../../core/reason.ts';
import type { Suite } from '../../core/suite.ts';
import { assessJudge, fewestLabelledItems } from '../../grading/calibration/agreement.ts';
import { listQuestions } from '../../grading/judge/prompt.ts';
import { calibrationPath, readCalibration } from '../../store/calibration.ts';
import { getPolicy } from '../../suite/fingerprints.ts';
import { digest } from '../../system/files/digest.ts';
import { showList } from '../../text/wording.ts';

const firstSteps = '`passbar calibrate sample`, `passbar calibrate label` and `passbar calibrate`';

export const digestQuestions = (testCase: Case): string =>
  digest(
    listQuestions(testCase)
      .map(({ text }) => text)
      .sort(),
  );

/** Why a calibration no longer describes the judge and the rubrics that it was made with. */
export async function explainExpiry(
  calibration: Calibration,
  suite: Suite,
  scripted: boolean,
): Promise<string | undefined> {
  if (calibration.scripted && !scripted) return 'it was made with a scripted judge';
  const { judge } = await getPolicy(suite);
  if (judge?.name !== calibration.judge.name)
    return `the judge changed from ${calibration.judge.name} to ${judge?.name}`;
  if (judge.fingerprint !== calibration.judge.fingerprint) return "the judge's settings or files changed";
  const stored = new Map(Object.entries(calibration.rubrics));
  const changed = suite.cases.find(
    ({ rubric }) => rubric && stored.has(rubric.file) && stored.get(rubric.file)?.fingerprint !== rubric.fingerprint,
  );
  if (changed) return `the rubric ${changed.rubric?.file} changed`;
  const asked = new Map(Object.entries(calibration.questions ?? {}));
  const reworded = suite.cases.find((each) => asked.has(each.id) && asked.get(each.id) !== digestQuestions(each));
  return reworded && `what the judge is asked about ${reworded.id} changed`;
}

/** The rubrics in use that are not among `covered`. */
export const findUncoveredRubrics = ({ cases }: Suite, covered: Calibration['rubrics']): string[] => [
  ...new Set(cases.flatMap(({ rubric }) => (rubric && !Object.hasOwn(covered, rubric.file) ? rubric.file : []))),
];

async function findCalibrationProblem(suite: Suite, scripted: boolean): Promise<string | undefined> {
  const { rules } = suite.config;
  const calibration = await readCalibration(suite);
  if (!calibration) {
    return rules.calibration.required
      ? `The judge has no calibration, and one is required. Run ${firstSteps}.`
      : undefined;
  }
  const expiry = await explainExpiry(calibration, suite, scripted);
  if (expiry) {
    return `The judge's calibration has expired: ${expiry}. Run \`passbar calibrate\`, which needs no new labels.`;
  }
  const uncovered = findUncoveredRubrics(suite, calibration.rubrics);
  if (uncovered.length > 0) {
    return `The judge's calibration has expired for ${showList(uncovered)}, with no labelled item. Run ${firstSteps}.`;
  }
  const { trusted, doubts, items } = assessJudge(calibration.verdicts, rules);
  if (trusted) return undefined;
  const remedy = items < fewestLabelledItems ? `Run ${firstSteps}` : 'Improve the rubric, then run `passbar calibrate`';
  return `The judge is not trusted: ${doubts.join(', and ')}. ${remedy}.`;
}

/** Reports a problem with the judge's calibration as a warning, or a failure with `calibration: required`. */
export async function checkCalibration(
  suite: Suite,
  scripted: boolean,
): Promise<Record<'reasons' | 'warnings', Reason[]>> {
  const message = suite.cases.some(needsJudge) ? await findCalibrationProblem(suite, scripted) : undefined;
  const found: Reason[] = message ? [{ code: 'calibration', subject: calibrationPath(suite.dir), message }] : [];
  return suite.config.rules.calibration.required ? { reasons: found, warnings: [] } : { reasons: [], warnings: found };
}
