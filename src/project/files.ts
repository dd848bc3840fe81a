import { existsSync, lstatSync, readlinkSync, realpathSync } from 'node:fs';
import { isAbsolute, join, posix, relative, resolve } from 'node:path';
import type { ProjectFiles } from '../core/harness.ts';
import { memoize } from '../core/memoize.ts';
import { normalizePath } from '../system/files/paths.ts';
import { listFilesUnder } from '../system/files/read.ts';
import { fromGitPath, gitPaths, readProjectPrefix } from '../system/git/git.ts';
import { tryReading } from '../system/imports/file-tree.ts';
import { isAboveRoot } from '../text/globs.ts';

/** Links that lead to links are followed this far. */
const mostHops = 4;

/** Returns the rest of a path below a folder, with its slash, or undefined if the path is neither the folder nor in it. */
export const pathBelow = (folder: string, path: string): string | undefined =>
  folder === '.' ? `/${path}` : `${path}/`.startsWith(`${folder}/`) ? path.slice(folder.length) : undefined;

function findFirstIndex(sorted: string[], text: string): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((sorted[middle] ?? '') < text) low = middle + 1;
    else high = middle;
  }
  return low;
}

export const containsPath = (sorted: string[], path: string): boolean => sorted[findFirstIndex(sorted, path)] === path;

export const listPathsFrom = (sorted: string[], prefix: string): string[] =>
  sorted.slice(findFirstIndex(sorted, prefix), findFirstIndex(sorted, `${prefix}\uFFFF`));

/** For a path in the project, the last folder is `.`. */
const listParents = (path: string): string[] =>
  /^(\.\.?|\/)$/.test(path) ? [] : [posix.dirname(path), ...listParents(posix.dirname(path))];

/** `files` must be sorted, and `targets` says where each link leads. */
function indexAliases(root: string, files: string[], targets: Map<string, string>): ProjectFiles['aliases'] {
  const listed = new Set(files);
  const linksTo = new Map<string, string[]>();
  const linksInto = new Map<string, string[]>();
  const add = (map: typeof linksTo, path: string, link: string) => map.get(path)?.push(link) ?? map.set(path, [link]);
  for (const [link, target] of targets) {
    add(linksTo, target, link);
    for (const folder of listParents(target)) add(linksInto, folder, link);
  }
  const listLinkedFolders = memoize((folder: string) =>
    [folder, ...listParents(folder)].filter((each) => linksTo.has(each)),
  );

  function followLinks(path: string, used: string[]): string[] {
    const names = [path];
    if (targets.size === 0 || used.length === mostHops) return names;
    const follow = (links: string[] = [], rest = '') => {
      for (const link of links) if (!used.includes(link)) names.push(...followLinks(link + rest, [...used, link]));
    };
    for (const folder of listLinkedFolders(posix.dirname(path))) follow(linksTo.get(folder), pathBelow(folder, path));
    follow(linksTo.get(path));
    follow(linksInto.get(path));
    return names;
  }

  return (path) => {
    const folder = targets.get(path) ?? (!listed.has(path) && existsSync(join(root, path)) ? path : undefined);
    if (folder === undefined) return [followLinks(path, [])];
    const contents = listPathsFrom(files, folder === '.' ? '' : `${folder}/`).map((file) => pathBelow(folder, file));
    return ['', ...contents].map((rest) => followLinks(path + rest, []));
  };
}

const getSuitePrefix = memoize((dir: string) => posix.join(normalizePath(dir), '/').replace(/^\.\//, ''));

/** The suite's own records say what is asked, what is expected and what was measured. No glob makes them harness. */
export function isSuiteFile(dir: string, path: string): boolean {
  const prefix = getSuitePrefix(dir);
  if (/(^|\/)\.passbar\//.test(path)) return true;
  const records =
    /^(passbar\.yaml$|baseline\.json$|cases\/|(holdouts|calibration|labels)(\/|\.(jsonl?|csv|ya?ml|pub)$))/;
  return path.startsWith(prefix) && records.test(path.slice(prefix.length));
}

/**
 * Lists what git tracks or would track, and says which of those are surely regular files. A project that git does not
 * know, or ignores, has every file but those in node_modules, .git and .passbar.
 */
async function listRepository(root: string) {
  const args = ['ls-files', '-z', '-t', '--stage', '--modified', '--others', '--exclude-standard', '--', ':/'];
  const [prefix, lines] = await Promise.all([readProjectPrefix(root), gitPaths(root, args)]).catch(
    () => ['', []] as const,
  );
  const isRegular = new Map<string, boolean>();
  const untracked = new Set<string>();
  for (const line of lines) {
    // A file that was changed or deleted is listed a second time, with the tag `C`.
    const path = line.startsWith('?') ? line.slice(2).replace(/\/$/, '') : line.slice(line.indexOf('\t') + 1);
    isRegular.set(path, line.startsWith('H 100') && !isRegular.has(path));
    if (line.startsWith('?')) untracked.add(path);
  }
  if (![...isRegular.keys()].every(isAboveRoot)) return { prefix, isRegular, untracked };
  return { prefix: '', isRegular: new Map(listFilesUnder(root, '.').map((path) => [path, false])), untracked };
}

function readLinkTarget(root: string, prefix: string, link: string): string {
  const to = readlinkSync(join(root, link));
  const path = normalizePath(isAbsolute(to) ? relative(realpathSync(root), to) : posix.join(posix.dirname(link), to));
  const fromTop = posix.join(prefix, path);
  return isAboveRoot(`${fromTop}/`) ? path : fromGitPath(prefix, fromTop);
}

/** Lists the whole repository, so call it once for each root. A loaded suite has its own. */
export async function indexProjectFiles(root: string, suiteDir: string): Promise<ProjectFiles> {
  const { prefix, isRegular, untracked } = await listRepository(root);
  const files = new Set<string>();
  const targets = new Map<string, string>();
  for (const [path, regular] of isRegular) {
    const stats = regular ? undefined : tryReading(() => lstatSync(join(root, path)));
    // Git lists a submodule as one entry.
    for (const file of stats?.isDirectory() ? listFilesUnder(root, path) : []) {
      isRegular.set(file, false);
      if (untracked.has(path)) untracked.add(file);
    }
    if (regular || (stats && !stats.isDirectory())) files.add(path);
    if (stats?.isSymbolicLink()) targets.set(path, readLinkTarget(root, prefix, path));
  }
  const all = [...files].sort();
  const paths = all.filter((path) => !isAboveRoot(path));
  return {
    root,
    suiteDir,
    prefix,
    paths,
    outside: all.filter(isAboveRoot),
    untracked,
    aliases: indexAliases(root, all, targets),
  };
}

/** Returns the top folder of the project's repository. */
export const findTop = ({ root, prefix }: Pick<ProjectFiles, 'root' | 'prefix'>): string =>
  resolve(root, posix.relative(`/${prefix}`, '/'));
