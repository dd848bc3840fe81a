import { lstatSync, readlinkSync, realpathSync } from 'node:fs';
import { isAbsolute, join, posix, relative } from 'node:path';
import type { ProjectFiles } from '../../core/harness.ts';
import { normalizePath } from '../../system/files/paths.ts';
import { listFilesUnder } from '../../system/files/read.ts';
import { gitPaths, readProjectPrefix, toProjectPath } from '../../system/git/git.ts';
import { cacheResults, tryReading } from '../../system/imports/file-tree.ts';
import { isAboveRoot } from '../../text/globs.ts';
import { indexAliases } from './aliases.ts';

const getSuitePrefix = cacheResults((dir) => posix.join(normalizePath(dir), '/').replace(/^\.\//, ''));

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
async function listRepository(root: string): Promise<{ prefix: string; isRegular: Map<string, boolean> }> {
  const args = ['ls-files', '-z', '-t', '--stage', '--modified', '--others', '--exclude-standard', '--', ':/'];
  const [prefix, lines] = await Promise.all([readProjectPrefix(root), gitPaths(root, args)]).catch(
    () => ['', []] as const,
  );
  const isRegular = new Map<string, boolean>();
  for (const line of lines) {
    // A file that was changed or deleted is listed a second time, with the tag `C`.
    const path = line.startsWith('?') ? line.slice(2).replace(/\/$/, '') : line.slice(line.indexOf('\t') + 1);
    isRegular.set(path, line.startsWith('H 100') && !isRegular.has(path));
  }
  if (![...isRegular.keys()].every(isAboveRoot)) return { prefix, isRegular };
  return { prefix: '', isRegular: new Map(listFilesUnder(root, '.').map((path) => [path, false])) };
}

function readLinkTarget(root: string, prefix: string, link: string): string {
  const to = readlinkSync(join(root, link));
  const path = normalizePath(isAbsolute(to) ? relative(realpathSync(root), to) : posix.join(posix.dirname(link), to));
  const fromTop = posix.join(prefix, path);
  return isAboveRoot(`${fromTop}/`) ? path : toProjectPath(prefix, fromTop);
}

/** Lists the whole repository, so call it once for each root. A loaded suite has its own. */
export async function indexProjectFiles(root: string, suiteDir: string): Promise<ProjectFiles> {
  const { prefix, isRegular } = await listRepository(root);
  const files = new Set<string>();
  const targets = new Map<string, string>();
  for (const [path, regular] of isRegular) {
    const stats = regular ? undefined : tryReading(() => lstatSync(join(root, path)));
    // Git lists a submodule as one entry.
    if (stats?.isDirectory()) for (const file of listFilesUnder(root, path)) isRegular.set(file, false);
    else if (regular || stats) files.add(path);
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
    aliases: indexAliases(root, all, targets),
  };
}
