// Calls that wait for the disk cost half the processor time. A new copy has no link yet that a write could follow.

import {
  chmodSync,
  constants,
  copyFileSync,
  linkSync,
  lstatSync,
  mkdirSync,
  readFileSync,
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

/** Calls `place` for each file, and lists those that it did not take. It gets a function that makes the file's folder. */
async function placeFiles(copy: string, files: string[], place: (file: string, makeRoom: () => string) => boolean) {
  const makeFolder = memoize((folder: string) => mkdirSync(folder, { recursive: true }));
  const others: string[] = [];
  for (const [index, file] of files.entries()) {
    // Attempts that are under way must not wait for the whole copy.
    if (index % 200 === 199) await setImmediate();
    const makeRoom = () => {
      makeFolder(dirname(`${copy}/${file}`));
      return `${copy}/${file}`;
    };
    if (!place(file, makeRoom)) others.push(file);
  }
  return others;
}

/** Returns the paths that are not regular files. */
const copyRegularFiles = (top: string, copy: string, files: string[]) =>
  placeFiles(copy, files, (file, makeRoom) => {
    const from = `${top}/${file}`;
    const stats = tryReading(() => lstatSync(from));
    if (!stats?.isFile()) return false;
    const [to, mode] = [makeRoom(), stats.mode | 0o200];
    if (stats.size < smallFileBytes) writeFileSync(to, readFileSync(from), { mode });
    else {
      copyFileSync(from, to, constants.COPYFILE_FICLONE);
      chmodSync(to, mode);
    }
    return true;
  });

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
  const own = await placeFiles(copy, files, (file, makeRoom) => {
    if (!shared?.files.has(file)) return false;
    linkSync(`${shared.folder}/${file}`, makeRoom());
    return true;
  });
  await overlay(top, copy, await copyRegularFiles(top, copy, own));
}
