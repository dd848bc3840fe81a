import { existsSync, lstatSync, readlinkSync, realpathSync } from 'node:fs';
import { dirname, isAbsolute, posix, relative, resolve, sep } from 'node:path';
import { UsageError } from '../../core/errors.ts';

/** One spelling for a path, however it was typed: `.\evals\a.diff` is `evals/a.diff`. */
export const normalizePath = (path: string): string =>
  posix.normalize(path.replaceAll('\\', '/')).replace(/(?<=.)\/$/, '');

/** Where a path leads. For one that is not there yet, where a write to it would land. */
function destination(path: string, hops = 0): string {
  if (existsSync(path)) return realpathSync.native(path);
  const folder = destination(dirname(path), hops);
  const self = resolve(folder, relative(dirname(path), path));
  const dangles = hops < 40 && isLink(self);
  return dangles ? destination(resolve(folder, readlinkSync(self)), hops + 1) : self;
}

function isLink(path: string): boolean {
  try {
    return lstatSync(path).isSymbolicLink();
  } catch {
    return false;
  }
}

/**
 * The absolute form of a project's path, which need not exist. A pull request chooses these paths, and what they
 * hold goes to a model and into comments, so one that leaves the project is refused, also through a symlink.
 */
export function resolveInProject(root: string, path: string): string {
  const absolute = resolve(root, normalizePath(path));
  const way = relative(destination(resolve(root)), destination(absolute));
  if (way.split(sep)[0] !== '..' && !isAbsolute(way)) return absolute;
  throw new UsageError({
    message: `${JSON.stringify(path)} leads outside the project.`,
    fix: 'Copy it into the project, and give its path from the project root, with no symlink that points outside.',
  });
}

export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}
