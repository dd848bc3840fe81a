import { randomUUID } from 'node:crypto';
import { mkdir, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';

/**
 * Writes all of the text or none of it, and creates the folders. The `atomically` package does not fit: it treats a short
 * write on a full disk as complete, and it kills the process on the signals after which we must write a partial report.
 */
export async function writeFileAtomic(path: string, text: string | Uint8Array | Iterable<string>): Promise<void> {
  const existing = await stat(path).catch(() => undefined);
  // A device or a pipe, such as /dev/stdout, is written to and never replaced.
  if (existing && !existing.isFile()) return writeFile(path, text);
  const target = existing ? await realpath(path) : path;
  const draft = join(dirname(target), `.${randomUUID()}.tmp`);
  await mkdir(dirname(target), { recursive: true });
  try {
    await writeFile(draft, text, { flush: true, mode: existing?.mode });
    await rename(draft, target);
  } finally {
    await rm(draft, { force: true });
  }
}

/** A lock that is older than this was left by a process that was killed. */
const longestLockMs = 30_000;

/** Runs a short read and write of a file while no other process does. */
export async function withFileLock<T>(path: string, work: () => Promise<T>): Promise<T> {
  const lock = `${path}.lock`;
  // A recursive `mkdir` returns nothing if the folder was there already.
  while (!(await mkdir(lock, { recursive: true }))) {
    const made = await stat(lock).catch(() => undefined);
    if (made && Math.abs(Date.now() - made.mtimeMs) > longestLockMs) await rm(lock, { recursive: true, force: true });
    else await setTimeout(20);
  }
  return work().finally(() => rm(lock, { recursive: true, force: true }));
}
