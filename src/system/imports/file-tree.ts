import { type Dirent, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { memoize } from '../../core/memoize.ts';
import { toMapping } from '../../text/values.ts';
import type { Import } from './scan.ts';

/** These are the files that imports are resolved in. All paths are absolute. */
export interface FileTree {
  /** Returns the real path if the path leads to a regular file. */
  find(path: string): string | undefined;
  read(path: string): string | undefined;
}

export interface Repository extends FileTree {
  /** Says whether git tracks the file, or would track it. */
  tracks(path: string): boolean;
  /** Lists the tracked files whose path starts with this text. */
  listFrom(prefix: string): string[];
  /** Lists the tracked files that have this name, in any folder. */
  listNamed(name: string): string[];
  /** Reads a file only to see whether it is the one that an import needs, so the file does not count as loaded. */
  peek(path: string): string | undefined;
  /** These are the imports that were found earlier, by the text of the file. Scanning takes most of a search's time. */
  scans: Map<string, Import[]>;
}

/** This is what one file loads. */
export interface Loaded {
  files: string[];
  /** Default: true. */
  importsPackages?: boolean;
  unfollowed: { line: number; reason: string }[];
}

/** Runs a call to the file system, or a parser. Code that names a path which cannot be read is the agent's error to have. */
export function tryReading<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** Most paths that a resolver tries do not exist, so it is quicker to list each folder once than to ask for each path. */
export function openDisk(): FileTree {
  const listFolder = memoize((folder: string) =>
    tryReading(() => {
      const entries = readdirSync(folder, { withFileTypes: true });
      const byName = new Map<string, Dirent>(entries.map((entry) => [entry.name, entry]));
      return { real: realpathSync(folder), byName };
    }),
  );

  function find(path: string): string | undefined {
    const folder = listFolder(dirname(path));
    const entry = folder?.byName.get(basename(path));
    if (folder && entry?.isFile()) return join(folder.real, entry.name);
    if (!entry?.isSymbolicLink()) return undefined;
    return tryReading(() => (statSync(path).isFile() ? realpathSync(path) : undefined));
  }

  const read = (path: string) => find(path) && tryReading(() => new TextDecoder().decode(readFileSync(path)));
  return { find, read: memoize(read) };
}

export const isJavaScript = (file: string): boolean => /\.[cm]?[jt]sx?$/.test(file);

const extensions = ['.js', '.mjs', '.cjs', '.ts', '.tsx', '.mts', '.cts', '.jsx', '.json'];

/** A file that is missing or is not valid gives an empty object. */
export const parseObject = (text: string | undefined): Record<string, unknown> =>
  toMapping(tryReading(() => JSON.parse(text ?? '')));

/** Lists every string in a JSON value, apart from those under a `types` condition. */
export function listStrings(value: unknown): string[] {
  const values = [value];
  for (const each of values) {
    if (typeof each !== 'object') continue;
    for (const [key, part] of Object.entries(each ?? {})) if (key !== 'types') values.push(part);
  }
  return values.filter((each) => typeof each === 'string');
}

/** Returns the targets for a name in `exports`, `imports` or `paths`, whose keys may have one `*`. The best key wins. */
export function listMappedTargets(map: Record<string, unknown>, name: string): string[] {
  if (Object.hasOwn(map, name)) return listStrings(map[name]);
  const matches = Object.keys(map).flatMap((key) => {
    const [start = '', end] = key.split('*');
    if (end === undefined || !name.startsWith(start) || !name.slice(start.length).endsWith(end)) return [];
    return { key, start, star: name.slice(start.length, name.length - end.length) };
  });
  const [best] = matches.sort((a, b) => b.start.length - a.start.length || b.key.length - a.key.length);
  return best ? listStrings(map[best.key]).map((target) => target.replaceAll('*', () => best.star)) : [];
}

/**
 * Lists the files that the path of a module can mean. Node, jiti, tsx and Bun prefer different ones, so all count.
 * In TypeScript, `./a.js` can mean `./a.ts`.
 */
export function findModuleFiles(tree: FileTree, path: string): string[] {
  const findAll = (paths: string[]) => paths.flatMap((each) => tree.find(each) ?? []);
  const asFile = (file: string) => {
    const typed = /\.[cm]?jsx?$/.test(file) ? ['ts', 'tsx'].map((end) => file.replace(/jsx?$/, end)) : [];
    const exact = findAll([file, ...typed]);
    return exact.length > 0 ? exact : findAll(extensions.map((extension) => file + extension));
  };
  const asFolder = () => {
    const main = listStrings(parseObject(tree.read(join(path, 'package.json'))).main);
    return [...main, ...main.map((each) => `${each}/index`), 'index'].flatMap((each) => asFile(join(path, each)));
  };
  const files = /[\\/]$/.test(path) ? [] : asFile(path);
  return files.length > 0 ? files : asFolder();
}
