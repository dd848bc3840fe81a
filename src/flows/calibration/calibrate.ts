import type { VerdictPair } from '../../core/calibration.ts';
import { UsageError } from '../../core/errors.ts';
import { type Session, timestamp } from '../../core/session.ts';
import type { Spend } from '../../core/spend.ts';
import type { Budget, Suite } from '../../core/suite.ts';
import { assessJudge } from '../../grading/calibration/agreement.ts';
import { buildGrade } from '../../grading/grade.ts';
import { judgeMaterial } from '../../grading/judge/ask.ts';
import { openRunner } from '../../runner/runner.ts';
import { calibrationPath, readCalibration, writeCalibration } from '../../store/calibration.ts';
import { labelsPath } from '../../store/labels.ts';
import { getPolicy } from '../../suite/fingerprints.ts';
import { loadSuite } from '../../suite/load.ts';
import { count, percent } from '../../text/figures.ts';
import { showList, showValue } from '../../text/wording.ts';
import { type LabelSample, readSample, requireSample, type SampleItem } from './sample.ts';
import { digestQuestions, explainExpiry, findUncoveredRubrics } from './status.ts';
import type { CalibrationOutcome } from './terminal.ts';

const listLabels = ({ item }: SampleItem) => [...new Set(Object.values(item.labels))];

/** The items that have a label and no dispute, and why the others are left out. */
function selectUndisputedItems({ current, warnings }: LabelSample): {
  settled: SampleItem[];
  warnings: string[];
} {
  const unlabelled = current.filter((each) => listLabels(each).length === 0).length;
  const disputed = current.filter((each) => listLabels(each).length > 1).length;
  const leftOut = [
    unlabelled > 0 ? `Left out: ${count(unlabelled, 'item')} with no label.` : [],
    disputed > 0
      ? `Left out: ${count(disputed, 'item')} on which people disagree; see \`passbar calibrate compare\`.`
      : [],
  ];
  return {
    settled: current.filter((each) => listLabels(each).length === 1),
    warnings: [...warnings, ...leftOut.flat()],
  };
}

/** Asks the current judge to grade the labelled items with the current rubrics. `failures` says why any has no verdict. */
async function judgeLabels(session: Session, suite: Suite, settled: SampleItem[], budget: Budget) {
  const runner = openRunner(session, suite, { cases: [], budget });
  const gradings = settled.map(({ item, testCase }) =>
    runner.grade(async ({ judge }) => {
      const judgement = await judgeMaterial({ testCase, attempt: item.attempt, judge }, item.material);
      return { ...buildGrade([], judgement.score, judgement.missed), judgement };
    }),
  );
  const endings = await Promise.all(gradings).finally(runner.close);
  const stopped = endings.includes(undefined) && runner.stopped;
  const pairs: VerdictPair[] = [];
  const models = new Set<string>();
  const failures = stopped ? [stopped.message] : [];
  for (const [index, sampled] of settled.entries()) {
    const { item, testCase } = sampled;
    const ending = endings[index];
    const [human] = listLabels(sampled);
    if (ending && 'error' in ending) failures.push(`${item.id} (${item.case}): ${ending.message}`);
    if (!ending || 'error' in ending || !human) continue;
    const { pass, reason, judgement } = ending.grade;
    if (judgement?.model) models.add(judgement.model);
    const reasoning = reason || judgement?.items.map((each) => each.reason).join(' ');
    const note = `${item.case}: ${showValue(item.material.answer)}\nThe judge: ${reasoning}`;
    pairs.push({ id: item.id, category: testCase.category, human, judge: pass ? 'pass' : 'fail', note });
  }
  return { pairs, failures, models: [...models].sort(), cost: runner.cost.judge };
}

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

interface Rejudged {
  /** The judge has moved away from the labels, on answers that have not changed. */
  drifted: boolean;
  /** The items that got a verdict in this run. Both agreements are over these. */
  items: number;
  agreement: number | null;
  before: number;
  /** The verdicts that differ from the recorded ones. */
  changed: number;
  errors: number;
  message: string;
  cost: Spend;
}

/** A fall in agreement of this size is drift, whether or not it changes the trust in the judge. */
const largeFall = 0.1;

/** Judges the calibration's items again, and writes nothing. Undefined when there is no current calibration. */
export async function rejudge(session: Session, suite: Suite): Promise<Rejudged | undefined> {
  const calibration = await readCalibration(suite);
  if (!calibration || calibration.scripted !== session.scripted) return undefined;
  if (await explainExpiry(calibration, suite, session.scripted)) return undefined;
  const stored = new Map(calibration.verdicts.map((pair) => [pair.id, pair.judge]));
  const items = selectUndisputedItems(await readSample(suite)).settled.filter(({ item }) => stored.has(item.id));
  if (items.length === 0) return undefined;

  const { rules, budget } = suite.config;
  const { pairs, failures, cost } = await judgeLabels(session, suite, items, budget.drift);
  const now = assessJudge(pairs, rules);
  const then = assessJudge(
    pairs.map((pair) => ({ ...pair, judge: stored.get(pair.id) ?? pair.judge })),
    rules,
  );
  const before = then.agreement ?? calibration.agreement ?? 0;
  const changed = pairs.filter(({ id, judge }) => judge !== stored.get(id)).length;
  const errors = items.length - pairs.length;
  // One changed verdict is ordinary noise, even when it takes the agreement under the trust threshold.
  const drifted = changed > 1 && ((then.trusted && !now.trusted) || before - (now.agreement ?? 0) > largeFall + 1e-9);

  const figures = `it agrees with ${percent(now.agreement)} of ${count(pairs.length, 'labelled item')} (${percent(before)} when calibrated; ${count(changed, 'verdict')} changed${errors > 0 ? `, ${errors} not judged` : ''})`;
  const message =
    pairs.length > 0
      ? `The judge ${drifted ? 'has drifted' : 'shows no drift'}: ${figures}.`
      : `The judge could not be checked against its labels: ${failures[0]}`;
  return { drifted, items: pairs.length, agreement: now.agreement, before, changed, errors, message, cost };
}
