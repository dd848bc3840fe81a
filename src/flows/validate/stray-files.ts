import { posix } from 'node:path';
import { listHarnessGlobs } from '../../agents/registry.ts';
import type { Problem } from '../../core/errors.ts';
import type { Suite } from '../../core/suite.ts';
import { isSuiteFile } from '../../project/files.ts';
import { findDeclared, openHarness } from '../../project/harness.ts';
import { isGraderFile, listGraderHarnesses } from '../../suite/harness/graders.ts';
import { listSealedFiles, readPlainHoldouts } from '../../suite/holdouts/inventory.ts';
import { isCodeFile } from '../../system/imports/follow.ts';
import { createGlobDecider } from '../../text/globs.ts';
import { showList } from '../../text/wording.ts';

/** These describe or configure the folder, and no case reads them. */
const isHousekeeping = (path: string) =>
  /^(\.|README|LICENSE|CODEOWNERS$|package\.json$|[jt]sconfig.*\.json$)|\.d\.ts$/i.test(posix.basename(path));

/** Finds the files in the suite's folder that nothing names. If a verifier reads one, it can be changed with no approval. */
export async function findStrayFiles(suite: Suite): Promise<Problem[]> {
  const { dir, project, config, cases } = suite;
  const own = new Set(cases.flatMap(({ files }) => files));
  let files = project.paths.filter(
    (path) => path.startsWith(`${dir}/`) && !isSuiteFile(dir, path) && !own.has(path) && !isHousekeeping(path),
  );
  if (files.length === 0) return [];

  for (const agent of Object.values(config.agents)) {
    // A glob that takes in the whole project says nothing about these files.
    const globs = listHarnessGlobs(agent, project).filter((glob) => !/^(\*\*|\.)\/?$/.test(glob));
    // The first glob only keeps a list that starts with `!` from taking in the whole project.
    const decide = createGlobDecider([dir.concat('/passbar.yaml'), ...globs], project.prefix);
    const known = new Set([...findDeclared(project, agent).named, ...openHarness(project, agent).loaded]);
    files = files.filter((path) => !known.has(path) && decide(path) === undefined);
  }
  const graders = listGraderHarnesses(suite);
  const holdouts = await readPlainHoldouts(suite).catch(() => new Map<string, never>());
  const ofHoldouts = new Set([...holdouts.values()].flatMap((testCase) => testCase.files));
  // A sealed hold-out leaves its verifier in the project, and does not say which one it is.
  const hasSealed = listSealedFiles(suite).size > 0;
  files = files.filter(
    (path) => !isGraderFile(suite, graders, path) && !ofHoldouts.has(path) && !(hasSealed && isCodeFile(path)),
  );
  if (files.length === 0) return [];
  return [
    {
      message: `These files in ${dir}/ belong to no case, agent or judge: ${showList(files)}.`,
      fix: "If a verifier reads them, list them under the case's `verify.files`. If an agent does, list them under its `harness`. Otherwise move them out.",
    },
  ];
}
