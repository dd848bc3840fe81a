import { randomUUID } from 'node:crypto';
import { mkdir, readFile, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { messageOf, UsageError } from './problems.ts';

const newestFormat = 1;

/** A file's text, or undefined when there is no such file. */
export async function readText(path: string): Promise<string | undefined> {
  try {
    return new TextDecoder().decode(await readFile(path));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw new UsageError({ file: path, message: messageOf(error), fix: 'Name a file that can be read.' });
  }
}

/**
 * Writes all of the text or none of it, making folders as needed. Not with `atomically`, which takes a short write on
 * a full disk for a whole one, and kills the process on the signals that must leave a partial report.
 */
export async function writeWhole(path: string, text: string): Promise<void> {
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

function parseJson(text: string, file: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const position = /position (\d+)/.exec(messageOf(error))?.[1];
    const line = text.slice(0, position ? Number(position) : undefined).split('\n').length;
    throw new UsageError({
      file,
      line,
      message: `This is not valid JSON: ${messageOf(error)}`,
      fix: 'Restore the file.',
    });
  }
}

export function refuseNewerFormat(format: unknown, file: string): void {
  if (typeof format !== 'number' || format <= newestFormat) return;
  const message = `This file has format ${format}, and this passbar reads up to format ${newestFormat}.`;
  throw new UsageError({ file, message, fix: 'Please upgrade passbar.' });
}

/** Reads a file that passbar wrote. */
export function parseStored<T>(text: string, file: string): T {
  const value = parseJson(text, file) as { format?: unknown } | null;
  refuseNewerFormat(value?.format, file);
  if (value?.format !== newestFormat) {
    throw new UsageError({ file, message: 'There is no `format` number.', fix: 'Name a file that passbar wrote.' });
  }
  return value as T;
}
