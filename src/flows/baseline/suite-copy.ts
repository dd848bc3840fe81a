// Copying a large repository takes many seconds, and a suite reads few of its files.

import { join, posix, relative } from 'node:path';
import { listFileSettings } from '../../agents/registry.ts';
import { wholeRepository } from '../../core/case.ts';
import { UsageError } from '../../core/errors.ts';
import type { ProjectFiles } from '../../core/harness.ts';
import { getSimulatedUser, type Suite } from '../../core/suite.ts';
import { listPathsFrom } from '../../project/files.ts';
import type { Base } from '../../project/revision.ts';
import { listGraderHarnesses, listJudgeFiles } from '../../suite/harness/graders.ts';
import { readPlainHoldouts } from '../../suite/holdouts/inventory.ts';
import { loadSuite } from '../../suite/load.ts';
import { normalizePath } from '../../system/files/paths.ts';
import { isFile } from '../../system/files/read.ts';
import { isCodeFile } from '../../system/imports/follow.ts';
import { createGlobMatcher } from '../../text/globs.ts';

/** Only a whole copy of the base shows what its graders imported. */
export const touchesGraders = ({ changed }: Base, suite: Suite): boolean =>
  listGraderHarnesses(suite).some((harness) => changed.some(harness.includes));

/** Lists the files that loading this suite would read, if its folders, globs and imports led into `project`. */
async function listReadFiles(suite: Suite, project: ProjectFiles): Promise<string[]> {
  const { root, dir, config } = suite;
  const cases = [...suite.cases, ...(await readPlainHoldouts(suite)).values()];
  const fixtures = cases.flatMap(({ workspace }) => (workspace && workspace !== wholeRepository ? workspace : []));
  const folders = new Set([dir, ...fixtures.map((folder) => relative(root, folder))]);
  const globs = new Set(cases.flatMap(({ verifyOptions }) => verifyOptions?.files?.map(normalizePath) ?? []));
  const graders = [config.judge, getSimulatedUser(config)].filter((grader) => grader !== undefined);
  const toPrefix = (folder: string) => posix.join(normalizePath(folder), '/').replace(/^\.\//, '');
  return [
    ...cases.flatMap(({ files }) => files),
    ...[...folders].flatMap((folder) => listPathsFrom(project.paths, toPrefix(folder))),
    ...(globs.size > 0 ? project.paths.filter(createGlobMatcher([...globs])) : []),
    ...[...Object.values(config.agents), ...graders].flatMap(listFileSettings).map(([, file]) => file),
    ...graders.flatMap((grader) => listJudgeFiles(project, grader)),
  ];
}

/** The base has the same files as the checkout, apart from the changed ones. So the checkout shows what a copy lacks. */
async function isComplete(copy: Suite, base: Base, head: Suite): Promise<boolean> {
  const changed = new Set(base.changed);
  if ([...copy.judgeFiles, ...copy.userFiles].some((file) => changed.has(file) && isCodeFile(file))) return false;
  if (touchesGraders(base, { ...copy, project: head.project })) return false;
  const unchanged = (await listReadFiles(copy, head.project)).filter((file) => !changed.has(file));
  // A link whose target was not copied is no file.
  return [...new Set([...copy.project.paths, ...unchanged])].every((file) => isFile(join(copy.root, file)));
}

/**
 * Loads the base's suite from a copy of the changed files and of those that the head's suite reads. Returns undefined if
 * the suite has a problem or may need more.
 */
export async function withSuiteCopy<T>(base: Base, head: Suite, use: (suite: Suite) => Promise<T>) {
  const copy = await base.checkout({ only: [...(await listReadFiles(head, head.project)), ...base.changed] });
  try {
    const suite = await loadSuite(copy.root, head.dir);
    return (await isComplete(suite, base, head)) ? await use(suite) : undefined;
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return undefined;
  } finally {
    await copy.remove();
  }
}
