import { existsSync } from 'node:fs';
import { realpath, stat, utimes } from 'node:fs/promises';
import { join, posix } from 'node:path';
import pLimit from 'p-limit';
import { isWithin, listAncestors } from '../system/files/paths.ts';
import type { Checkout } from './checkout.ts';

/** Shows by access times which files the programs in a copy read. Paths start at the project root. */
export interface FileReads {
  /** Call this before passbar itself reads in the copy, and `resume` after it, so that those reads do not count. */
  pause(): Promise<void>;
  resume(): Promise<void>;
  /** Lists those of these changed files whose version in the copy was not read. */
  listUnread(changed: string[]): Promise<string[]>;
  /** Lists the ignored files that were read as they came from the checkout. */
  listBorrowed(): Promise<string[]>;
  /** Whether the copy lacks this changed file. */
  isAdded(path: string): boolean;
  /** Whether a program in the copy has written this ignored file. */
  isBuilt(path: string): Promise<boolean>;
}

export async function watchReads({ top, root, ignored }: Checkout, changed: string[]): Promise<FileReads> {
  const look = (path: string) => stat(join(root, path)).catch(() => undefined);
  const isPresent = (path: string) => existsSync(join(root, path));
  // That a file is missing shows only in a list of its folder.
  const standIns = new Map(changed.map((path) => [path, listAncestors(posix.normalize(path)).find(isPresent) ?? '.']));
  const isAdded = (path: string) => standIns.get(path) !== path;
  const limit = pLimit(16);
  const seen = new Set<string>();
  const watched = [...new Set([...standIns.values(), ...ignored.keys()])];

  async function wasRead(path: string): Promise<boolean> {
    if (!seen.has(path) && (await look(path))?.atimeMs) seen.add(path);
    return seen.has(path);
  }

  /** Most systems record a read only if the last one is older than the file's content. */
  async function forget(path: string): Promise<void> {
    const stats = await look(path);
    // A link may lead out of the copy, where no time may change.
    if (stats?.atimeMs && isWithin(top, await realpath(join(root, path))))
      await utimes(join(root, path), 0, stats.mtimeMs / 1000);
  }

  async function isBuilt(path: string): Promise<boolean> {
    const [stats, time] = [await look(path), ignored.get(path)];
    // Setting a time rounds it.
    return !!stats && (time === undefined || Math.abs(stats.mtimeMs - time) > 1);
  }

  await limit.map(watched, forget);
  return {
    pause: async () => void (await limit.map(watched, wasRead)),
    resume: async () => void (await limit.map(watched, forget)),
    async listUnread(files) {
      const present = files.filter((path) => !isAdded(path));
      // An added file is mostly reached through a changed one.
      const telling = present.length > 0 ? present : files;
      const read = await limit.map(telling, (path) => wasRead(standIns.get(path) ?? path));
      return telling.filter((_, index) => !read[index]);
    },
    async listBorrowed() {
      const borrowed = await limit.map(ignored.keys(), async (path) => (await wasRead(path)) && !(await isBuilt(path)));
      return [...ignored.keys()].filter((_, index) => borrowed[index]);
    },
    isAdded,
    isBuilt,
  };
}
