import { readdirSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import { basename, delimiter, dirname, isAbsolute, join, resolve } from 'node:path';
import type { Environment } from '../core/environment.ts';
import { tryReading } from './imports/file-tree.ts';

// Finds what the programs on the PATH need in order to start, so that a sandbox can hide all that lies around them.

/** These lie beside a `bin` folder. `share` is left out, because `~/.local/share` contains logins. */
const besideBin = ['lib', 'lib64', 'libexec', 'include', 'pyvenv.cfg'];

const mostLinks = 8;

function listInstallation(folder: string): string[] {
  // A version manager, such as pyenv, keeps its versions beside its shims.
  if (basename(folder) === 'shims') return [dirname(folder)];
  return besideBin.map((name) => resolve(folder, '..', name));
}

function isExecutable(path: string): boolean {
  const stats = tryReading(() => statSync(path));
  return !!stats?.isFile() && (stats.mode & 0o111) !== 0;
}

/** Lists each file that a link leads through, or its whole installation if it is in a `bin` folder. */
function followLink(link: string, left = mostLinks): string[] {
  const target = left > 0 && tryReading(() => resolve(realpathSync(dirname(link)), readlinkSync(link)));
  if (!target) return [];
  const folder = dirname(target);
  const needed = basename(folder) === 'bin' ? [folder, ...listInstallation(folder)] : [target];
  return [...needed, ...followLink(target, left - 1)];
}

const listLinks = (folder: string): string[] =>
  (tryReading(() => readdirSync(folder, { withFileTypes: true })) ?? [])
    .filter((entry) => entry.isSymbolicLink())
    .map(({ name }) => join(folder, name));

/** Lists the paths that exist, each both as it is named and with its links resolved. */
function withRealPaths(paths: (string | undefined)[]): string[] {
  const named = new Set(paths.flatMap((path) => (path && isAbsolute(path) ? resolve(path) : [])));
  return [...new Set([...named].flatMap((path) => tryReading(() => [path, realpathSync(path)]) ?? []))];
}

/** `folders` are those of the PATH. `needed` are their libraries, the targets of their links, certificates, and the `given` paths. */
export function listProgramPaths(env: Environment, given: string[] = []): { folders: string[]; needed: string[] } {
  const folders = withRealPaths((env.PATH ?? '').split(delimiter));
  const needed = withRealPaths([
    ...folders.flatMap(listInstallation),
    ...folders
      .flatMap(listLinks)
      .filter(isExecutable)
      .flatMap((link) => followLink(link)),
    ...[env.LD_LIBRARY_PATH, env.SSL_CERT_DIR].flatMap((list) => list?.split(delimiter)),
    ...given,
    env.SSL_CERT_FILE,
    env.NODE_EXTRA_CA_CERTS,
  ]);
  return { folders, needed };
}
