import { existsSync } from 'node:fs';
import { join, posix, relative } from 'node:path';
import type { CaseFacts, SuiteFacts } from '../../baseline/differences.ts';
import { getRecordedFacts, listDifferences } from '../../baseline/differences.ts';
import { baselinePath } from '../../baseline/format.ts';
import type { Baseline } from '../../core/baseline.ts';
import { indexCases } from '../../core/baseline.ts';
import type { Case } from '../../core/case.ts';
import { UsageError } from '../../core/errors.ts';
import type { Suite } from '../../core/suite.ts';
import { isSuiteFile } from '../../project/files.ts';
import type { Base } from '../../project/revision.ts';
import { withCheckout } from '../../project/revision.ts';
import { readCaseFolder } from '../../suite/cases/files.ts';
import { configPath } from '../../suite/config/config.ts';
import { getCaseFacts, getPolicy, listGraderParts } from '../../suite/fingerprints.ts';
import { digestGraderImports } from '../../suite/harness/graders.ts';
import { listHoldoutNames } from '../../suite/holdouts/open.ts';
import { inspectSuite } from '../../suite/load.ts';
import { isMapping } from '../../text/values.ts';
import { getSuiteFacts, listHarnesses, readBaselineAt } from './recorded.ts';
import { touchesGraders, withSuiteCopy } from './suite-copy.ts';

// A change that weakens nothing is merged before it is recorded. So the base's baseline does not show all that the base commit demands,
// and its suite is read too.

/** This is the suite at the base commit. */
export interface BaseSuite {
  baseline: Baseline;
  facts: SuiteFacts;
  cases: Case[];
  /** If the change moves the suite, these are its old project root, seen from the new one, and its old folder in that. */
  place?: { root: string; dir: string };
}

/** Returns undefined if the base has no baseline, because then nothing can contain an approval. */
export async function readBaseSuite(base: Base, suite: Suite): Promise<BaseSuite | undefined> {
  const inPlace = await readBaselineAt(base, suite.dir);
  const found = inPlace ? { baseline: inPlace, dir: suite.dir } : await findMovedSuite(base, suite);
  if (!found) return undefined;
  const facts = await getSuiteFacts(suite);
  // Most changes leave the suite alone, and then no copy of the base is needed.
  if (inPlace && isUntouched(base, suite, listDifferences(inPlace, facts).length === 0) && !touchesGraders(base, suite))
    return { ...found, facts, cases: suite.cases };
  const inSmallCopy = inPlace && (await withSuiteCopy(base, suite, (copy) => describeSuite(copy, suite)));
  const copy = inSmallCopy ?? (await withCheckout(base.checkout(), (root) => readCopy(root, found, base, suite)));
  return { ...found, ...copy };
}

/** The change does not touch the graders, so they import the same files in the checkout as they did at the base. */
async function describeSuite(copy: Suite, { root, project }: Suite) {
  const graderImports = digestGraderImports({ ...copy, root, project });
  return {
    cases: copy.cases,
    facts: { ...(await getSuiteFacts(copy)), graderImports, harnesses: listHarnesses(copy.config, project) },
  };
}

function isUntouched({ changed }: Base, suite: Suite, isRecorded: boolean): boolean {
  const { root, dir, cases, project, judgeFiles, userFiles } = suite;
  // A deleted file is not among a case's files any more, and only a baseline that is up to date would show the loss.
  if (!isRecorded && changed.some((file) => !existsSync(join(root, file)))) return false;
  const named = new Set([
    ...judgeFiles,
    ...userFiles,
    ...cases.flatMap(({ source, files }) => [source.file, ...files]),
  ]);
  const isRead = (file: string) => named.has(file) || (isSuiteFile(dir, file) && file !== baselinePath(dir));
  return !changed.some((file) => project.aliases(file).flat().some(isRead));
}

/** If the base's config and baseline disagree, the config decides, but it cannot switch the rule off. */
export const listApprovers = (base: BaseSuite | undefined): string[] =>
  [base?.facts, base?.baseline].find((each) => each?.policy.approvers.length)?.policy.approvers ?? [];

/** A suite that is new in its folder replaces one that the change takes away. Of several, the most similar one counts. */
async function findMovedSuite(base: Base, { root, cases }: Suite) {
  const gone = base.changed.filter((file) => {
    const dir = posix.dirname(file);
    return [configPath(dir), baselinePath(dir)].includes(file) && !existsSync(join(root, file));
  });
  const candidates = [];
  for (const dir of new Set(gone.map(posix.dirname))) {
    // Other tools have files named baseline.json too.
    const baseline = (await base.read(configPath(dir))) !== undefined && (await readBaselineAt(base, dir));
    if (!baseline) continue;
    const recorded = indexCases(baseline);
    const known = new Set([...recorded.values()].map(({ fingerprint }) => fingerprint));
    const shared = cases.filter(({ id, fingerprint }) => recorded.has(id) || known.has(fingerprint)).length;
    candidates.push({ baseline, dir, shared });
  }
  return candidates.sort((a, b) => b.shared - a.shared)[0];
}

/** The whole project may have moved with its suite. The old project root is the one from which the suite loads best. */
async function inspectCopy(root: string, dir: string, headDir: string) {
  const places = [
    ...(dir.startsWith('../') ? [] : [{ root, dir }]),
    ...(dir.endsWith(`/${headDir}`) ? [{ root: join(root, dir.slice(0, -headDir.length)), dir: headDir }] : []),
  ];
  const results = [];
  for (const place of places) {
    const result = await inspectSuite(place.root, place.dir).catch((error) => {
      if (!(error instanceof UsageError)) throw error;
    });
    if (result) results.push({ ...place, ...result });
  }
  return results.sort((a, b) => a.problems.length - b.problems.length)[0];
}

/** The base's errors are not this change's to repair. The baseline stands in for each part that cannot be read. */
async function readCopy(root: string, { baseline, dir }: { baseline: Baseline; dir: string }, base: Base, head: Suite) {
  const inspected = await inspectCopy(root, dir, head.dir);
  const { suite, problems = [] } = inspected ?? {};
  const cases = suite?.cases ?? [];
  const facts = new Map(cases.map((testCase) => [testCase.id, getCaseFacts(testCase)]));
  if (!inspected || problems.length > 0) {
    const written = inspected ? await listWrittenCases(inspected.root, inspected.dir) : [];
    for (const [id, guess] of guessUnreadable(written, baseline, base, head)) if (!facts.has(id)) facts.set(id, guess);
  }
  const validConfig = suite && !problems.some(({ file }) => file === configPath(suite.dir));
  const holdouts = suite && (await listHoldoutNames(suite).catch(() => undefined));
  return {
    cases,
    place: inspected && { root: relative(root, inspected.root), dir: inspected.dir },
    facts: {
      policy: validConfig ? getPolicy(suite) : baseline.policy,
      harnesses: validConfig ? listHarnesses(suite.config, head.project) : undefined,
      prices: validConfig ? suite.config.prices : undefined,
      cases: facts,
      holdouts: holdouts ?? Object.keys(baseline.holdouts),
      graderImports: validConfig ? digestGraderImports(suite) : new Map(),
      graders: validConfig ? listGraderParts(suite) : undefined,
    },
  };
}

async function listWrittenCases(root: string, dir: string) {
  const { documents } = await readCaseFolder(root, posix.join(dir, 'cases'));
  return documents.flatMap(({ file, value }) => {
    const id = isMapping(value) ? (value.id ?? value.case_id) : undefined;
    return id === undefined ? [] : { id: String(id).trim(), file };
  });
}

/** An invalid case that is not recorded counts as edited or removed if the change touches its files. */
function guessUnreadable(written: { id: string; file: string }[], baseline: Baseline, base: Base, head: Suite) {
  const changed = new Set(base.changed);
  const atHead = new Map(head.cases.map((testCase) => [testCase.id, testCase]));
  const unrecorded = written.map(({ id, file }): [string, CaseFacts] => {
    const now = atHead.get(id);
    const facts = now ? getCaseFacts(now) : { category: 'uncategorized' };
    const same = now && ![file, ...now.files].some((each) => changed.has(each));
    return [id, { ...facts, fingerprint: same ? now.fingerprint : 'unreadable' }];
  });
  return new Map([...unrecorded, ...getRecordedFacts(baseline).cases]);
}
