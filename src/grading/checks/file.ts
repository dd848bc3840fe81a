import { lstat, readFile, realpath, stat } from 'node:fs/promises';
import { join, sep } from 'node:path';
import { shown } from '../../text/wording.ts';
import type { EndState, Miss, Wanted } from './check.ts';
import { search } from './contains.ts';

const MAX_MEGABYTES = 16;

export async function file(wanted: Wanted<'file'>, { workspace }: EndState, exact: boolean): Promise<Miss> {
  const { path, exists = true, contains, not_contains } = typeof wanted === 'string' ? { path: wanted } : wanted;
  const root = await realpath(await workspace.path());
  if (!exists) return (await lstat(join(root, path)).catch(() => undefined)) && `${path} exists`;

  const real = await realpath(join(root, path)).catch(() => undefined);
  if (!real) return `${path} does not exist`;
  // The agent made this folder: a link in it may point at any file of the machine, and a pipe would never end.
  if (!(real + sep).startsWith(root + sep)) return `${path} is a link that leaves the workspace`;
  if (contains === undefined && not_contains === undefined) return undefined;
  const stats = await stat(real);
  if (!stats.isFile()) return `${path} is not a file`;
  if (stats.size > MAX_MEGABYTES * 2 ** 20) return `${path} is larger than ${MAX_MEGABYTES} MB`;

  const text = await readFile(real, 'utf8');
  const missing = search(contains ?? [], text, exact, false);
  if (missing.length > 0) return `${path} lacks ${missing.map(shown).join(', ')}`;
  const present = search(not_contains ?? [], text, exact, true);
  return present.length > 0 ? `${path} holds ${present.map(shown).join(', ')}` : undefined;
}
