import type { CountBasis } from '../../baseline/count-weakenings.ts';
import { getRecordedFacts, type SuiteFacts } from '../../baseline/differences.ts';
import { findFileWeakenings } from '../../baseline/file-weakenings.ts';
import { baselinePath } from '../../baseline/format.ts';
import { createWeakening } from '../../baseline/policy-weakenings.ts';
import type { Baseline, Edit, Weakening } from '../../core/baseline.ts';
import { indexCases } from '../../core/baseline.ts';
import { type Case, wholeRepository } from '../../core/case.ts';
import type { Suite } from '../../core/suite.ts';
import { type Base, openMergeBase } from '../../project/revision.ts';
import { listCaseEdits } from '../../suite/case-edits.ts';
import { hasGainedChecks } from '../../suite/gained-checks.ts';
import { listTakenFiles } from '../../suite/harness/covers.ts';
import { findIdEdit, findRenames, type Renames, renameFacts, renameLines, withAgent } from '../../suite/renames.ts';
import { git } from '../../system/git/git.ts';
import { type BaseSuite, readBaseSuite } from './base-suite.ts';
import { getSuiteFacts } from './recorded.ts';

/** A suite beside an earlier one, which has been given the later names of its cases, categories and agents. */
export interface Comparison extends CountBasis {
  /** The earlier suite's files. Undefined if it had no baseline, because then nothing can contain an approval. */
  was: SuiteFacts | undefined;
  /** These are the ways in which the files demand less. */
  weakenings: Weakening[];
  renames: Renames;
  /** Gives the lines of the later suite's baseline their new ids. */
  align<T extends Baseline | undefined>(baseline: T): T;
}

/** Compares with the base commit's suite, or else with the suite as `recorded` describes it. */
export async function compareSuites(
  suite: Suite,
  recorded: Baseline | undefined,
  base?: { revision: Base; suite: BaseSuite },
): Promise<Comparison> {
  const now = await getSuiteFacts(suite);
  const baseline = base?.suite.baseline ?? recorded;
  const earlier = base?.suite.facts ?? (baseline ? getRecordedFacts(baseline) : now);
  const renames = findRenames(earlier, now, suite.cases);
  // A rename that was merged may not be recorded yet.
  const merged = base && findRenames(getRecordedFacts(base.suite.baseline), earlier, base.suite.cases);
  const follow = (each: Baseline) => renameLines(merged ? renameLines(each, merged) : each, renames);
  function align<T extends Baseline | undefined>(each: T): T {
    const followed = each && follow(each);
    return (followed && renameLines(followed, findRenames(getRecordedFacts(followed), now, suite.cases))) as T;
  }
  if (!baseline) return { now, was: undefined, before: undefined, edited: new Set(), weakenings: [], renames, align };

  // A line whose case the base did not have says nothing about a case that now takes its id.
  const atBase = merged ? renameLines(baseline, merged) : baseline;
  const lines = Object.entries(atBase.cases).filter(([id]) => earlier.cases.has(id));
  const kept = { ...atBase, cases: Object.fromEntries(lines) };
  const [was, before] = [renameFacts(earlier, renames), renameLines(kept, renames)];
  const edited = await findEditedCases(suite, was, before, renames, base?.suite.cases);
  for (const testCase of suite.cases) {
    const edit = findIdEdit(suite, testCase, renames.cases.get(testCase.id));
    if (edit) edited.set(testCase.id, [edit]);
  }
  const weakenings = findFileWeakenings(was, now, before, edited);
  for (const { id, file } of base ? listTakenFiles(suite, was.cases) : []) {
    const subject = `${id}.covers`;
    if (weakenings.some((each) => each.subject === subject) || (await base?.revision.read(file)) === undefined)
      continue;
    weakenings.push(
      createWeakening('narrower_selection', subject, `${file} runs every case`, now.cases.get(id)?.covers),
    );
  }
  return { now, was, before, edited: new Set(edited.keys()), weakenings, renames, align };
}

/** Finds the cases that may have become easier, each with its edits as far as they are known. */
async function findEditedCases(suite: Suite, was: SuiteFacts, before: Baseline, { agents }: Renames, atBase?: Case[]) {
  const changed = suite.cases.flatMap((each) => {
    const [testCase, fingerprint] = [withAgent(each, agents.get(each.agent)), was.cases.get(each.id)?.fingerprint];
    return fingerprint && ![each.fingerprint, testCase.fingerprint].includes(fingerprint)
      ? { testCase, fingerprint }
      : [];
  });
  const earlier = atBase ?? (changed.length > 0 ? await readRecordedCases(suite) : []);
  const known = new Map(earlier.map((testCase) => [testCase.fingerprint, testCase]));
  const lines = indexCases(before);
  const edited = new Map<string, Edit[]>();
  for (const { testCase, fingerprint } of changed) {
    // In format 1, which had no counts of checks, the fingerprint of `workspace: .` covered every file of that day.
    const isUpgraded = !atBase && testCase.workspace === wholeRepository && !lines.get(testCase.id)?.checks;
    const old =
      known.get(fingerprint) ?? (isUpgraded ? (earlier.find(({ id }) => id === testCase.id) ?? testCase) : undefined);
    const edits = old ? listCaseEdits(old, testCase) : [];
    if (old ? edits.length > 0 : !hasGainedChecks(testCase, { fingerprint, checks: lines.get(testCase.id)?.checks }))
      edited.set(testCase.id, edits);
  }
  return edited;
}

/** A baseline has only fingerprints. The commit that last changed it usually has the cases behind them. */
async function readRecordedCases(suite: Suite): Promise<Case[]> {
  try {
    const commit = await git(suite.root, ['log', '-1', '--format=%H', '--', baselinePath(suite.dir)]);
    return (await readBaseSuite(await openMergeBase(suite.root, commit.trim()), suite))?.cases ?? [];
  } catch {
    return [];
  }
}
