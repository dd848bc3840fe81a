import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { ProjectFiles } from '../../core/harness.ts';
import { cacheResults } from '../../system/imports/file-tree.ts';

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
export function indexAliases(root: string, files: string[], targets: Map<string, string>): ProjectFiles['aliases'] {
  const listed = new Set(files);
  const linksTo = new Map<string, string[]>();
  const linksInto = new Map<string, string[]>();
  const add = (map: typeof linksTo, path: string, link: string) => map.get(path)?.push(link) ?? map.set(path, [link]);
  for (const [link, target] of targets) {
    add(linksTo, target, link);
    for (const folder of listParents(target)) add(linksInto, folder, link);
  }
  const listLinkedFolders = cacheResults((folder) =>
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
