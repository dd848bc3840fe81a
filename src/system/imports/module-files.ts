import { join } from 'node:path';
import { toMapping } from '../../text/values.ts';
import { type FileTree, tryReading } from './file-tree.ts';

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
