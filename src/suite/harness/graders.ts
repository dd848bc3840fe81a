import { join } from 'node:path';
import { type Case, needsJudge, needsUser } from '../../core/case.ts';
import type { Harness } from '../../core/harness.ts';
import { getSimulatedUser, type Suite } from '../../core/suite.ts';
import { fileDigest } from '../../system/files/digest.ts';
import { isFile } from '../../system/files/read.ts';
import { isCodeFile } from '../../system/imports/follow.ts';
import { containsPath } from './aliases.ts';
import { openJudgeHarness, openVerifierHarness } from './harness.ts';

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
