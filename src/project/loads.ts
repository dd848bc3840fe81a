import { realpathSync } from 'node:fs';
import { basename, dirname, join, relative, sep } from 'node:path';
import pLimit from 'p-limit';
import type { Problem } from '../core/errors.ts';
import type { Change, ProjectFiles } from '../core/harness.ts';
import type { FileTree, Repository } from '../system/imports/file-tree.ts';
import { openDisk } from '../system/imports/file-tree.ts';
import { createImportWalker, findCommandFiles } from '../system/imports/follow.ts';
import { dependencyFile } from './dependencies.ts';
import { containsPath, isSuiteFile, listPathsFrom } from './files.ts';

/** These are the texts of files at a base commit, by their paths in the project. A file that was not there has none. */
export type EarlierFiles = Map<string, string | undefined>;

function indexPaths(root: string, paths: string[]): Omit<Repository, keyof FileTree | 'peek' | 'scans'> {
  const sorted = paths.map((path) => join(root, path)).sort();
  let byName: Map<string, string[]> | undefined;
  return {
    tracks: (path) => containsPath(sorted, path),
    listFrom: (prefix) => listPathsFrom(sorted, prefix),
    listNamed(name) {
      if (!byName) {
        byName = new Map();
        for (const path of sorted) byName.get(basename(path))?.push(path) ?? byName.set(basename(path), [path]);
      }
      return byName.get(name) ?? [];
    },
  };
}

function openProject({ root, suiteDir, paths, outside }: ProjectFiles) {
  const realRoot = realpathSync(root);
  const files = [...paths, ...outside].filter((path) => !isSuiteFile(suiteDir, path));
  return { realRoot, files, disk: openDisk(), scans: new Map(), index: indexPaths(realRoot, files) };
}

const projects = new WeakMap<ProjectFiles, ReturnType<typeof openProject>>();

/**
 * Gives the resolvers the repository as it is now, or with some files as they were. `consulted` collects every path
 * that they ask for, whether it exists or not. While none of those paths changes, every import leads to the same file.
 */
function openRepository(project: ProjectFiles, earlier: EarlierFiles = new Map(), deleted: string[] = []) {
  const shared = projects.get(project) ?? openProject(project);
  projects.set(project, shared);
  const { realRoot, files, disk, scans, index } = shared;
  const replaced = new Map([...earlier].map(([path, text]) => [join(realRoot, path), text]));
  const consulted = new Set<string>();
  const peek = (path: string) => (replaced.has(path) ? replaced.get(path) : disk.read(path));

  const repository: Repository = {
    ...(deleted.length > 0 ? indexPaths(realRoot, [...files, ...deleted]) : index),
    peek,
    scans,
    find(path) {
      const real = disk.find(path);
      consulted.add(path).add(real ?? path);
      if (!replaced.has(path)) return real;
      return replaced.get(path) === undefined ? undefined : (real ?? path);
    },
    read: (path) => repository.find(path) && peek(path),
  };
  const toProjectPath = (path: string) =>
    (path.startsWith(realRoot + sep) ? path.slice(realRoot.length + 1) : relative(realRoot, path)).replaceAll(sep, '/');
  return { repository, root: realRoot, consulted, toProjectPath };
}

/** This says how an agent's code is started. */
export interface Program {
  entries: string[];
  commands: string[][];
  /** Lists more entries, for when the imports do not show all that the code loads. */
  listOtherEntries(): string[];
  /** If set, the files that say what is installed count only if the code imports a package. */
  mayNeedNoPackages?: boolean;
}

export interface Loads {
  files: string[];
  /** Lists the tracked files that decide what is loaded, such as a tsconfig.json or a lockfile. */
  listSettings(): string[];
  unfollowed: Problem[];
  /** Says whether the path decides what is loaded: as a module, as a setting, or by not existing. */
  includes(path: string): boolean;
}

const dependencyFiles = new WeakMap<ProjectFiles, string[]>();

function listDependencyFiles(project: ProjectFiles): string[] {
  const files =
    dependencyFiles.get(project) ?? [...project.paths, ...project.outside].filter((path) => dependencyFile.test(path));
  dependencyFiles.set(project, files);
  return files;
}

function collectFolders(paths: Iterable<string>): Set<string> {
  const folders = new Set<string>();
  for (const path of paths) {
    for (let folder = dirname(path); !folders.has(folder); folder = dirname(folder)) folders.add(folder);
  }
  return folders;
}

/** Finds what a program loads now, or with some files as they were at a base commit. */
export function findLoads(project: ProjectFiles, program: Program, earlier?: EarlierFiles, deleted?: string[]): Loads {
  const { repository, root, consulted, toProjectPath } = openRepository(project, earlier, deleted);
  const locate = (path: string) => join(root, path);
  const walk = createImportWalker(repository, root);
  const started = program.commands.flatMap((command) => findCommandFiles(repository, command, [root]));
  const code = walk([...program.entries.map(locate), ...started]);
  if (!code.isComplete()) walk(program.listOtherEntries().map(locate));

  const needsPackages = !program.mayNeedNoPackages || program.commands.length > 0 || code.importsPackages;
  const codeFolders = collectFolders([locate('any'), ...code.files]);
  const paths = new Set([...consulted, ...code.files].map(toProjectPath));
  // Git names a link to a folder, or a submodule, and not the files in it.
  const folders = new Set([...collectFolders(consulted)].map(toProjectPath));
  return {
    files: [...code.files].map(toProjectPath),
    listSettings: () => [
      ...[...consulted].filter(repository.tracks).map(toProjectPath),
      ...listDependencyFiles(project),
    ],
    unfollowed: code.unfollowed.map(({ file, line, reason }) => ({
      file: toProjectPath(file),
      line,
      message: `This import cannot be followed: ${reason}. A change to what it loads may run no case.`,
      fix: 'List those files under `harness` (or `verify.files`), and add the comment `passbar-ignore` to this line.',
    })),
    includes(path) {
      const at = path.search(dependencyFile);
      if (at < 0) return paths.has(path) || folders.has(path);
      return needsPackages && (paths.has(path) || codeFolders.has(locate(path.slice(0, at))));
    },
  };
}

/** Finds what the program loaded before a change. Of the base commit, it reads only the changed files that it needs. */
export async function findEarlierLoads(
  project: ProjectFiles,
  program: Program,
  now: Loads,
  change: Change,
): Promise<Loads> {
  const { repository, root } = openRepository(project);
  const deleted = change.changed.filter((path) => !repository.find(join(root, path)));
  const earlier: EarlierFiles = new Map();
  // A package is found by the name in its package.json, so any that changed may have been the one.
  let wanted = change.changed.filter((path) => /(^|\/)package\.json$/.test(path));
  let loads = deleted.length > 0 ? findLoads(project, program, earlier, deleted) : now;
  for (;;) {
    wanted = [...new Set([...wanted, ...change.changed.filter(loads.includes)])].filter((path) => !earlier.has(path));
    if (wanted.length === 0) return loads;
    // A file that cannot be read is one that the agent loads now, so it runs the cases anyway.
    const read = async (path: string) => earlier.set(path, await change.read(path).catch(() => undefined));
    await pLimit(8).map(wanted, read);
    loads = findLoads(project, program, earlier, deleted);
  }
}
