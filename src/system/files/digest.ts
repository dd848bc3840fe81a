import { createHash } from 'node:crypto';
import { lstatSync, readFileSync, readlinkSync, type Stats, statSync } from 'node:fs';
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
export function fileDigest(absolutePath: string): string {
  const bytes = readFileSync(absolutePath);
  if (bytes.includes(0)) return hash(bytes);
  const text = bytes.toString('latin1').replace(/^\xEF\xBB\xBF/, '');
  return hash(text.replaceAll('\r\n', '\n'));
}

/** Hashes the names and contents of the files that exist. */
export function filesDigest(root: string, files: string[]): string {
  const present = files.filter((file) => isFile(join(root, file)));
  return digest(present.sort().map((file) => [file, fileDigest(join(root, file))]));
}

/** By absolute path. The versions that one copy holds in turn differ in few files. */
const known = new Map<string, { ctimeMs: number; ino: number; hash: string }>();

/** A file that is newer than this could be written again and keep its change time. */
const settledMs = 50;

function hashContent(path: string, stats: Stats): string {
  const earlier = known.get(path);
  if (earlier?.ctimeMs === stats.ctimeMs && earlier.ino === stats.ino) return earlier.hash;
  const isSettled = Date.now() - stats.ctimeMs > (stats.ctimeMs % 1000 === 0 ? 2000 : settledMs);
  const content = hash(readFileSync(path));
  if (isSettled) known.set(path, { ctimeMs: stats.ctimeMs, ino: stats.ino, hash: content });
  return content;
}

/** Hashes all that a program can tell of the files: a script does not run with other line ends, or without its mode. */
export function exactDigest(root: string, files: string[]): string {
  const lines: string[] = [];
  for (const file of files) {
    const path = `${root}/${file}`;
    try {
      const own = lstatSync(path);
      if (own.isSymbolicLink()) lines.push(`${file}\0link ${readlinkSync(path)}`);
      const stats = own.isSymbolicLink() ? statSync(path) : own;
      if (stats.isFile()) lines.push(`${file}\0${stats.mode & 0o100} ${hashContent(path, stats)}`);
    } catch (error) {
      if (!['ENOENT', 'ENOTDIR', 'ELOOP'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
    }
  }
  return hash(lines.join('\0'));
}
