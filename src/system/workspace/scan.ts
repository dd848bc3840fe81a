import { lstatSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { listAncestors } from '../files/paths.ts';
import { tryReading } from '../imports/file-tree.ts';

/** Unlike `git add`, this includes ignored files and the files of a nested repository. */
export function listFiles(root: string, folder = ''): string[] {
  return readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) => {
    if (entry.name === '.git') return [];
    if (entry.isDirectory()) return listFiles(root, `${folder}${entry.name}/`);
    return entry.isFile() || entry.isSymbolicLink() ? [folder + entry.name] : [];
  });
}

/**
 * Returns a test of whether a file is surely as it is now, which spares reading it. Every write sets a file's change
 * time, and no program can set that back.
 */
export function watchFiles(root: string): (file: string) => boolean {
  const look = (file: string) => lstatSync(`${root}/${file}`, { throwIfNoEntry: false });
  const before = new Map(listFiles(root).map((file) => [file, look(file)]));
  // The clock moves in steps, so the newest files could be written again and keep their time.
  const newest = [...before.values()].reduce((time, stats) => Math.max(time, stats?.ctimeMs ?? 0), 0);
  return (file) => {
    const [was, now] = [before.get(file), look(file)];
    return !!was && was.ctimeMs < newest && was.ctimeMs === now?.ctimeMs && was.ino === now.ino;
  };
}

interface FolderMark {
  /** Removes whatever was added to the folder. Returns false if anything else changed. */
  reset(): boolean;
  /** Takes these paths, and their folders, as they are now. */
  accept(paths: string[]): void;
}

export function markFolder(root: string): FolderMark {
  function describe(folder: string, found = new Map<string, number>()): Map<string, number> {
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      const path = `${folder}/${entry.name}`;
      found.set(path, entry.isDirectory() ? 0 : lstatSync(path).ctimeMs);
      if (entry.isDirectory()) describe(path, found);
    }
    return found;
  }
  const before = describe(root);
  return {
    reset() {
      try {
        const now = describe(root);
        for (const path of now.keys()) if (!before.has(path)) rmSync(path, { recursive: true, force: true });
        return [...before].every(([path, time]) => now.get(path) === time);
      } catch {
        return false;
      }
    },
    accept(paths) {
      for (const path of paths.flatMap((each) => listAncestors(each).slice(0, -1))) {
        const file = `${root}/${path}`;
        const stats = tryReading(() => lstatSync(file));
        if (stats) before.set(file, stats.isDirectory() ? 0 : stats.ctimeMs);
        else before.delete(file);
      }
    },
  };
}
