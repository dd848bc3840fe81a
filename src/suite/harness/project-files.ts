import { existsSync, lstatSync, readlinkSync, realpathSync } from 'node:fs';
import { isAbsolute, join, posix, relative } from 'node:path';
import type { ProjectFiles } from '../../core/harness.ts';
import { normalizePath } from '../../system/files/paths.ts';
import { isFolder, listFilesUnder } from '../../system/files/read.ts';
import { gitPaths } from '../../system/git/git.ts';

/** Links that lead to links are followed this far. */
const mostHops = 4;

/** The rest of a path below a folder, with its slash. Undefined when the path is neither the folder nor in it. */
export const pathBelow = (folder: string, path: string): string | undefined =>
  folder === '.' ? `/${path}` : `${path}/`.startsWith(`${folder}/`) ? path.slice(folder.length) : undefined;

/** The suite's own records: what is asked, what is expected and what was measured. They are never harness. */
export function isSuiteFile(dir: string, path: string): boolean {
  const prefix = posix.join(normalizePath(dir), '/').replace(/^\.\//, '');
  if (/(^|\/)\.passbar\//.test(path)) return true;
  const records =
    /^(passbar\.yaml$|baseline\.json$|cases\/|(holdouts|calibration|labels)(\/|\.(jsonl?|csv|ya?ml|pub)$))/;
  return path.startsWith(prefix) && records.test(path.slice(prefix.length));
}

/** What git tracks or would track. Outside git, every file but those in node_modules, .git and .passbar. */
async function listPaths(root: string): Promise<string[]> {
  const listed = await gitPaths(root, ['ls-files', '-z', '--cached', '--others', '--exclude-standard']).catch(() => []);
  if (listed.length === 0) return listFilesUnder(root, '.');
  return [...new Set(listed)]
    .flatMap((path) => {
      // Git also lists files that were deleted since the last commit, and a submodule as one entry.
      if (!isFolder(join(root, posix.dirname(path)))) return [];
      const stats = lstatSync(join(root, path), { throwIfNoEntry: false });
      return stats?.isDirectory() ? listFilesUnder(root, path) : stats ? [path] : [];
    })
    .sort();
}

function findLinks(root: string, paths: string[]): [link: string, target: string][] {
  return paths.flatMap((link): [string, string][] => {
    if (!lstatSync(join(root, link)).isSymbolicLink()) return [];
    const to = readlinkSync(join(root, link));
    return [
      [link, normalizePath(isAbsolute(to) ? relative(realpathSync(root), to) : posix.join(posix.dirname(link), to))],
    ];
  });
}

/** Reads the whole project's file list, so do it once for each root. A loaded suite has its own. */
export async function indexProjectFiles(root: string, suiteDir: string): Promise<ProjectFiles> {
  const paths = await listPaths(root);
  const links = findLinks(root, paths);
  const listed = new Set(paths);

  function followLinks(path: string, used: string[]): string[] {
    const unused = used.length < mostHops ? links.filter(([link]) => !used.includes(link)) : [];
    const others = unused.flatMap(([link, target]) => {
      const rest = pathBelow(target, path) ?? (pathBelow(path, target) && '');
      return rest === undefined ? [] : followLinks(link + rest, [...used, link]);
    });
    return [path, ...others];
  }

  function aliases(path: string): string[][] {
    const target = links.find(([link]) => link === path)?.[1];
    const folder = target ?? (!listed.has(path) && existsSync(join(root, path)) ? path : undefined);
    const contents = folder === undefined ? [] : paths.flatMap((file) => pathBelow(folder, file) || []);
    return [path, ...contents.map((rest) => path + rest)].map((name) => followLinks(name, []));
  }

  return { root, suiteDir, paths, aliases };
}
