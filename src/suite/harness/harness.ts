import { join } from 'node:path';
import { getHarnessGlobs, listNamedFiles } from '../../agents/registry.ts';
import type { AgentDefinition } from '../../core/agent.ts';
import type { Harness, ProjectFiles } from '../../core/harness.ts';
import { filesDigest } from '../../system/files/digest.ts';
import { isFile } from '../../system/files/read.ts';
import { createGlobMatcher } from '../../text/globs.ts';
import { followImports } from './imports.ts';
import { isSuiteFile, pathBelow } from './project-files.ts';

/** The harness of one agent, or the union of the harnesses of several. */
export function openHarness(project: ProjectFiles, ...agents: AgentDefinition[]): Harness {
  const { root, suiteDir } = project;
  const named = agents.flatMap(listNamedFiles);
  const matchers = agents.map((agent) => createGlobMatcher(getHarnessGlobs(agent)));
  const matchesGlobs = (path: string) => matchers.some((matches) => matches(path)) && !isSuiteFile(suiteDir, path);
  const isDeclared = (path: string) => matchesGlobs(path) || named.some((file) => pathBelow(path, file) !== undefined);
  const includes = (path: string) =>
    isSuiteFile(suiteDir, path) ? named.includes(path) : project.aliases(path).flat().some(isDeclared);

  const existing = named.filter((path) => isFile(join(root, path)));
  const files = [...new Set([...project.paths, ...existing])].filter(includes).sort();
  return {
    files,
    declared: files.filter((path) => matchesGlobs(path) || existing.includes(path)),
    includes,
    digest: (keep) => filesDigest(root, keep ? files.filter(keep) : files),
  };
}

/** The files that decide a judge's verdicts. Unlike an agent, a judge has no default globs, and its script is left out. */
export function listJudgeFiles(project: ProjectFiles, { script: _script, ...judge }: AgentDefinition): string[] {
  const own = judge.harness ? openHarness(project, judge).files : listNamedFiles(judge);
  return followImports(project.root, own, (file) => !/^\.\.\/|(^|\/)node_modules\//.test(file));
}
