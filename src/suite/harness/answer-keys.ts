import { posix } from 'node:path';
import type { AgentDefinition } from '../../core/agent.ts';
import type { Case } from '../../core/case.ts';
import type { ProjectFiles } from '../../core/harness.ts';
import { memoize } from '../../core/memoize.ts';
import { listDefinitions, type Suite } from '../../core/suite.ts';
import { isSuiteFile, listPathsFrom } from '../../project/files.ts';
import { listAncestors, normalizePath, toProjectPath } from '../../system/files/paths.ts';
import { toModuleFile } from '../../system/host/runtime.ts';
import { createGlobMatcher } from '../../text/globs.ts';

/** Returns the path and each folder above it, except the project root. */
export const withParents = (path: string): string[] => listAncestors(path).slice(0, -1);

/** These files are the cases or the results of skill-creator, `claude plugin eval` or promptfoo. */
const evalFile = /(^|\/)(evals\.json|(trigger[-_]evals?|eval[-_]set)\.json|promptfooconfig[^/]*)$/;

/** Each of these patterns captures a folder in which everything belongs to such a tool. */
const evalFolders = [
  /^((?:.*\/)?evals)\/(?:evals\.json|promptfooconfig[^/]*|.+\/(?:prompt\.md|case\.yaml))$/,
  /^(.+)\/(?:case\.yaml|eval_metadata\.json)$/,
];

/** Other tools keep their cases beside the skills that they test, with the expected answers in them. */
function listEvalFolders(paths: string[]): Set<string> {
  const folders = new Set(
    paths.flatMap((path) => {
      const folder = posix.dirname(path);
      if (path.endsWith('SKILL.md')) return posix.join(folder, 'evals');
      if (path.endsWith('/prompt.md') && listPathsFrom(paths, `${folder}/graders/`).length > 0) return folder;
      return evalFolders.flatMap((pattern) => pattern.exec(path)?.[1] ?? []);
    }),
  );
  // A skill may itself be named `evals`, or have a `case.yaml` of its own.
  for (const path of paths) if (path.endsWith('/SKILL.md')) folders.delete(posix.dirname(path));
  return folders;
}

const listGradingFiles = ({ verify, rubric, source }: Case): string[] =>
  [verify && toModuleFile(verify), rubric?.file, source.file].filter((file) => file !== undefined);

/** Finds the files of one version of the project that say what is expected, wherever in it they are. */
export function findAnswerKeys(suite: Suite, { root, paths }: ProjectFiles, definition: AgentDefinition) {
  const configs = paths.filter((file) => /(^|\/)passbar\.yaml$/.test(file));
  const suites = new Set([toProjectPath(root, suite.dir), ...configs.map(posix.dirname)]);
  const ofOthers = listEvalFolders(paths);
  const isInKeyFolder = memoize((folder: string) =>
    withParents(folder).some((each) => suites.has(each) || ofOthers.has(each)),
  );
  const scripts = [definition, ...listDefinitions(suite.config)].flatMap(({ script }) => script ?? []);
  const grading = new Set([...scripts, ...suite.cases.flatMap(listGradingFiles)]);
  const verifierData = new Set(suite.cases.flatMap(({ verifyOptions }) => verifyOptions?.files ?? []));
  const isVerifierData = createGlobMatcher([...verifierData].map(normalizePath));
  const isRecord = (path: string) => [...suites].some((dir) => isSuiteFile(dir, path));
  return {
    /** The folders of all suites in the project. */
    suites,
    isRecord,
    isAnswerKey: (path: string) =>
      isInKeyFolder(posix.dirname(path)) ||
      isRecord(path) ||
      evalFile.test(path) ||
      grading.has(path) ||
      isVerifierData(path),
  };
}
