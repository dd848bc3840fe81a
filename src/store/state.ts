import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

type StateFolder = 'journal' | 'reports' | 'views';

const stateDir = '.passbar';

/** A name for a run's files that sorts by time. */
export const createRunId = (): string =>
  `${new Date().toISOString().replace(/[-:.]/g, '')}-${randomBytes(2).toString('hex')}`;

/** Relative to the root. */
export const statePath = (shelf: StateFolder, name: string): string => `${stateDir}/${shelf}/${name}`;

/** Makes room for a new file, and returns its `statePath`. The folder ignores itself in git. */
export function prepareStateFile(root: string, shelf: StateFolder, name: string): string {
  mkdirSync(join(root, stateDir, shelf), { recursive: true });
  writeFileSync(join(root, stateDir, '.gitignore'), '*\n');
  return statePath(shelf, name);
}

/** Newest first, relative to the root. */
export function listStateFiles(root: string, shelf: StateFolder, extension: string): string[] {
  const folder = join(root, stateDir, shelf);
  return (existsSync(folder) ? readdirSync(folder) : [])
    .filter((name) => name.endsWith(extension))
    .sort()
    .reverse()
    .map((name) => statePath(shelf, name));
}
