import { isBuiltin } from 'node:module';
import { dirname, isAbsolute, join, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { memoize } from '../../core/memoize.ts';
import { toMapping } from '../../text/values.ts';
import { listAncestors } from '../files/paths.ts';
import type { Loaded, Repository } from './file-tree.ts';
import { findModuleFiles, isJavaScript, listMappedTargets, parseObject, tryReading } from './file-tree.ts';
import { type Import, scanImports } from './scan.ts';
import { openTsconfigs } from './tsconfig.ts';

export const isInstalledFile = (path: string): boolean => /[\\/](node_modules|\.?venv)[\\/]/.test(path);

/**
 * Finds the packages whose code is in the repository. They do not have to be installed or built, since a check that has
 * nothing to run needs neither.
 */
function openPackages(repository: Repository) {
  const readManifest = memoize((folder: string) => parseObject(repository.read(join(folder, 'package.json'))));

  const findScope = memoize((folder: string): string | undefined => {
    if (repository.find(join(folder, 'package.json'))) return folder;
    return dirname(folder) === folder ? undefined : findScope(dirname(folder));
  });

  let names: [name: unknown, folder: string][] | undefined;
  const listByName = memoize((name: string) => {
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

  const listFolders = memoize((key: string) => {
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

/** A string says why the import cannot be followed. */
type Result = string[] | string;

const isRelative = (specifier: string) => /^\.\.?(\/|$)/.test(specifier);

/** Returns a function that says what a JavaScript or TypeScript file loads. */
export function createJavaScriptFollower(repository: Repository): (file: string, source: string) => Loaded {
  const packages = openPackages(repository);
  const tsconfigs = openTsconfigs(repository, packages.findFiles);
  const findFiles = memoize((path: string) => findModuleFiles(repository, path));

  function followModule(text: string, file: string): Result {
    const specifier = text.startsWith('file:')
      ? (tryReading(() => fileURLToPath(text)) ?? '')
      : text.replace(/\?.*/, '');
    if (isAbsolute(specifier)) return findFiles(specifier);
    if (isRelative(specifier)) {
      const files = findFiles(join(dirname(file), specifier.replace(/#.*/, '').replace(/(^|\/)\.\.?$/, '$&/')));
      return files.length > 0 ? files : `${JSON.stringify(text)} does not exist`;
    }
    if (isBuiltin(specifier) || /^(node|bun|data|https?|npm|jsr):/.test(specifier)) return [];
    const files = [...tsconfigs.findAliasFiles(specifier, file), ...packages.findFiles(specifier, dirname(file))];
    // No package can have such a name, so this is an alias that passbar does not know, such as a bundler's.
    return files.length === 0 && /^[@~]\//.test(specifier) ? `${JSON.stringify(text)} leads to no file` : files;
  }

  /** An import such as `./tools/${name}.js` can load any module whose path starts with its fixed part. */
  function followComputed(start: string, file: string): Result {
    const paths = isRelative(start) ? [join(dirname(file), `${start}*`)] : [];
    if (!isRelative(start) && start.includes('/')) paths.push(...tsconfigs.listAliasPaths(`${start}*`, file));
    const files = paths.flatMap((path) => repository.listFrom(path.replace(/\*[^*]*$/, '')));
    const modules = files.filter((each) => isJavaScript(each) || each.endsWith('.json'));
    return modules.length > 0 ? modules.flatMap(findFiles) : 'the name of the module is computed';
  }

  function follow({ kind, text }: Import, file: string): Result {
    if (kind === 'module') return followModule(text, file);
    if (kind === 'computed') return followComputed(text, file);
    // A path that git ignores is most likely one that the code writes to.
    const found = repository.find(join(dirname(file), text));
    return found && repository.tracks(found) ? [found] : [];
  }

  return (file, source) => {
    // These settings decide how the file itself is loaded, even if it imports nothing.
    packages.findScope(dirname(file));
    if (/[jt]sx$|ts$/.test(file)) tsconfigs.getOptions(file);
    let imports: Import[];
    try {
      imports = repository.scans.get(source) ?? scanImports(source, file);
      repository.scans.set(source, imports);
    } catch (error) {
      // The lexer runs out of stack on a string of many megabytes.
      if (!(error instanceof RangeError)) throw error;
      return { files: [], unfollowed: [{ line: 1, reason: 'the file is too large to scan' }] };
    }
    const results = imports.map((each) => ({ line: each.line, result: follow(each, file) }));
    return {
      files: results.flatMap(({ result }) => (typeof result === 'string' ? [] : result)),
      importsPackages: imports.some(({ text }) => !isRelative(text) && !isBuiltin(text)),
      unfollowed: results.flatMap(({ line, result }) => {
        if (typeof result === 'string') return { line, reason: result };
        const isBuilt = result.length > 0 && !result.some((each) => repository.tracks(each) || isInstalledFile(each));
        return isBuilt ? { line, reason: 'git does not track the module, so its source is unknown' } : [];
      }),
    };
  };
}
