import type { AgentDefinition } from '../../core/agent.ts';
import { wholeRepository } from '../../core/case.ts';
import type { Harness, ProjectFiles } from '../../core/harness.ts';
import { memoize } from '../../core/memoize.ts';
import type { Suite } from '../../core/suite.ts';
import { containsPath } from '../../project/files.ts';
import { joinHarnesses, openHarness } from '../../project/harness.ts';
import { createGlobDecider, isAboveRoot } from '../../text/globs.ts';
import { findAnswerKeys } from './answer-keys.ts';
import { isPluginsOwn } from './workspace.ts';

/** The files that `workspace: .` gives an agent, in the project or in a copy of it. */
export function openRepositoryFiles(suite: Suite, agent: AgentDefinition, project = suite.project) {
  const head = suite.project;
  const { isAnswerKey } = findAnswerKeys(suite, project, agent);
  const decide = createGlobDecider(agent.harness ?? [], project.prefix);
  // A copy's git knows nothing of the files that it got from the head.
  const isTracked = (path: string) =>
    !project.untracked.has(path) || (containsPath(head.paths, path) && !head.untracked.has(path));
  const includes = (path: string) =>
    !isAboveRoot(path) &&
    isTracked(path) &&
    !isAnswerKey(path) &&
    decide(path) !== false &&
    !isPluginsOwn(project, agent, path);
  const listFiles = memoize(() => project.paths.filter(includes));
  return {
    get files() {
      return listFiles();
    },
    includes,
  };
}

/** The harness of these agents, with the repository's files for each that has a case with `workspace: .`. */
export function openTestedHarness(
  suite: Suite,
  agents: [name: string, definition: AgentDefinition][],
  project: ProjectFiles = suite.project,
): Harness {
  const inRepository = new Set(
    suite.cases.flatMap(({ agent, workspace }) => (workspace === wholeRepository ? agent : [])),
  );
  return joinHarnesses(
    project,
    agents.map(([, definition]) => openHarness(project, definition)),
    agents.flatMap(([name, definition]) =>
      inRepository.has(name) ? openRepositoryFiles(suite, definition, project) : [],
    ),
  );
}
