import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { listPythonModules } from '../../agents/registry.ts';
import type { AgentDefinition } from '../../core/agent.ts';
import type { Case } from '../../core/case.ts';
import { needsJudge, needsUser } from '../../core/case.ts';
import type { Harness, ProjectFiles } from '../../core/harness.ts';
import type { Suite } from '../../core/suite.ts';
import { getSimulatedUser } from '../../core/suite.ts';
import { containsPath } from '../../project/files.ts';
import { findDeclared, openJudgeHarness, openVerifierHarness } from '../../project/harness.ts';
import { fileDigest } from '../../system/files/digest.ts';
import { listAncestors } from '../../system/files/paths.ts';
import { isFile } from '../../system/files/read.ts';
import { isPythonModule } from '../../system/host/runtime.ts';
import { isCodeFile } from '../../system/imports/follow.ts';
import { listModuleNames, listPackageFiles } from '../../system/imports/python.ts';

// Users' baselines store fingerprints of the files that this search finds, in this order. So it is a file format, and
// must never find more or fewer. The harness has the full list of what a module loads.

const relativeImport = /\b(?:from|import|require)\s*\(?\s*['"](\.\.?\/[^'"\n]+)['"]/g;

function followImports(root: string, entries: string[], follows: (file: string) => boolean): string[] {
  const files = new Set(entries);
  for (const file of files) {
    if (!/\.[cm]?[jt]sx?$/.test(file) || !isFile(join(root, file))) continue;
    for (const [, specifier = ''] of readFileSync(join(root, file), 'utf8').matchAll(relativeImport)) {
      const path = posix.join(posix.dirname(file), specifier);
      const spellings = [
        path,
        path.replace(/js$/, 'ts'),
        ...['.ts', '.js', '/index.ts', '/index.js'].map((end) => path + end),
      ];
      const found = spellings.find((spelling) => isFile(join(root, spelling)));
      if (found && follows(found)) files.add(found);
    }
  }
  return [...files];
}

/** Looks for each module in `src` and in the importer's folder and those above it, or where its leading dots say. */
function followPythonImports(root: string, entry: string, follows: (file: string) => boolean): string[] {
  const isFollowed = (file: string) => follows(file) && isFile(join(root, file));
  const files = new Set([entry, ...listPackageFiles(entry).filter(isFollowed)]);
  for (const file of files) {
    const folders = listAncestors(posix.dirname(file));
    for (const name of isFile(join(root, file)) ? listModuleNames(readFileSync(join(root, file), 'utf8')) : []) {
      const dots = name.search(/[^.]|$/);
      for (const folder of dots > 0 ? folders.slice(dots - 1, dots) : [...folders, 'src']) {
        const path = posix.join(folder, ...name.split('.'));
        const found = [`${path}.py`, `${path}/__init__.py`].filter(isFollowed);
        for (const each of [...found, ...found.flatMap(listPackageFiles).filter(isFollowed)]) files.add(each);
      }
    }
  }
  return [...files];
}

/** Lists the code in a verifier's fingerprint. Code outside the suite's folder belongs to the project, and is left out. */
export function listVerifierFiles({ root, suiteDir }: ProjectFiles, module: string): string[] {
  const follows = (file: string) => file.startsWith(`${suiteDir}/`);
  return isPythonModule(module) ? followPythonImports(root, module, follows) : followImports(root, [module], follows);
}

/** Lists the files in a judge's fingerprint. Its script is left out. */
export function listJudgeFiles(project: ProjectFiles, { script: _script, ...judge }: AgentDefinition): string[] {
  const { named, existing, includes } = findDeclared(project, judge);
  const own = judge.harness ? [...project.paths, ...existing].filter(includes) : named;
  const follows = (file: string) => !/^\.\.\/|(^|\/)node_modules\//.test(file);
  const python = listPythonModules(judge).flatMap((module) => followPythonImports(project.root, module, follows));
  return followImports(project.root, [...own, ...python], follows);
}

/** Lists the harnesses of what grades a case or talks to its agent: the judge, the simulated user and the verifier. */
export function listCaseGraders({ project, config }: Suite, testCase: Case): Harness[] {
  const agents = [needsJudge(testCase) && config.judge, needsUser(testCase) && getSimulatedUser(config)];
  const harnesses = agents.flatMap((agent) => (agent ? openJudgeHarness(project, agent) : []));
  return testCase.verify ? [...harnesses, openVerifierHarness(project, testCase.verify)] : harnesses;
}

export const listGraderHarnesses = (suite: Suite): Harness[] => [
  ...new Set(suite.cases.flatMap((testCase) => listCaseGraders(suite, testCase))),
];

/**
 * Hashes each file that decides a grade and is in no stored fingerprint, such as one that is imported through an alias.
 * As in a fingerprint, a verifier's code outside the suite's folder belongs to the project, and is left out.
 */
export function digestGraderImports(suite: Suite): Map<string, string> {
  const { root, dir, project, cases, judgeFiles, userFiles } = suite;
  const fingerprinted = new Set([...judgeFiles, ...userFiles, ...cases.flatMap(({ files }) => files)]);
  const verifiers = new Set(cases.flatMap(({ verify }) => (verify ? openVerifierHarness(project, verify) : [])));
  const files = listGraderHarnesses(suite).flatMap((harness) =>
    harness.loaded.filter((file) => !verifiers.has(harness) || file.startsWith(`${dir}/`)),
  );
  const isTracked = (file: string) => containsPath(project.paths, file) || containsPath(project.outside, file);
  const counted = files.filter((file) => !fingerprinted.has(file) && isTracked(file) && isFile(join(root, file)));
  return new Map(counted.map((file) => [file, fileDigest(join(root, file))]));
}

/** Says whether a grader has this file in its code or its globs. Data that a verifier only reads must be declared. */
export const isGraderFile = ({ project, config }: Suite, graders: Harness[], file: string): boolean =>
  (isCodeFile(file) && graders.some((each) => each.includes(file))) ||
  [config.judge, config.user].some((agent) => agent && openJudgeHarness(project, agent).includes(file));
