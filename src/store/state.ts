import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

type Shelf = 'journal' | 'reports' | 'views';

const stateDir = '.passbar';

/** A name for a run's files that sorts by time. */
export const newRunId = (): string =>
  `${new Date().toISOString().replace(/[-:.]/g, '')}-${randomBytes(2).toString('hex')}`;

/** Relative to the root. */
export const statePath = (shelf: Shelf, name: string): string => `${stateDir}/${shelf}/${name}`;

/** Makes room for a new file, and returns its `statePath`. The folder ignores itself in git. */
export function stateFile(root: string, shelf: Shelf, name: string): string {
  mkdirSync(join(root, stateDir, shelf), { recursive: true });
  writeFileSync(join(root, stateDir, '.gitignore'), '*\n');
  return statePath(shelf, name);
}

/** Newest first, relative to the root. */
export function stateFiles(root: string, shelf: Shelf, extension: string): string[] {
  const folder = join(root, stateDir, shelf);
  return (existsSync(folder) ? readdirSync(folder) : [])
    .filter((name) => name.endsWith(extension))
    .sort()
    .reverse()
    .map((name) => statePath(shelf, name));
}
