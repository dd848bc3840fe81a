import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

type StateFolder = 'journal' | 'recordings' | 'reports' | 'suspects' | 'views';

const stateDir = '.passbar';

/** Returns a new name for a run's files. These names sort by time. */
export const createRunId = (): string =>
  `${new Date().toISOString().replace(/[-:.]/g, '')}-${randomBytes(2).toString('hex')}`;

/** Returns a path relative to the project root. */
export const statePath = (folder: StateFolder, name: string): string => `${stateDir}/${folder}/${name}`;

/** Creates the folder for a new file and returns its `statePath`. The folder has a `.gitignore` that hides it. */
export function prepareStateFile(root: string, folder: StateFolder, name: string): string {
  mkdirSync(join(root, stateDir, folder), { recursive: true });
  writeFileSync(join(root, stateDir, '.gitignore'), '*\n');
  return statePath(folder, name);
}

/** Lists the files newest first, as paths relative to the project root. */
export function listStateFiles(root: string, folder: StateFolder, extension: string): string[] {
  const path = join(root, stateDir, folder);
  return (existsSync(path) ? readdirSync(path) : [])
    .filter((name) => name.endsWith(extension))
    .sort()
    .reverse()
    .map((name) => statePath(folder, name));
}
