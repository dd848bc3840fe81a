import { constants, copyFileSync, lstatSync, mkdirSync, realpathSync, symlinkSync } from 'node:fs';
import { copyFile, lstat, mkdir, readdir, realpath, rm, stat, symlink } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { memoize } from '../../core/memoize.ts';
import { isWithin } from '../files/paths.ts';
import { tryReading } from '../imports/file-tree.ts';
import { describeExit, runProcess } from '../process.ts';
import type { TemporaryFolder } from '../reaper/reaper.ts';

interface CopyRules {
  /** Decides by a file's real path whether it is copied, so that a link cannot get around the rules. */
  admits(realPath: string): boolean;
  /** A link to something in this folder stays a link. Any other is replaced by what it points to. */
  linksWithin?: string;
}

/** Copies a file or a folder. The copy contains no `.git`, and no link that leads out of it. */
export async function copyInto(target: string, source: string, rules: CopyRules, above: string[] = []): Promise<void> {
  const real = await realpath(source).catch(ignoreDanglingLink);
  if (!real) return;
  const stats = await stat(real);
  const inner = [source, real].every((path) => rules.linksWithin && isWithin(rules.linksWithin, path));
  if (inner && (await lstat(source)).isSymbolicLink()) {
    await mkdir(dirname(target), { recursive: true });
    await symlink(relative(dirname(source), real) || '.', target);
  } else if (stats.isDirectory() && !above.includes(real)) {
    const names = (await readdir(real)).filter((name) => name !== '.git');
    if (names.length === 0 && rules.admits(real)) await mkdir(target, { recursive: true });
    for (const name of names) await copyInto(join(target, name), join(real, name), rules, [...above, real]);
  } else if (stats.isFile() && rules.admits(real)) {
    await mkdir(dirname(target), { recursive: true });
    await rm(target, { force: true });
    await copyFile(real, target);
  }
}

function ignoreDanglingLink(error: NodeJS.ErrnoException): undefined {
  if (error.code !== 'ENOENT' && error.code !== 'ELOOP') throw error;
}

/** Copies these files of a folder, and no others. A link is kept only if it leads to one of them, or to a folder of some. */
export function copyListed(target: string, root: string, files: string[]): void {
  const makeFolder = memoize((folder: string) => mkdirSync(folder, { recursive: true }));
  const getRealFolder = memoize((folder: string) => realpathSync.native(folder));
  for (const file of files) {
    const [from, to] = [join(root, file), join(target, file)];
    const stats = tryReading(() => lstatSync(from));
    // Git still lists the files of a folder that a link has replaced.
    if (!stats || getRealFolder(dirname(from)) !== dirname(from)) continue;
    const real = stats.isSymbolicLink() && tryReading(() => realpathSync.native(from));
    const linked = real && `${relative(root, real)}/`;
    if (!stats.isFile() && !(linked && files.some((other) => `${other}/`.startsWith(linked)))) continue;
    makeFolder(dirname(to));
    if (real) symlinkSync(relative(dirname(from), real) || '.', to);
    else copyFileSync(from, to, constants.COPYFILE_FICLONE);
  }
}

function runTool(...command: string[]) {
  return runProcess({ command, cwd: '/', env: { PATH: `/usr/bin:/bin:${process.env.PATH}` } });
}

/** `cp` takes half of Node's time. With their times kept, the files still match the index of the folder's repository. */
export async function copyFolder(from: string, to: string): Promise<void> {
  const result = await runTool('cp', '-RPp', `${from}/.`, to);
  if (result.code !== 0) throw new Error(describeExit('cp', result));
}

/** `rm` takes a quarter of Node's time. What it leaves, such as a read-only folder, is removed in the usual way. */
export async function removeLargeFolder({ path, remove }: TemporaryFolder): Promise<void> {
  await runTool('rm', '-rf', path).catch(() => {});
  await remove();
}
