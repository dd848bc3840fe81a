import { dirname, join, resolve, sep } from 'node:path';
import { parse } from 'jsonc-parser';
import { memoize } from '../../core/memoize.ts';
import { toMapping } from '../../text/values.ts';
import { listAncestors } from '../files/paths.ts';
import { type FileTree, findModuleFiles, listMappedTargets, listStrings } from './file-tree.ts';

/** This is a tsconfig.json or a jsconfig.json, together with the files that it extends. */
interface Tsconfig {
  options: Record<string, unknown>;
  baseUrl?: string;
  /** This is the folder of the file that set `paths`. */
  pathsFolder?: string;
  /** These are the files that it includes, and the folders up to the first wildcard. */
  includes?: string[];
  references: string[];
}

type FindPackageFiles = (specifier: string, folder: string) => string[];

/** Finds a package's file only where it is installed. */
const findInstalledFiles = (tree: FileTree, specifier: string, folder: string): string[] =>
  listAncestors(folder)
    .map((each) => join(each, 'node_modules', specifier))
    .flatMap((path) => [path, `${path}.json`, join(path, 'tsconfig.json')].flatMap((file) => tree.find(file) ?? []));

/**
 * Reads the TypeScript settings that apply to a file. A file that is extended and is missing is skipped, because it may be
 * in a package that a workflow has no other reason to install.
 */
export function openTsconfigs(tree: FileTree, findPackageFiles?: FindPackageFiles) {
  function findParent(name: string, folder: string): string | undefined {
    if (/^[./]/.test(name)) return tree.find(resolve(folder, name)) ?? tree.find(resolve(folder, `${name}.json`));
    const inRepository = [name, `${name}/tsconfig.json`].flatMap((each) => findPackageFiles?.(each, folder) ?? []);
    return [...findInstalledFiles(tree, name, folder), ...inRepository].find((file) => file.endsWith('.json'));
  }

  function readConfig(file: string, children: string[]): Tsconfig {
    const folder = dirname(file);
    const json = toMapping(parse(tree.read(file) ?? '', [], { allowTrailingComma: true }));
    const parents = listStrings(json.extends)
      .flatMap((name) => findParent(name, folder) ?? [])
      .filter((parent) => !children.includes(parent))
      .map((parent) => readConfig(parent, [...children, file]));
    const options = toMapping(json.compilerOptions);
    const expand = (path: string) => path.replace(/\$\{configDir\}/, () => dirname(children[0] ?? file));
    const locate = (path: string) => resolve(folder, expand(path));
    const paths = Object.entries(toMapping(options.paths)).map(([key, to]) => [key, listStrings(to).map(expand)]);
    const includes = listStrings([json.files, json.include]).map((glob) => locate(glob.replace(/[^/]*[*?].*/, '')));
    return {
      ...Object.assign({}, ...parents),
      options: Object.assign(
        {},
        ...parents.map((parent) => parent.options),
        options,
        options.paths && { paths: Object.fromEntries(paths) },
      ),
      ...(typeof options.baseUrl === 'string' && { baseUrl: locate(options.baseUrl) }),
      ...(options.paths !== undefined && { pathsFolder: folder }),
      ...((json.files ?? json.include) !== undefined && { includes }),
      references: listStrings(json.references).map(locate),
    };
  }

  const readWithReferences = memoize((file: string): Tsconfig[] => {
    const configs = new Map<string, Tsconfig>();
    const files = new Set([file]);
    for (const each of files) {
      const config = readConfig(each, []);
      configs.set(each, { includes: [dirname(each)], ...config });
      for (const path of config.references) {
        const found = tree.find(path) ?? tree.find(join(path, 'tsconfig.json'));
        if (found) files.add(found);
      }
    }
    return [...configs.values()];
  });

  const findNearest = memoize((folder: string): Tsconfig[] => {
    const file = tree.find(join(folder, 'tsconfig.json')) ?? tree.find(join(folder, 'jsconfig.json'));
    if (file)
      return readWithReferences(join(folder, file.endsWith('jsconfig.json') ? 'jsconfig.json' : 'tsconfig.json'));
    return dirname(folder) === folder ? [] : findNearest(dirname(folder));
  });

  /** Lists the nearest config and those that it references. The ones that include the file come first. */
  const listConfigs = memoize((file: string) => {
    const includes = (config: Tsconfig) => config.includes?.some((path) => `${file}${sep}`.startsWith(join(path, sep)));
    return findNearest(dirname(file)).toSorted((a, b) => Number(includes(b)) - Number(includes(a)));
  });

  return {
    getOptions: (file: string) => listConfigs(file)[0]?.options ?? {},
    hasAliases: (file: string) => listConfigs(file).some(({ baseUrl, pathsFolder }) => baseUrl ?? pathsFolder),
    /** Lists the paths that `paths` and `baseUrl` give for a specifier in this file, or for the start of one. */
    listAliasPaths(specifier: string, file: string): string[] {
      return listConfigs(file).flatMap(({ options, baseUrl, pathsFolder }) => {
        const targets = listMappedTargets(toMapping(options.paths), specifier);
        const paths = targets.map((target) => resolve(baseUrl ?? pathsFolder ?? '', target));
        return baseUrl ? [...paths, join(baseUrl, specifier)] : paths;
      });
    },
    findAliasFiles(specifier: string, file: string): string[] {
      return this.listAliasPaths(specifier, file).flatMap((path) => findModuleFiles(tree, path));
    },
  };
}
