import { basename, dirname, join, sep } from 'node:path';
import { memoize } from '../../core/memoize.ts';
import { listAncestors } from '../files/paths.ts';
import type { Loaded, Repository } from './file-tree.ts';

const statement =
  /(?:^|[;:])[ \t]*(?:from[ \t]+([\p{ID_Continue}.]+)[ \t]+)?import\b[ \t]*(\([^()]*\)|(?:\\\r?\n|[^\r\n;])*)/gmu;
const call = /\b(?:import_module|__import__|spec_from_file_location|run_path)\(\s*(?:['"]([\w.]+)['"]\s*\))?/g;

/** Without its comments, a list of names in parentheses is easy to split. */
const removeComments = (source: string) => source.replace(/(^|\s)#[^'"\n]*$/gm, '$1');

/** Lists the dotted names that Python code may import. In `from a import b`, `b` may be a module too. */
export function listModuleNames(source: string): string[] {
  return [...removeComments(source).matchAll(statement)].flatMap(([, from, list = '']) => {
    const names = list.split(',').flatMap((item) => /[\p{ID_Continue}.]+/u.exec(item)?.[0] ?? []);
    return from ? [from, ...names.map((name) => (from.endsWith('.') ? from + name : `${from}.${name}`))] : names;
  });
}

/** Lists the files that run before a project's Python module does, if they exist. */
export const listPackageFiles = (file: string): string[] =>
  listAncestors(dirname(file))
    .filter((folder) => folder !== '.')
    .map((folder) => `${folder}/__init__.py`);

/** Lists the files that importing `a.b` runs, if the module is in this folder: each `__init__.py`, and the module. */
function findIn(repository: Repository, folder: string, [name, ...rest]: string[]): string[] {
  if (!name) return [];
  const path = join(folder, name);
  const files = [`${path}.py`, join(path, '__init__.py')].flatMap((file) => repository.find(file) ?? []);
  return [...files, ...findIn(repository, path, rest)];
}

/** Returns a function that finds the files of a dotted module name, as it is imported in a folder. */
export function createPythonResolver(repository: Repository): (name: string, folder: string) => string[] {
  /** `PYTHONPATH`, `sys.path` or an editable install can put any folder that is not a package on the search path. */
  const findAnywhere = memoize((name: string) => {
    const parts = name.split('.');
    const path = sep + join(...parts);
    const ends = [`${path}.py`, join(path, '__init__.py')];
    const files = [...repository.listNamed(`${parts.at(-1)}.py`), ...repository.listNamed('__init__.py')];
    return ends
      .flatMap((end) => files.filter((file) => file.endsWith(end)).map((file) => file.slice(0, -end.length)))
      .filter((folder) => !repository.tracks(join(folder, '__init__.py')))
      .flatMap((folder) => findIn(repository, folder, parts));
  });

  return (name, folder) => {
    const dots = name.search(/[^.]|$/);
    const parts = name.slice(dots).split('.').slice(0, 100);
    if (dots > 0) {
      const parent = listAncestors(folder)[dots - 1] ?? folder;
      return [...findIn(repository, parent, ['__init__']), ...findIn(repository, parent, parts)];
    }
    const near = listAncestors(folder).flatMap((each) => findIn(repository, each, parts).filter(repository.tracks));
    return [...near, ...findAnywhere(name)];
  };
}

/**
 * Lists the files that the strings of a line may name. Code joins paths in too many ways to follow, so a file counts
 * wherever it is if its path ends with the string. A folder counts only in a path that starts from the code's own.
 */
function findDataFiles(repository: Repository, line: string, folder: string): string[] {
  const joined = line.replace(/['"]\s*\/\s*f?['"]/g, '/');
  return [...joined.matchAll(/['"](?:\.{0,2}\/)*(\w[\w./-]*)(?=['"{])/g)].flatMap(([, path = '']) => {
    const near = listAncestors(folder).map((each) => join(each, path));
    if (/\.\w+$/.test(path)) {
      const all = repository.listNamed(basename(path)).filter((file) => file.endsWith(join(sep, path)));
      return near.find((file) => all.includes(file)) ?? all;
    }
    const inside = line.includes('__file__') ? near.map((each) => repository.listFrom(join(each, sep))) : [];
    return inside.find(({ length }) => length > 0)?.filter((file) => !file.endsWith('.py')) ?? [];
  });
}

export function createPythonFollower(repository: Repository): (file: string, source: string) => Loaded {
  const resolveName = createPythonResolver(repository);
  return (file, source) => {
    const code = removeComments(source);
    const calls = code
      .split('\n')
      .flatMap((text, index) => [...text.matchAll(call)].map(([, name]) => ({ name, index })));
    // A server is given its app as text, as in `uvicorn.run("shop.main:app")`.
    const apps = Array.from(code.matchAll(/['"](\w[\w.]*):\w+(?:\(\))?['"]/g), ([, name = '']) => name);
    const names = new Set([...listModuleNames(source), ...apps, ...calls.flatMap(({ name }) => name ?? [])]);
    const data = code.split('\n').flatMap((line) => findDataFiles(repository, line, dirname(file)));
    return {
      files: [...[...names].flatMap((name) => resolveName(name, dirname(file))), ...data],
      unfollowed: calls.flatMap(({ name, index }) =>
        name ? [] : { line: index + 1, reason: 'the name of the module is computed' },
      ),
    };
  };
}
