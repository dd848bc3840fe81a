import { join } from 'node:path';
import {
  getAgentType,
  getHarnessGlobs,
  listCommands,
  listHarnessGlobs,
  listNamedFiles,
  listPythonModules,
} from '../agents/registry.ts';
import type { AgentDefinition } from '../core/agent.ts';
import type { Harness, ProjectFiles } from '../core/harness.ts';
import { memoize } from '../core/memoize.ts';
import { describeFile, digest } from '../system/files/digest.ts';
import { isFile } from '../system/files/read.ts';
import { isCodeFile } from '../system/imports/follow.ts';
import { listPackageFiles } from '../system/imports/python.ts';
import { createGlobDecider, createGlobMatcher } from '../text/globs.ts';
import { isSuiteFile, pathBelow } from './files.ts';
import type { Loads, Program } from './loads.ts';
import { findEarlierLoads, findLoads } from './loads.ts';
import { findReferences } from './references.ts';

/** Finds what an agent's globs and settings name, without looking into its code. */
export function findDeclared(project: ProjectFiles, agent: AgentDefinition) {
  const { root, suiteDir, prefix } = project;
  const named = listNamedFiles(agent);
  const decide = createGlobDecider(listHarnessGlobs(agent, project), prefix);
  const matchesGlobs = (path: string) => decide(path) === true && !isSuiteFile(suiteDir, path);
  const isDeclared = (path: string) => matchesGlobs(path) || named.some((file) => pathBelow(path, file) !== undefined);
  const includes = (path: string) =>
    isSuiteFile(suiteDir, path)
      ? named.includes(path)
      : isDeclared(path) || project.aliases(path).some((names) => names.some(isDeclared));
  return { named, existing: named.filter((path) => isFile(join(root, path))), decide, matchesGlobs, includes };
}

const described = new WeakMap<ProjectFiles, (file: string) => string | undefined>();

function describeIn(project: ProjectFiles, file: string): string | undefined {
  const { copyOf, root } = project;
  if (copyOf && !copyOf.differ.has(file)) return describeIn(copyOf.project, file);
  if (!described.has(project))
    described.set(
      project,
      memoize((path: string) => describeFile(`${root}/${path}`)),
    );
  return described.get(project)?.(file);
}

function digestFiles(project: ProjectFiles, files: string[]): string {
  const lines = files.map((file) => [file, describeIn(project, file)]).filter(([, facts]) => facts !== undefined);
  return digest(lines);
}

/** Hashes what a copy has in place of the original's files. */
export function digestEdits(project: ProjectFiles): string | undefined {
  const files = [...(project.copyOf?.differ ?? [])].sort();
  return files.length > 0 ? digest([files, digestFiles(project, files)]) : undefined;
}

function createHarness(project: ProjectFiles, agent: AgentDefinition, isGrader: boolean): Harness {
  const { named, existing, decide, matchesGlobs, ...declared } = findDeclared(project, agent);
  const listAll = () => [...project.paths, ...project.outside];
  // If the globs take in or leave out every file, it does not matter what else the code loads.
  // Selecting cases needs few of these lists, and each takes a pass over all files.
  const globsDecideAll = memoize(
    () =>
      project.outside.every((path) => decide(path) !== undefined) &&
      project.paths.every((path) => decide(path) !== undefined),
  );
  const program: Program = {
    entries: [...named.filter((file) => file !== agent.script), ...listPythonModules(agent).flatMap(listPackageFiles)],
    commands: listCommands(agent),
    listOtherEntries: () =>
      globsDecideAll() ? [] : listAll().filter((path) => isCodeFile(path) && matchesGlobs(path)),
    mayNeedNoPackages: isGrader,
  };
  const runsCode = program.commands.length > 0 || program.entries.some(isCodeFile);
  const getLoads = memoize(() => (runsCode ? findLoads(project, program) : undefined));
  const isLoaded = (path: string, loads: Loads | undefined) =>
    !!loads &&
    project.aliases(path).some((names) => names.some((name) => loads.includes(name) && decide(name) !== false));
  const { cli } = getAgentType(agent);
  const getReferences = memoize(() => {
    if (!cli || globsDecideAll()) return new Set<string>();
    // A plugin is installed outside the workspace, so a file that it names is one of its user's, not of this project.
    const isOwn = agent.plugins?.length ? createGlobMatcher(cli.defaultHarness) : () => true;
    const paths = [...findReferences(project.root, project.paths.filter(matchesGlobs).filter(isOwn)).keys()];
    return new Set(paths.filter((path) => decide(path) !== false && !isSuiteFile(project.suiteDir, path)));
  });
  const isReferenced = (path: string) =>
    getReferences().size > 0 && project.aliases(path).some((names) => names.some((name) => getReferences().has(name)));
  const includes = (path: string) => declared.includes(path) || isReferenced(path) || isLoaded(path, getLoads());
  const listLoaded = () => getLoads()?.files.filter(includes) ?? [];
  const listFiles = memoize(() => {
    // A suite can have a thousand verifiers, and those have no globs.
    const hasOnlyFiles = listHarnessGlobs(agent, project).length === 0 && existing.length === named.length;
    const matched = hasOnlyFiles ? [] : listAll().filter((path) => declared.includes(path) || isReferenced(path));
    const settings = getLoads()?.listSettings().filter(includes) ?? [];
    return [...new Set([...matched, ...existing, ...listLoaded(), ...settings])].sort();
  });

  return {
    get files() {
      return listFiles();
    },
    get declared() {
      const matched = project.paths.filter((path) => matchesGlobs(path) || getReferences().has(path));
      return [...new Set([...matched, ...existing])].sort();
    },
    get loaded() {
      return listLoaded();
    },
    get unfollowed() {
      const unfollowed = getLoads()?.unfollowed ?? [];
      return unfollowed.length === 0 || globsDecideAll() ? [] : unfollowed;
    },
    includes,
    async findChanged(change) {
      const now = getLoads();
      if (!now || change.changed.every(includes)) return change.changed.filter(includes);
      const before = await findEarlierLoads(project, program, now, change);
      return change.changed.filter((path) => includes(path) || isLoaded(path, before));
    },
    digest: (keep) => digestFiles(project, keep ? listFiles().filter(keep) : listFiles()),
  };
}

/** `others` are more files that count, although no agent declares or loads them. */
export function joinHarnesses(
  project: ProjectFiles,
  harnesses: Harness[],
  others: Pick<Harness, 'files' | 'includes'>[] = [],
): Harness {
  const unite = (lists: string[][]) => [...new Set(lists.flat())].sort();
  const listFiles = () => unite([...harnesses, ...others].map(({ files }) => files));
  const isOther = (path: string) => others.some((each) => each.includes(path));
  return {
    get files() {
      return listFiles();
    },
    get declared() {
      return unite(harnesses.map(({ declared }) => declared));
    },
    get loaded() {
      return unite(harnesses.map(({ loaded }) => loaded));
    },
    get unfollowed() {
      return harnesses.flatMap(({ unfollowed }) => unfollowed);
    },
    includes: (path) => harnesses.some((each) => each.includes(path)) || isOther(path),
    async findChanged(change) {
      const own = await Promise.all(harnesses.map((each) => each.findChanged(change)));
      return [...new Set([...own.flat(), ...change.changed.filter(isOther)])];
    },
    digest: (keep = () => true) => digestFiles(project, listFiles().filter(keep)),
  };
}

const opened = new WeakMap<ProjectFiles, Map<string, Harness>>();

function openOnce(project: ProjectFiles, agent: AgentDefinition, isGrader: boolean): Harness {
  const known = opened.get(project) ?? new Map<string, Harness>();
  const key = JSON.stringify([
    agent.type,
    getHarnessGlobs(agent, project.prefix),
    agent.plugins,
    listNamedFiles(agent),
    listCommands(agent),
    isGrader,
  ]);
  const harness = known.get(key) ?? createHarness(project, agent, isGrader);
  opened.set(project, known.set(key, harness));
  return harness;
}

/** Returns the harness of one agent, or the union of the harnesses of several. */
export const openHarness = (project: ProjectFiles, ...agents: AgentDefinition[]): Harness =>
  joinHarnesses(project, [...new Set(agents.map((agent) => openOnce(project, agent, false)))]);

/** Unlike an agent, a judge has no default globs. */
export const openJudgeHarness = (project: ProjectFiles, judge: AgentDefinition): Harness =>
  openOnce(project, { harness: [], ...judge }, true);

export function openVerifierHarness(project: ProjectFiles, module: string): Harness {
  const verifier = { type: 'module', module };
  return openJudgeHarness(project, verifier);
}
