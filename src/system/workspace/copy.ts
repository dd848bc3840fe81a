import { copyFile, lstat, mkdir, readdir, realpath, rm, stat, symlink } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { isWithin } from '../files/paths.ts';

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
