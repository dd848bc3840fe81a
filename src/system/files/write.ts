import { randomUUID } from 'node:crypto';
import { mkdir, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';

/**
 * Writes all of the text or none of it, making folders as needed. Not with `atomically`, which takes a short write on
 * a full disk for a whole one, and kills the process on the signals that must leave a partial report.
 */
export async function writeFileAtomic(path: string, text: string): Promise<void> {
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
