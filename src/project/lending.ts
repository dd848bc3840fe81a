import type { Stats } from 'node:fs';
import { existsSync } from 'node:fs';
import {
  chmod,
  constants,
  copyFile,
  link,
  lstat,
  mkdir,
  readdir,
  readFile,
  readlink,
  realpath,
  stat,
  symlink,
  utimes,
  writeFile,
} from 'node:fs/promises';
import { dirname, join, relative, resolve } from 'node:path';
import pLimit from 'p-limit';
import { isWithin, listAncestors } from '../system/files/paths.ts';
import { gitPaths } from '../system/git/git.ts';
import { temporaryName } from '../system/reaper/reaper.ts';
import { findInstalledFolder } from './dependencies.ts';

/** These are known to be built from the checkout's own code, and are often large. A copy must build its own. */
const buildOutput = /(^|\/)(dist|build|out|target|__pycache__|\.next|\.passbar)(\/|$)|\.pyc$/;

/** A copy of these would lead back to the checkout, or would contain itself. */
const neverCopied = new RegExp(`(^|/)(\\.git|${temporaryName}|site-packages/__pycache__)$`);

/** A file of a package, as opposed to the caches, commands and records around the packages. */
const packageFile = /(^|\/)(node_modules\/(?!\.)|site-packages\/(?![^/]+-info\/)[^/]+\/)(?!.*node_modules\/\.)/;

/** What package managers write at the end of an install. */
const installRecords = [
  '.{package-lock.json,modules.yaml,yarn-state.yml,yarn-integrity}',
  'lib/*/site-packages/*.dist-info/RECORD',
];

export const envFile = /(^|\/)(\.env(\.[\w.]+)?|[\w-]+\.env|\.npmrc)$/;

const largestTextBytes = 2 ** 20;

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

export const isVirtualEnvironment = (folder: string): boolean => existsSync(join(folder, 'pyvenv.cfg'));

/** Returns when the packages in a folder were installed, or 0 if it does not say. */
async function findInstallTime(folder: string): Promise<number> {
  const { glob } = await import('tinyglobby');
  const records = await glob(installRecords, { cwd: folder, absolute: true, dot: true });
  const times = await Promise.all(records.map(async (file) => (await stat(file)).mtimeMs));
  // An agent may have written into its packages, and then installed again.
  return Math.min(Math.max(0, ...times), performance.timeOrigin);
}

/** Leaves out build output, and what lies in another of the paths. */
export function selectLent(paths: string[]): string[] {
  const wanted = new Set(
    paths.map((path) => path.replace(/\/$/, '')).filter((path) => findInstalledFolder(path) || !buildOutput.test(path)),
  );
  // Git lists this for a project that it ignores as a whole.
  wanted.delete('.');
  return [...wanted].filter((path) => !listAncestors(dirname(path)).some((folder) => wanted.has(folder)));
}

/** Makes the folder for a path that the copy is to get. Returns false if a file or a link is in the way. */
async function makeRoom(copy: string, path: string): Promise<boolean> {
  if (await findObstacle(copy, path)) return false;
  await mkdir(dirname(join(copy, path)), { recursive: true });
  return true;
}

/** Lends these paths to a copy in which nothing will run. */
export async function linkUntracked(top: string, copy: string, paths: string[]): Promise<void> {
  for (const path of paths) {
    if ((await makeRoom(copy, path)) && !(await lstatIfPresent(join(copy, path))))
      await symlink(join(top, path), join(copy, path));
  }
}

/**
 * Gives a copy its own version of what no commit holds, such as node_modules, .venv and .env. Links and text that name
 * the checkout name the copy, so workspace packages and editable installs lead to the copy's code.
 *
 * Package files that nothing has written since their install are hard links, since there are so many. That is safe with
 * package managers, which replace a file and never write into it. Any other command may, so it needs `isPrivate`.
 *
 * Returns the files that are not packages, each with the time that it has in the copy.
 */
export async function copyUntracked(
  checkout: string,
  copy: string,
  paths: string[],
  { isPrivate = false } = {},
): Promise<Map<string, number>> {
  const top = await realpath(checkout);
  const mentions = new RegExp(
    `${Buffer.from(top)
      .toString('latin1')
      .replace(/[^\w/]/g, '\\$&')}(?![\\w.-])`,
    'g',
  );
  // The copy's sources must be newer than whatever was built, also for a `make` that counts whole seconds.
  const latest = Date.now() - 2000;
  const copied = new Map<string, number>();
  const limit = pLimit(16);

  async function copyLink(from: string, to: string): Promise<void> {
    const target = resolve(await realpath(dirname(from)), await readlink(from));
    const inCopy = isWithin(top, target) && (relative(dirname(to), join(copy, relative(top, target))) || '.');
    await symlink(inCopy || target, to);
  }

  async function copyContent(from: string, to: string, { size, mode, mtimeMs }: Stats): Promise<number> {
    const text = size <= largestTextBytes ? await readFile(from, 'latin1') : '';
    const moved = text.includes('\0') ? text : text.replace(mentions, () => Buffer.from(copy).toString('latin1'));
    if (moved === text) await copyFile(from, to, constants.COPYFILE_FICLONE | constants.COPYFILE_EXCL);
    else await writeFile(to, moved, { encoding: 'latin1', flag: 'wx' });
    await chmod(to, mode | 0o200);
    const time = Math.min(mtimeMs, latest);
    await utimes(to, 0, time / 1000);
    return time;
  }

  /** `installedAt` is set within a folder of packages. */
  async function copyPath(path: string, installedAt?: number): Promise<void> {
    if (neverCopied.test(path) || (installedAt === undefined && path.endsWith('/__pycache__'))) return;
    const [from, to] = [join(top, path), join(copy, path)];
    let stats = await lstat(from);
    const holdsPackages =
      installedAt === undefined &&
      !stats.isFile() &&
      (findInstalledFolder(path) === path || isVirtualEnvironment(from));
    // Such a folder is often a link to a cache, and an install would follow the link.
    if (holdsPackages) stats = await stat(from);
    if (stats.isSymbolicLink()) return copyLink(from, to);
    if (stats.isDirectory()) {
      if (!(await lstatIfPresent(to))?.isDirectory()) await mkdir(to);
      const since = holdsPackages ? await findInstallTime(from) : installedAt;
      await Promise.all((await readdir(from)).map((name) => copyPath(`${path}/${name}`, since).catch(skipFile)));
    } else if (stats.isFile()) {
      const isShared = !isPrivate && !!installedAt && stats.mtimeMs <= installedAt && packageFile.test(path);
      const write = () => limit(copyContent, from, to, stats);
      // A hard link cannot cross file systems.
      const time = await (isShared ? link(from, to).catch(write) : write());
      if (time !== undefined && installedAt === undefined) copied.set(path, time);
    }
  }

  await pLimit(16).map(paths, async (path) => {
    if (await makeRoom(copy, path)) await copyPath(path).catch(skipFile);
  });
  return copied;
}

/** The file is gone, or the user cannot read it either, or the copy has its own. */
function skipFile(error: NodeJS.ErrnoException): void {
  if (!['ENOENT', 'EACCES', 'EEXIST'].includes(error.code ?? '')) throw error;
}

/** Node also looks for packages above the repository. */
export async function linkOuterPackages(top: string, copy: string): Promise<void> {
  const packages = listAncestors(dirname(top))
    .map((folder) => join(folder, 'node_modules'))
    .find(existsSync);
  if (packages) await symlink(packages, join(copy, '../node_modules'));
}

/** A folder that is ignored as a whole is listed once, with a slash at its end. */
export const listIgnored = (top: string): Promise<string[]> =>
  gitPaths(top, ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory']);
