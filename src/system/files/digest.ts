import { createHash } from 'node:crypto';
import { lstatSync, readFileSync, readlinkSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { isMapping } from '../../text/values.ts';
import { isFile } from './read.ts';

const hash = (data: string | Buffer) => createHash('sha256').update(data).digest('hex').slice(0, 24);

function sortKeys(_key: string, value: unknown): unknown {
  if (!isMapping(value)) return value;
  const keys = Object.keys(value);
  return keys.length < 2 ? value : Object.fromEntries(keys.sort().map((key) => [key, value[key]]));
}

/** Hashes a JSON value. The order of its keys does not count. */
export const digest = (value: unknown): string => hash(JSON.stringify(value ?? null, sortKeys));

/** Hashes a file's content. As in git, a file with no NUL is text; its line ends and byte-order mark do not count. */
export const fileDigest = (absolutePath: string): string => hashContent(readFileSync(absolutePath));

function hashContent(bytes: Buffer): string {
  if (bytes.includes(0)) return hash(bytes);
  const text = bytes.toString('latin1').replace(/^\xEF\xBB\xBF/, '');
  return hash(text.replaceAll('\r\n', '\n'));
}

/** Hashes the names and contents of the files that exist. */
export function filesDigest(root: string, files: string[]): string {
  const present = files.filter((file) => isFile(join(root, file)));
  return digest(present.sort().map((file) => [file, fileDigest(join(root, file))]));
}

/**
 * Says all that a program can tell of a file: a script does not run with other line ends, or without its mode.
 * Journals and histories store this, so for an ordinary file it is its `fileDigest`.
 */
export function describeFile(path: string): string | undefined {
  let link: string | undefined;
  try {
    const own = lstatSync(path);
    link = own.isSymbolicLink() ? readlinkSync(path) : undefined;
    const stats = link ? statSync(path) : own;
    if (!stats.isFile()) return link;
    const bytes = readFileSync(path);
    const isPlain = bytes[0] !== 0xef && !bytes.includes('\r\n');
    return [isPlain ? hashContent(bytes) : hash(bytes), stats.mode & 0o100 && 'executable', link]
      .filter(Boolean)
      .join(' ');
  } catch (error) {
    if (!['ENOENT', 'ENOTDIR', 'ELOOP'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
    return link;
  }
}
