import { dirname, join, resolve, sep } from 'node:path';
import { toMapping } from '../../text/values.ts';
import { cacheResults, listAncestors, type Repository } from './file-tree.ts';
import { findModuleFiles, listMappedTargets, parseObject } from './module-files.ts';

export const isInstalledFile = (path: string): boolean => /[\\/](node_modules|\.?venv)[\\/]/.test(path);

/**
 * Finds the packages whose code is in the repository. They do not have to be installed or built, since a check that has
 * nothing to run needs neither.
 */
export function openPackages(repository: Repository) {
  const readManifest = cacheResults((folder) => parseObject(repository.read(join(folder, 'package.json'))));

  const findScope = cacheResults((folder): string | undefined => {
    if (repository.find(join(folder, 'package.json'))) return folder;
    return dirname(folder) === folder ? undefined : findScope(dirname(folder));
  });

  let names: [name: unknown, folder: string][] | undefined;
  const listByName = cacheResults((name) => {
    names ??= repository
      .listNamed('package.json')
      .filter((file) => !isInstalledFile(file))
      .map((file) => [parseObject(repository.peek(file)).name, dirname(file)]);
    return names.flatMap(([each, folder]) => (each === name ? folder : []));
  });

  /** A dependency can give a local package another name, as in `"db": "file:../storage"`. */
  function findLinkedFolder(name: string, scope: string): string[] {
    const { dependencies, devDependencies } = readManifest(scope);
    const version = String(toMapping(dependencies)[name] ?? toMapping(devDependencies)[name]);
    const [, path] = /^(?:file:|link:|portal:|workspace:(?=\.))(.+)/.exec(version) ?? [];
    const [, alias] = /^workspace:(.+)@/.exec(version) ?? [];
    return path ? [resolve(scope, path)] : alias ? listByName(alias) : [];
  }

  /** Every condition of `exports` counts, because the conditions depend on how the agent is started. */
  function listTargets(folder: string, subpath: string): string[] {
    const { exports } = readManifest(folder);
    if (!exports) return [join(folder, subpath || sep)];
    const map = Object.keys(exports).some((key) => key.startsWith('.')) ? toMapping(exports) : { '.': exports };
    return listMappedTargets(map, `.${subpath}`).map((target) => join(folder, target));
  }

  /** If an import leads to a file that is built, any source file of the package may have gone into it. */
  function findExportedFiles(folder: string, subpath: string): string[] {
    const found = listTargets(folder, subpath).map((target) => findModuleFiles(repository, target));
    const isBuilt = found.some((files) => files.length === 0 || !files.every(repository.tracks));
    return [...found.flat(), ...(isBuilt ? repository.listFrom(folder + sep) : [])];
  }

  const listFolders = cacheResults((key) => {
    const [name = '', scope = ''] = key.split('\0');
    const folders = [...listByName(name), ...findLinkedFolder(name, scope)];
    for (const above of listAncestors(scope)) {
      const installed = join(above, 'node_modules', name);
      const manifest = repository.find(join(installed, 'package.json'));
      if (manifest && !isInstalledFile(manifest)) folders.push(dirname(manifest));
      // Some repositories commit what they install, and then a change to it is a change like any other.
      for (const file of repository.listFrom(installed + sep)) repository.find(file);
    }
    return [...new Set(folders)];
  });

  /** Lists the files of the repository that a specifier such as `@acme/db/orders` or `#db` leads to. */
  function findFiles(specifier: string, folder: string): string[] {
    const scope = findScope(folder) ?? folder;
    if (specifier.startsWith('#')) {
      return listMappedTargets(toMapping(readManifest(scope).imports), specifier).flatMap((target) => {
        if (target.startsWith('.')) return findModuleFiles(repository, join(scope, target));
        return target.startsWith('#') ? [] : findFiles(target, scope);
      });
    }
    const [, name, subpath = ''] = /^((?:@[^/]+\/)?[^/]+)(.*)/.exec(specifier) ?? [];
    return name ? listFolders(`${name}\0${scope}`).flatMap((each) => findExportedFiles(each, subpath)) : [];
  }

  return { findScope, findFiles };
}
