import type { VerdictPair } from '../../core/calibration.ts';
import type { Session } from '../../core/session.ts';
import type { Budget, Suite } from '../../core/suite.ts';
import { buildGrade } from '../../grading/grade.ts';
import { judgeMaterial } from '../../grading/judge/ask.ts';
import { openRunner } from '../../runner/runner.ts';
import { count } from '../../text/figures.ts';
import { showValue } from '../../text/wording.ts';
import type { LabelSample, SampleItem } from './items.ts';

const listLabels = ({ item }: SampleItem) => [...new Set(Object.values(item.labels))];

/** The items that have a label and no dispute, and why the others are left out. */
export function selectUndisputedItems({ current, warnings }: LabelSample): {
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
export async function judgeLabels(session: Session, suite: Suite, settled: SampleItem[], budget: Budget) {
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
