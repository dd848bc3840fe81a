import { existsSync, lstatSync, mkdirSync, readlinkSync, realpathSync } from 'node:fs';
import { dirname, isAbsolute, posix, relative, resolve, sep } from 'node:path';
import { UsageError } from '../../core/errors.ts';
import { findFreeName } from '../../text/names.ts';

/** Gives a path one spelling, however it was typed: `.\evals\a.diff` is `evals/a.diff`. */
export const normalizePath = (path: string): string =>
  posix.normalize(path.replaceAll('\\', '/')).replace(/(?<=.)\/$/, '');

/** Returns the real path. For a path that does not exist yet, this is the file that a write would create. */
function findRealPath(path: string, hops = 0): string {
  if (existsSync(path)) return realpathSync.native(path);
  const folder = findRealPath(dirname(path), hops);
  const self = resolve(folder, relative(dirname(path), path));
  const isBrokenLink = hops < 40 && isLink(self);
  return isBrokenLink ? findRealPath(resolve(folder, readlinkSync(self)), hops + 1) : self;
}

function isLink(path: string): boolean {
  try {
    return lstatSync(path).isSymbolicLink();
  } catch {
    return false;
  }
}

/**
 * Makes a project's path absolute. The path need not exist. A pull request chooses these paths, and their contents go
 * to a model and into comments. So a path that leaves the project is refused, also when it leaves through a symlink.
 */
export function resolveInProject(root: string, path: string): string {
  const absolute = resolve(root, normalizePath(path));
  if (isWithin(findRealPath(resolve(root)), findRealPath(absolute))) return absolute;
  throw new UsageError({
    message: `${JSON.stringify(path)} leads outside the project.`,
    fix: 'Copy it into the project, and give its path from the project root, with no symlink that points outside.',
  });
}

export function isWithin(folder: string, path: string): boolean {
  const fromFolder = relative(folder, path);
  return fromFolder.split(sep)[0] !== '..' && !isAbsolute(fromFolder);
}

/** Lists a folder and the folders above it, nearest first. */
export const listAncestors = (folder: string): string[] =>
  dirname(folder) === folder ? [folder] : [folder, ...listAncestors(dirname(folder))];

/** Spells a path as git does, from the project root. The path is absolute, or relative to that root. */
export const toProjectPath = (root: string, path: string): string =>
  relative(root, resolve(root, path)).replaceAll(sep, '/') || '.';

export const makePrivateFolder = (path: string): void => void mkdirSync(path, { recursive: true, mode: 0o700 });

/** A broken link takes a name too. */
export const isTaken = (root: string, path: string): boolean =>
  lstatSync(resolve(root, path), { throwIfNoEntry: false }) !== undefined;

/** Returns the path, with a number before its ending if a file has it, or if it is one of the `planned` paths. */
export function findFreePath(root: string, path: string, planned: string[] = []): string {
  const ending = posix.extname(path);
  const stem = path.slice(0, path.length - ending.length);
  return findFreeName(stem, (name) => isTaken(root, name + ending) || planned.includes(name + ending)) + ending;
}
