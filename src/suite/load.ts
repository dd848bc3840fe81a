import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { describeProblem, type Problem, UsageError } from '../core/errors.ts';
import { defaultRules } from '../core/policy.ts';
import { getSimulatedUser, type Suite } from '../core/suite.ts';
import { collectProblems } from '../documents/document.ts';
import { groupProblems } from '../documents/problems.ts';
import { indexProjectFiles } from '../project/files.ts';
import { normalizePath } from '../system/files/paths.ts';
import { readCases } from './cases/cases.ts';
import { readCaseFolder } from './cases/files.ts';
import { configPath, readConfig, requireConfig } from './config/config.ts';
import { listJudgeFiles } from './harness/graders.ts';
import { suiteWarnings } from './warnings.ts';

/** Sorts by file, then by line. Each problem is listed once, because many cases may share a bad rubric. */
export function sortProblems(problems: Problem[]): Problem[] {
  const files = new Map([...new Set(problems.map(({ file }) => file))].map((file, index) => [file, index]));
  const rank = ({ file }: Problem) => files.get(file) ?? 0;
  const distinct = new Map(problems.map((problem) => [describeProblem(problem), problem]));
  return groupProblems([...distinct.values()].sort((a, b) => rank(a) - rank(b) || (a.line ?? 0) - (b.line ?? 0)));
}

/** Reads as much of a suite as it can, and lists every problem. Without a readable config there is no suite. */
export async function inspectSuite(root: string, folder: string): Promise<{ suite?: Suite; problems: Problem[] }> {
  const dir = normalizePath(folder);
  requireConfig(root, dir);
  const inConfig: Problem[] = [];
  const { config, document } = (await collectProblems(inConfig, () => readConfig(root, dir, inConfig))) ?? {};
  const project = await indexProjectFiles(root, dir);
  const casesDir = posix.join(dir, 'cases');
  const found = await readCaseFolder(root, casesDir, config);
  const { cases, ...read } = await readCases(found.documents, { project, config });
  const problems = sortProblems([...inConfig, ...found.problems, ...read.problems]);
  if (found.documents.length === 0 && found.problems.length === 0) {
    problems.push({
      message: `There are no cases in ${casesDir}/.`,
      fix: 'Add a .yaml, .json, .jsonl or .csv file of cases there, or run `passbar case add`.',
    });
  }
  if (!config || !document) return { problems };
  const [judgeFiles = [], userFiles = []] = [config.judge, getSimulatedUser(config)].map((definition) =>
    definition && inConfig.length === 0 ? listJudgeFiles(project, definition) : [],
  );
  const suite = { root, dir, project, config, cases, judgeFiles, userFiles };
  const unguarded = problems.length === 0 ? suiteWarnings(suite, document) : [];
  return { suite: { ...suite, warnings: sortProblems([...unguarded, ...found.warnings, ...read.warnings]) }, problems };
}

/** Throws one UsageError that lists every problem. */
export async function loadSuite(root: string, dir: string): Promise<Suite> {
  const { suite, problems } = await inspectSuite(root, dir);
  if (!suite || problems.length > 0) throw new UsageError(problems);
  return suite;
}

/** The same, for a command that adds cases. Having none yet is the one problem that is in no file. */
export async function loadGrowingSuite(root: string, dir: string): Promise<Suite> {
  const { suite, problems } = await inspectSuite(root, dir);
  if (!suite || problems.some(({ file }) => file)) throw new UsageError(problems);
  return suite;
}

/** A suite with nothing in it, when the project has no config. Deleting a suite is a weakening, not bad usage. */
export function deletedSuite(root: string, dir: string): Suite | undefined {
  if (existsSync(join(root, configPath(dir)))) return undefined;
  const budget = { run: {}, check: {}, drift: {}, baseline: {} };
  const config = { agents: {}, rules: defaultRules, why: {}, budget, concurrency: 1, timeout: 1, prices: {} };
  const project = {
    root,
    suiteDir: dir,
    prefix: '',
    paths: [],
    outside: [],
    untracked: new Set<string>(),
    aliases: () => [],
  };
  return { root, dir, project, config, cases: [], judgeFiles: [], userFiles: [], warnings: [] };
}
