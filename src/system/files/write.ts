import { randomUUID } from 'node:crypto';
import { mkdir, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';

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
