import { isBuiltin } from 'node:module';
import { dirname, isAbsolute, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { cacheResults, type Loaded, type Repository, tryReading } from './file-tree.ts';
import { findModuleFiles, isJavaScript } from './module-files.ts';
import { isInstalledFile, openPackages } from './packages.ts';
import { type Import, scanImports } from './scan.ts';
import { openTsconfigs } from './tsconfig.ts';

/** A string says why the import cannot be followed. */
type Result = string[] | string;

const isRelative = (specifier: string) => /^\.\.?(\/|$)/.test(specifier);

/** Returns a function that says what a JavaScript or TypeScript file loads. */
export function createJavaScriptFollower(repository: Repository): (file: string, source: string) => Loaded {
  const packages = openPackages(repository);
  const tsconfigs = openTsconfigs(repository, packages.findFiles);
  const findFiles = cacheResults((path) => findModuleFiles(repository, path));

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
