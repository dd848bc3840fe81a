import { lstatSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';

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

/** Returns a function that removes whatever is added to the folder from now on. It gives false if anything else changed. */
export function markFolder(root: string): () => boolean {
  function describe(folder: string, found = new Map<string, number>()): Map<string, number> {
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      const path = `${folder}/${entry.name}`;
      found.set(path, entry.isDirectory() ? 0 : lstatSync(path).ctimeMs);
      if (entry.isDirectory()) describe(path, found);
    }
    return found;
  }
  const before = describe(root);
  return () => {
    try {
      const now = describe(root);
      for (const path of now.keys()) if (!before.has(path)) rmSync(path, { recursive: true, force: true });
      return [...before].every(([path, time]) => now.get(path) === time);
    } catch {
      return false;
    }
  };
}
