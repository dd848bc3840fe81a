// Calls that wait for the disk cost half the processor time. A new copy has no link yet that a write could follow.

import {
  chmodSync,
  constants,
  copyFileSync,
  linkSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  type Stats,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { memoize } from '../core/memoize.ts';
import { tryReading } from '../system/imports/file-tree.ts';
import { createTemporaryFolder } from '../system/reaper/reaper.ts';
import { removeLargeFolder } from '../system/workspace/copy.ts';
import { overlay } from './checkout.ts';

/** Below this size, reading and writing a file takes fewer system calls than copying it. */
const smallFileBytes = 2 ** 16;

/** Copies each file, or links it if it is shared. Returns the paths that are not regular files. */
async function copyRegularFiles(top: string, copy: string, files: string[], shared?: SharedFiles): Promise<string[]> {
  const makeFolder = memoize((folder: string) => mkdirSync(folder, { recursive: true }));
  const others: string[] = [];
  for (const [index, file] of files.entries()) {
    // Attempts that are under way must not wait for the whole copy.
    if (index % 200 === 199) await setImmediate();
    const [from, to] = [`${top}/${file}`, `${copy}/${file}`];
    if (shared?.files.has(file)) {
      makeFolder(dirname(to));
      linkSync(`${shared.folder}/${file}`, to);
      continue;
    }
    const stats = tryReading(() => lstatSync(from));
    if (stats?.isFile()) {
      makeFolder(dirname(to));
      copyAsWritable(from, to, stats);
    } else others.push(file);
  }
  return others;
}

function copyAsWritable(from: string, to: string, stats: Stats): void {
  const mode = stats.mode | 0o200;
  if (stats.size < smallFileBytes) writeFileSync(to, readFileSync(from), { mode });
  else {
    copyFileSync(from, to, constants.COPYFILE_FICLONE);
    chmodSync(to, mode);
  }
}

/** Files that several copies have as hard links. They lie in a folder of their own, so no write reaches the user's. */
export interface SharedFiles {
  folder: string;
  files: ReadonlySet<string>;
  remove(): Promise<void>;
}

export async function shareFiles(top: string, wanted: string[]): Promise<SharedFiles> {
  const folder = createTemporaryFolder();
  const files = new Set(wanted);
  for (const other of await copyRegularFiles(top, folder.path, wanted)) files.delete(other);
  return { folder: folder.path, files, remove: () => removeLargeFolder(folder) };
}

export async function copyFiles(top: string, copy: string, files: string[], shared?: SharedFiles): Promise<void> {
  await overlay(top, copy, await copyRegularFiles(top, copy, files, shared));
}
