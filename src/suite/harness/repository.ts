import { realpathSync } from 'node:fs';
import { basename, join, relative, sep } from 'node:path';
import type { ProjectFiles } from '../../core/harness.ts';
import { type FileTree, openDisk, type Repository } from '../../system/imports/file-tree.ts';
import { containsPath, listPathsFrom } from './aliases.ts';
import { isSuiteFile } from './project-files.ts';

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
export function openRepository(project: ProjectFiles, earlier: EarlierFiles = new Map(), deleted: string[] = []) {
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
