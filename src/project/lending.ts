import type { Stats } from 'node:fs';
import { existsSync } from 'node:fs';
import { copyFile, lstat, mkdir, readdir, readlink, symlink } from 'node:fs/promises';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { gitPaths } from '../system/git/git.ts';
import { findInstalledFolder } from './dependencies.ts';

/** Made from the checkout's own code. Lent to a copy, it would bring the change under test along. */
const derived = /(^|\/)(dist|build|out|target|__pycache__|\.next|\.passbar)(\/|$)|\.pyc$/;

export const lstatIfPresent = (path: string): Promise<Stats | undefined> => lstat(path).catch(() => undefined);

/** The file or link that stands where a path needs a folder. Writing through a link could reach outside the copy. */
export async function findObstacle(root: string, path: string): Promise<string | undefined> {
  let folder = root;
  for (const name of path.split('/').slice(0, -1)) {
    folder = join(folder, name);
    const stats = await lstatIfPresent(folder);
    if (stats && !stats.isDirectory()) return folder;
  }
  return undefined;
}

/** Lends a copy of the repository what no commit holds, such as node_modules, .venv and .env. Returns the links. */
export async function linkUntracked(top: string, copy: string, paths: string[]): Promise<string[]> {
  const linked: string[] = [];
  for (const path of paths.map((each) => each.replace(/\/$/, '')).sort()) {
    const [from, to] = [join(top, path), join(copy, path)];
    const stats = derived.test(path) && !findInstalledFolder(path) ? undefined : await lstatIfPresent(from);
    if (!stats || (await findObstacle(copy, path)) || (await lstatIfPresent(to))) continue;
    await mkdir(dirname(to), { recursive: true });
    if (stats.isDirectory() && basename(path) === 'node_modules') await linkPackages(top, copy, from, to);
    else await symlink(from, to);
    linked.push(path);
  }
  await linkOuterPackages(top, dirname(copy));
  return linked;
}

/**
 * Gives a copy that sets itself up the checkout's `.env` and `.npmrc` files. If the lockfile is unchanged, it also gets
 * the checkout's packages, in the folder above it: Node finds them there, and an install does not touch them.
 */
export async function lendToSetup(
  top: string,
  copy: string,
  what: { ignored: string[]; prefix: string; packages: boolean },
) {
  for (const path of what.ignored.filter((file) => /(^|\/)\.(env(\.[\w.]+)?|npmrc)$/.test(file))) {
    if (!(await findObstacle(copy, path)) && existsSync(dirname(join(copy, path))))
      await copyFile(join(top, path), join(copy, path));
  }
  const packages = [join(top, what.prefix, 'node_modules'), join(top, 'node_modules')].find(existsSync);
  if (packages && what.packages) await linkPackages(top, copy, packages, join(dirname(copy), 'node_modules'));
}

/** A workspace package is a link back into the repository, and must lead to the copy's code. */
async function linkPackages(top: string, copy: string, from: string, to: string): Promise<void> {
  await mkdir(to);
  for (const entry of await readdir(from, { withFileTypes: true })) {
    const [source, link] = [join(from, entry.name), join(to, entry.name)];
    if (entry.isDirectory() && /^(@|\.bin$)/.test(entry.name)) await linkPackages(top, copy, source, link);
    else if (!entry.isSymbolicLink()) await symlink(source, link);
    // A command leads to its package by a relative path, and so to the copy's link.
    else if (basename(from) === '.bin') await symlink(await readlink(source), link);
    else {
      const target = resolve(from, await readlink(source));
      const isSource = target.startsWith(top + sep) && !target.includes(`${sep}node_modules${sep}`);
      await symlink(isSource ? copy + target.slice(top.length) : target, link);
    }
  }
}

/** Node also looks for packages above the repository. */
async function linkOuterPackages(folder: string, beside: string): Promise<void> {
  const parent = dirname(folder);
  if (parent === folder || existsSync(join(beside, 'node_modules'))) return;
  const packages = join(parent, 'node_modules');
  if (await lstatIfPresent(packages)) await symlink(packages, join(beside, 'node_modules'));
  else await linkOuterPackages(parent, beside);
}

/** A folder that is ignored as a whole is listed once, with a slash at its end. */
export const listIgnored = (top: string): Promise<string[]> =>
  gitPaths(top, ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory']);
