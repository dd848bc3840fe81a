import { cp, mkdir, rm, writeFile } from 'node:fs/promises';
import { dirname, join, posix } from 'node:path';
import { createTemporaryFolder } from '../reaper/reaper.ts';
import { openBase } from './base.ts';
import { findRepositoryRoot, git, gitPaths, readProjectPrefix } from './git.ts';
import {
  findInstalledFolder,
  findObstacle,
  isInstalled,
  lendToSetup,
  linkUntracked,
  lstatIfPresent,
} from './untracked.ts';

/** Makes copies of a project, outside its checkout. Paths are relative to the project, so some may start with `../`. */
export interface ProjectCopies {
  /** What differs from the commit anywhere in the repository, installed dependencies aside. */
  changed: string[];
  /** The changed files that may reach every copy even so, because copies borrow what is installed. */
  installed: string[];
  /** Whether a file is one that git ignores, and so cannot be had as it was at the commit. Installed packages are not. */
  isIgnored(path: string): boolean;
  /** Makes a copy that is the commit, except for the `kept` changes. */
  open(kept: string[]): Promise<ProjectCopy>;
  /** Calls `use` with the root of such a copy, and then removes the copy. */
  withCopy<T>(kept: string[], use: (root: string) => Promise<T>): Promise<T>;
}

export interface ProjectCopy {
  root: string;
  remove(): Promise<void>;
}

/** The whole repository is copied, since a project below its root may import from beside itself. With `installsItself`, a command will install and build in each copy. */
export async function prepareCopies(
  root: string,
  commit: string,
  { installsItself = false } = {},
): Promise<ProjectCopies> {
  const prefix = await readProjectPrefix(root);
  const top = (await git(root, ['rev-parse', '--show-toplevel'])).replace(/\n$/, '');
  const [{ changed }, ignored, entries] = await Promise.all([
    openBase(top, commit),
    listIgnored(top),
    gitPaths(top, ['ls-tree', '-z', '-r', commit]),
  ]);
  const submodules = entries.flatMap((entry) => /^160000 .*?\t(.*)/s.exec(entry)?.[1] ?? []);
  const moved = submodules.find((path) => changed.includes(path));
  if (moved) throw new Error(`the submodule ${moved} changed`);
  const borrowed = new Set([...ignored, ...submodules, ...changed.flatMap((path) => findInstalledFolder(path) ?? [])]);
  const sources = changed.filter((path) => !findInstalledFolder(path));
  const installed = sources.filter((path) => isInstalled(top, path));
  const fromProject = (path: string) => posix.relative(`/${prefix}`, `/${path}`);

  const copies: ProjectCopies = {
    changed: sources.map(fromProject),
    installed: installed.map(fromProject),
    isIgnored(file) {
      const path = posix.join(prefix, file);
      return (
        !findInstalledFolder(path) &&
        ignored.some((entry) => (entry.endsWith('/') ? path.startsWith(entry) : path === entry))
      );
    },
    async open(kept) {
      const folder = await createTemporaryFolder();
      try {
        const copy = join(folder.path, 'repository');
        await checkOut(top, copy, ['read-tree', commit]);
        for (const path of submodules) await remove(join(copy, path));
        await overlay(
          top,
          copy,
          kept.map((path) => posix.join(prefix, path)),
        );
        // A command that installs or builds would write through links, into the user's checkout.
        const lent = installsItself ? submodules : [...borrowed];
        if (installsItself) await lendToSetup(top, copy, { ignored, prefix, packages: installed.length === 0 });
        await exclude(copy, [...(await linkUntracked(top, copy, lent)), ...(installsItself ? ignored : [])]);
        return { root: join(copy, prefix, '.'), remove: folder.remove };
      } catch (error) {
        await folder.remove();
        throw error;
      }
    },
    async withCopy(kept, use) {
      const copy = await copies.open(kept);
      return use(copy.root).finally(copy.remove);
    },
  };
  return copies;
}

/** A folder that is ignored as a whole is listed once, with a slash at its end. */
export const listIgnored = (top: string): Promise<string[]> =>
  gitPaths(top, ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory']);

/** Copies only these files of a project, as they are at a commit. Those that the commit does not have are left out. */
export async function copyFilesAt(root: string, commit: string, files: string[]): Promise<ProjectCopy> {
  const [prefix, top, entries] = await Promise.all([
    readProjectPrefix(root),
    findRepositoryRoot(root),
    gitPaths(root, ['ls-tree', '-z', '-r', '--full-name', commit]),
  ]);
  const wanted = new Set(files.map((file) => prefix + file));
  const kept = entries.filter((entry) => wanted.has(entry.slice(entry.indexOf('\t') + 1)));
  const folder = await createTemporaryFolder();
  const copy = join(folder.path, 'repository');
  await checkOut(top, copy, ['update-index', '-z', '--index-info'], kept.map((entry) => `${entry}\0`).join('')).catch(
    async (error) => {
      await folder.remove();
      throw error;
    },
  );
  return { root: join(copy, prefix, '.'), remove: folder.remove };
}

/**
 * Checks out the files that the git command `fillIndex` puts in a new index. Unlike `git worktree`, this writes nothing
 * in the user's repository and runs none of its hooks.
 */
async function checkOut(top: string, copy: string, fillIndex: string[], input?: string): Promise<void> {
  const gitDir = join(copy, '.git');
  await mkdir(copy);
  // A repository of its own, so that git tells the copy's files from borrowed ones as it does in the checkout.
  await git(copy, ['init', '--quiet', '--template='], { env: { GIT_DIR: gitDir, GIT_WORK_TREE: copy } });
  const env = { GIT_INDEX_FILE: join(gitDir, 'index') };
  await git(top, ['-c', 'core.splitIndex=false', '-c', 'index.sparse=false', ...fillIndex], { env, input });
  await git(top, ['checkout-index', '--all', `--prefix=${copy}/`], { env });
}

/** Brings these paths into line with the checkout. Sorted, a file that became a folder comes before what it holds. */
export async function overlay(top: string, copy: string, paths: string[]): Promise<void> {
  for (const path of paths.toSorted()) {
    const blocked = await findObstacle(copy, path);
    const stats = (await findObstacle(top, path)) ? undefined : await lstatIfPresent(join(top, path));
    if (!stats || stats.isDirectory()) {
      if (!blocked) await remove(join(copy, path));
      continue;
    }
    await remove(blocked ?? join(copy, path));
    await mkdir(dirname(join(copy, path)), { recursive: true });
    await cp(join(top, path), join(copy, path), { verbatimSymlinks: true });
  }
}

const remove = (path: string) => rm(path, { recursive: true, force: true });

async function exclude(copy: string, paths: string[]): Promise<void> {
  await mkdir(join(copy, '.git/info'));
  await writeFile(
    join(copy, '.git/info/exclude'),
    paths.map((path) => `/${path.replace(/[*?[\\]/g, '\\$&')}\n`).join(''),
  );
}
