import { lstatSync } from 'node:fs';
import { join, posix } from 'node:path';
import { gitPaths } from '../git/git.ts';
import { filesUnder, isFolder } from './read.ts';

/** What git tracks or would track. Outside git, every file but those in node_modules, .git and .passbar. */
export async function projectFiles(root: string): Promise<string[]> {
  const listed = await gitPaths(root, ['ls-files', '-z', '--cached', '--others', '--exclude-standard']).catch(() => []);
  if (listed.length === 0) return filesUnder(root, '.');
  return [...new Set(listed)]
    .flatMap((path) => {
      // git also lists files deleted since the last commit, and a submodule as one entry.
      if (!isFolder(join(root, posix.dirname(path)))) return [];
      const stats = lstatSync(join(root, path), { throwIfNoEntry: false });
      return stats?.isDirectory() ? filesUnder(root, path) : stats ? [path] : [];
    })
    .sort();
}
