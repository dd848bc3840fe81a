import { dirname, join, sep } from 'node:path';
import { memoize } from '../../core/memoize.ts';
import { listAncestors } from '../files/paths.ts';
import type { Loaded, Repository } from './file-tree.ts';

const statement =
  /(?:^|[;:])[ \t]*(?:from[ \t]+([\p{ID_Continue}.]+)[ \t]+)?import\b[ \t]*(\([^()]*\)|(?:\\\r?\n|[^\r\n;])*)/gmu;
const call = /\b(?:import_module|__import__|spec_from_file_location|run_path)\(\s*(?:['"]([\w.]+)['"]\s*\))?/g;

/** Lists the dotted names that Python code may import. In `from a import b`, `b` may be a module too. */
function listModuleNames(code: string): string[] {
  return [...code.matchAll(statement)].flatMap(([, from, list = '']) => {
    const names = list.split(',').flatMap((item) => /[\p{ID_Continue}.]+/u.exec(item)?.[0] ?? []);
    return from ? [from, ...names.map((name) => (from.endsWith('.') ? from + name : `${from}.${name}`))] : names;
  });
}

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

export function createPythonFollower(repository: Repository): (file: string, source: string) => Loaded {
  const resolveName = createPythonResolver(repository);
  return (file, source) => {
    // Without its comments, a list of names in parentheses is easy to split.
    const code = source.replace(/(^|\s)#[^'"\n]*$/gm, '$1');
    const calls = code
      .split('\n')
      .flatMap((text, index) => [...text.matchAll(call)].map(([, name]) => ({ name, index })));
    const names = new Set([...listModuleNames(code), ...calls.flatMap(({ name }) => name ?? [])]);
    return {
      files: [...names].flatMap((name) => resolveName(name, dirname(file))),
      unfollowed: calls.flatMap(({ name, index }) =>
        name ? [] : { line: index + 1, reason: 'the name of the module is computed' },
      ),
    };
  };
}
