import { cp, mkdir, rm, writeFile } from 'node:fs/promises';
import { dirname, join, posix } from 'node:path';
import { createTemporaryFolder } from '../reaper/reaper.ts';
import { openBase } from './base.ts';
import { git, gitPaths, readProjectPrefix } from './git.ts';
import { findInstalledFolder, findObstacle, isInstalled, linkUntracked, lstatIfPresent } from './untracked.ts';

/** Makes copies of a project, outside its checkout. Paths are relative to the project, so some may start with `../`. */
export interface ProjectCopies {
  /** What differs from the commit anywhere in the repository, installed dependencies aside. */
  changed: string[];
  /** A changed file that may reach every copy even so, since copies borrow what is installed. */
  installed: string | undefined;
  /** Calls `use` with the root of a copy that is the commit but for the `kept` changes, then removes the copy. */
  withCopy<T>(kept: string[], use: (root: string) => Promise<T>): Promise<T>;
}

/** The whole repository is copied, since a project below its root may import from beside itself. */
export async function prepareCopies(root: string, commit: string): Promise<ProjectCopies> {
  const prefix = await readProjectPrefix(root);
  const top = (await git(root, ['rev-parse', '--show-toplevel'])).replace(/\n$/, '');
  const [{ changed }, ignored, entries] = await Promise.all([
    openBase(top, commit),
    gitPaths(top, ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory']),
    gitPaths(top, ['ls-tree', '-z', '-r', commit]),
  ]);
  const submodules = entries.flatMap((entry) => /^160000 .*?\t(.*)/s.exec(entry)?.[1] ?? []);
  const moved = submodules.find((path) => changed.includes(path));
  if (moved) throw new Error(`the submodule ${moved} changed`);
  const borrowed = new Set([...ignored, ...submodules, ...changed.flatMap((path) => findInstalledFolder(path) ?? [])]);
  const sources = changed.filter((path) => !findInstalledFolder(path));

  return {
    changed: sources.map((path) => posix.relative(`/${prefix}`, `/${path}`)),
    installed: sources.find((path) => isInstalled(top, path)),
    async withCopy(kept, use) {
      const folder = await createTemporaryFolder();
      try {
        const copy = join(folder.path, 'repository');
        await checkOut(top, commit, copy);
        for (const path of submodules) await remove(join(copy, path));
        await overlay(
          top,
          copy,
          kept.map((path) => posix.join(prefix, path)),
        );
        await exclude(copy, await linkUntracked(top, copy, [...borrowed]));
        return await use(join(copy, prefix, '.'));
      } finally {
        await folder.remove();
      }
    },
  };
}

/** Unlike `git worktree`, this writes nothing in the user's repository and runs none of its hooks. */
async function checkOut(top: string, commit: string, copy: string): Promise<void> {
  const gitDir = join(copy, '.git');
  await mkdir(copy);
  // A repository of its own, so that git tells the copy's files from borrowed ones as it does in the checkout.
  await git(copy, ['init', '--quiet', '--template='], { env: { GIT_DIR: gitDir, GIT_WORK_TREE: copy } });
  const env = { GIT_INDEX_FILE: join(gitDir, 'index') };
  await git(top, ['-c', 'core.splitIndex=false', '-c', 'index.sparse=false', 'read-tree', commit], { env });
  await git(top, ['checkout-index', '--all', `--prefix=${copy}/`], { env });
}

/** Brings these paths into line with the checkout. Sorted, a file that became a folder comes before what it holds. */
async function overlay(top: string, copy: string, paths: string[]): Promise<void> {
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
