import { getLabel, type LabelItem } from '../../core/calibration.ts';
import { type Case, needsJudge } from '../../core/case.ts';
import { UsageError } from '../../core/errors.ts';
import type { Session } from '../../core/session.ts';
import type { Suite } from '../../core/suite.ts';
import { balanceWarning } from '../../grading/calibration/agreement.ts';
import { type Candidate, composeSample } from '../../grading/calibration/compose.ts';
import { buildMaterial, getJudgeReads } from '../../grading/judge/material.ts';
import { listJournals, readJournal } from '../../store/journal.ts';
import { labelsPath, readLabels, writeLabels } from '../../store/labels.ts';
import { loadSuite } from '../../suite/load.ts';
import { digest } from '../../system/files/digest.ts';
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

const indexJudgedCases = ({ cases }: Suite): Map<string, Case> =>
  new Map(cases.filter(needsJudge).flatMap((each) => [each.sharedId ?? each.id, each.id].map((id) => [id, each])));

export async function readSample(suite: Suite): Promise<LabelSample> {
  const all = await readLabels(suite);
  const cases = indexJudgedCases(suite);
  const current: SampleItem[] = [];
  const outdated: string[] = [];
  for (const item of all) {
    const testCase = cases.get(item.case);
    if (testCase && [testCase.judgeReads, getJudgeReads(testCase)].includes(item.reads))
      current.push({ item, testCase });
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

/** Older journals are not opened once the newer ones have given this many answers to choose from. */
const enoughCandidates = 5000;

/** The distinct judged answers in the journals, scripted or live but never both, each with its newest verdict. */
async function findCandidates(session: Session, suite: Suite) {
  const cases = indexJudgedCases(suite);
  const found = new Map<string, Candidate & { item: LabelItem }>();
  for (const journal of listJournals(suite.root)) {
    if (found.size >= enoughCandidates) break;
    for await (const entry of readJournal(session, journal)) {
      if ((entry.scripted ?? false) !== session.scripted) continue;
      const { case: name, prompt, attempt, transcript, grade } = entry;
      const testCase = cases.get(name);
      if (!testCase || !transcript || !grade?.judgement) continue;
      const { category, rubric } = testCase;
      const reads = getJudgeReads(testCase);
      const { material } = buildMaterial(prompt, transcript, reads, grade.judgement.items);
      // The prefix keeps a spreadsheet from reading the id as a number.
      const id = `item-${digest([name, material]).slice(0, 10)}`;
      if (found.has(id)) continue;
      const { pass, score } = grade.judgement;
      const item: LabelItem = { format: 1, id, case: name, attempt: attempt.number, labels: {}, reads, material };
      found.set(id, { id, case: name, category, rubric: rubric?.file, pass, borderline: score > 0 && score < 1, item });
    }
  }
  return [...found.values()];
}

/** Adds up to `size` items from past runs to the labels file. */
export async function drawSample(session: Session, size: number) {
  const suite = await loadSuite(session.root, session.evals);
  const { all, current } = await readSample(suite);
  const known = new Set(all.map(({ id }) => id));
  const candidates = await findCandidates(session, suite);
  const earlier = candidates.filter(({ id }) => known.has(id));
  const fresh = candidates.filter(({ id }) => !known.has(id));
  const picked = composeSample(fresh, size, earlier);
  if (picked.length === 0) {
    throw new UsageError({
      message: `Past ${session.scripted ? 'scripted' : 'live'} runs have no judged answer${earlier.length > 0 ? ' that is not in the sample already' : ''}.`,
      fix: 'Run `passbar run` on cases that have a `rubric`, `must_mention` or `unacceptable`. Give --scripted to both commands or to neither.',
    });
  }
  await writeLabels(suite, [...all, ...picked.map(({ item }) => item)]);

  const sampled = [...earlier, ...picked];
  const warnings = balanceWarning(sampled.filter(({ pass }) => !pass).length, sampled.length);
  const covered = new Set([...picked, ...current.map(({ testCase }) => testCase)].map(({ category }) => category));
  const missed = new Set(
    [...indexJudgedCases(suite).values()].map(({ category }) => category).filter((name) => !covered.has(name)),
  );
  if (missed.size > 0) warnings.push(`The sample has no item from ${showList([...missed])}.`);
  if (picked.length < size)
    warnings.push(`Past runs have only ${picked.length} of the ${size} distinct answers asked for.`);
  return { file: labelsPath(suite.dir), added: picked.length, total: all.length + picked.length, warnings };
}
