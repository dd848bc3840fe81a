import { getLabel, type LabelItem } from '../../core/calibration.ts';
import { type Case, needsJudge } from '../../core/case.ts';
import { UsageError } from '../../core/errors.ts';
import type { Session } from '../../core/session.ts';
import type { Suite } from '../../core/suite.ts';
import { labelsPath, readLabels } from '../../store/labels.ts';
import { loadSuite } from '../../suite/load.ts';
import { count } from '../../text/figures.ts';
import { showList } from '../../text/wording.ts';

export interface SampleItem {
  item: LabelItem;
  testCase: Case;
}

export interface LabelSample {
  /** Every line of the labels file, for writing it back. */
  all: LabelItem[];
  /** The items whose case is still judged, with the same `judge_reads` as when they were drawn. */
  current: SampleItem[];
  warnings: string[];
}

export const indexJudgedCases = ({ cases }: Suite): Map<string, Case> =>
  new Map(cases.filter(needsJudge).map((testCase) => [testCase.id, testCase]));

export async function readSample(suite: Suite): Promise<LabelSample> {
  const all = await readLabels(suite);
  const cases = indexJudgedCases(suite);
  const current: SampleItem[] = [];
  const outdated: string[] = [];
  for (const item of all) {
    const testCase = cases.get(item.case);
    if (testCase?.judgeReads === item.reads) current.push({ item, testCase });
    else outdated.push(item.case);
  }
  const cause = `whose case is gone, has no judge or has another \`judge_reads\` (${showList([...new Set(outdated)])})`;
  return {
    all,
    current,
    warnings: outdated.length > 0 ? [`Left out: ${count(outdated.length, 'item')} ${cause}.`] : [],
  };
}

export async function requireSample(suite: Suite): Promise<LabelSample> {
  const sample = await readSample(suite);
  if (sample.current.length > 0) return sample;
  const message = ['There is no sample to work on.', ...sample.warnings].join(' ');
  throw new UsageError({ file: labelsPath(suite.dir), message, fix: 'Run `passbar calibrate sample`.' });
}

export async function openSample(session: Session) {
  const suite = await loadSuite(session.root, session.evals);
  const sample = await requireSample(suite);
  for (const warning of sample.warnings) session.log.note(warning);
  return { suite, ...sample };
}

export const countLabelled = (current: SampleItem[], by: string) => ({
  labelled: current.filter(({ item }) => getLabel(item, by)).length,
  total: current.length,
});
