import { basename, dirname, isAbsolute, join } from 'node:path';
import { memoize } from '../../core/memoize.ts';
import { toMapping } from '../../text/values.ts';
import { listAncestors } from '../files/paths.ts';
import { findModuleFiles, isJavaScript, type Loaded, parseObject, type Repository } from './file-tree.ts';
import { createJavaScriptFollower, isInstalledFile } from './javascript.ts';
import { createPythonFollower, createPythonResolver } from './python.ts';

/** Splits shell code roughly. An extra word does no harm, since it counts only if it names a file. */
const splitWords = (code: string): string[] =>
  code
    .replace(/^[ \t]*#.*/gm, '')
    .split(/[\s;&|<>()`'"=]+/)
    .filter(Boolean);

/** These programs take the name of a Python module, as in `gunicorn shop.wsgi` or `flask --app shop run`. */
const pythonLauncher = /^(uvicorn|gunicorn|hypercorn|daphne|granian|uwsgi|flask|quart|sanic|celery)$/;

/** These programs look for files that the command does not name. */
const impliedFiles = new Map(
  Object.entries({
    flask: 'app.py app/__init__.py wsgi.py .flaskenv',
    quart: 'app.py app/__init__.py asgi.py',
    fastapi: 'main.py app.py api.py app/main.py app/app.py app/api.py',
    gunicorn: 'gunicorn.conf.py',
    make: 'Makefile',
    just: 'justfile',
  }),
);

const folderOption = /^(cd|-C|-w|--(cwd|dir|directory|prefix|project|app-dir|chdir|workspace|filter))$/;

/** Lists the commands that Python projects install, with their modules, as in `shop = "shop.cli:main"`. */
function listPythonScripts(repository: Repository): [script: string, module: string][] {
  const manifests = ['pyproject.toml', 'setup.cfg', 'setup.py'].flatMap(repository.listNamed);
  const scripts = manifests.flatMap((file) => [
    ...(repository.peek(file) ?? '').matchAll(/(?<![\w.-])([\w.-]+)["']?[ \t]*=[ \t]*["']?([\w.]+):\w/g),
  ]);
  return scripts.map(([, script = '', module = '']) => [script, module]);
}

/**
 * Lists the files that a command runs from any of these folders: those that it names, also as Python modules, and the
 * same for the scripts of a package.json that it runs.
 */
export function findCommandFiles(repository: Repository, command: string[], folders: string[]): string[] {
  const words = [
    ...command.filter((word) => /^.{0,255}$/.test(word) && word.includes(' ')),
    ...command.flatMap(splitWords),
  ];
  const resolvePython = createPythonResolver(repository);
  const places = new Set(folders);
  const scripts = new Set<string>();
  const installed = listPythonScripts(repository);
  const files: string[] = [];
  let [runsScripts, runsPython] = [false, false];

  for (const [index, word] of words.entries()) {
    const before = words[index - 1] ?? '';
    // A script usually finds its neighbours through a variable, as in `$DIR/main.py` or `$(dirname "$0")/main.py`.
    const path = word.replace(/^\$\{?\w+\}?\//, '');
    runsScripts ||= /^(npm|pnpm|yarn|bun)$/.test(basename(before));
    runsPython ||= pythonLauncher.test(basename(before));
    words.push(...splitWords(impliedFiles.get(basename(word)) ?? ''));
    // `shop.main:app` is an object in a module.
    const isModule =
      /^(-m|import|from|FLASK_APP)$/.test(before) ||
      /^-m.|^[\w.]+:\w/.test(word) ||
      (runsPython && !/^(run|dev|worker)$/.test(word));
    const name = isModule && /^(?:-m)?(\w[\w.]*)(:.*)?$/.exec(word)?.[1];
    const modules = name
      ? [`${name}.__main__`, name]
      : installed.flatMap(([script, module]) => (script === basename(word) ? module : []));
    if (isAbsolute(path)) files.push(...findModuleFiles(repository, path).filter(repository.tracks));
    if (runsScripts && (before === 'workspace' || folderOption.test(before))) {
      const isNamed = (file: string) => parseObject(repository.peek(file)).name === word;
      for (const file of repository.listNamed('package.json').filter(isNamed)) places.add(dirname(file));
    }
    for (const folder of [...places]) {
      if (folderOption.test(before)) {
        if (places.size < 20) places.add(join(folder, path));
      } else {
        files.push(...modules.flatMap((module) => resolvePython(module, folder)));
        files.push(...findModuleFiles(repository, join(folder, path)).filter(repository.tracks));
      }
      if (!runsScripts) continue;
      const scope = listAncestors(folder).find((each) => repository.find(join(each, 'package.json'))) ?? folder;
      const written = toMapping(parseObject(repository.read(join(scope, 'package.json'))).scripts);
      const defined: Record<string, unknown> = { start: 'node server.js', ...written };
      for (const name of [`pre${word}`, word, `post${word}`]) {
        const script = defined[name];
        if (typeof script !== 'string' || scripts.has(script)) continue;
        scripts.add(script);
        places.add(scope);
        words.push(...splitWords(script));
      }
    }
  }
  return files;
}

export interface LoadedCode {
  /** These are the entries, and all that they load at any depth. */
  files: Set<string>;
  importsPackages: boolean;
  /** This is false if an import could not be followed, or if none of the code is source that can be scanned. */
  isComplete(): boolean;
  unfollowed: { file: string; line: number; reason: string }[];
}

export const isCodeFile = (file: string): boolean => isJavaScript(file) || /\.(py|sh|bash)$/.test(file);

/** A file with no extension names its language in its first line. */
function findLanguage(file: string, repository: Repository) {
  const firstLine = /[\\/][^.\\/]+$/.test(file) ? (/^#!.*/.exec(repository.read(file) ?? '')?.[0] ?? '') : '';
  if (isJavaScript(file) || /\b(node|tsx|bun|deno)\b/.test(firstLine)) return 'javascript';
  if (file.endsWith('.py') || /\b(python|uv\b)/.test(firstLine)) return 'python';
  return /(\.(ba)?sh|Makefile|justfile|\.flaskenv)$/.test(file) || /sh\b/.test(firstLine) ? 'shell' : undefined;
}

/** Returns a function that adds entries, and what they load, to one result. Scripts are taken to run in `cwd`. */
export function createImportWalker(repository: Repository, cwd: string): (entries: string[]) => LoadedCode {
  let [scanned, skipped] = [false, false];
  const code: LoadedCode = {
    files: new Set(),
    importsPackages: false,
    unfollowed: [],
    isComplete: () => scanned && !skipped,
  };
  const getFollower = memoize((language: string): ((file: string, source: string) => Loaded) => {
    if (language === 'javascript') return createJavaScriptFollower(repository);
    if (language === 'python') return createPythonFollower(repository);
    return (file, source) => ({ files: findCommandFiles(repository, [source], [cwd, dirname(file)]), unfollowed: [] });
  });

  return (entries) => {
    const queue = new Set(entries.flatMap((entry) => repository.find(entry) ?? []));
    for (const file of queue) {
      if (code.files.has(file) || isInstalledFile(file.replace(cwd, ''))) continue;
      code.files.add(file);
      const language = findLanguage(file, repository);
      if (!language) continue;
      const source = repository.read(file) ?? '';
      const { files, unfollowed, importsPackages = true } = getFollower(language)(file, source);
      scanned ||= language !== 'shell' && repository.tracks(file);
      skipped ||= unfollowed.length > 0;
      code.importsPackages ||= importsPackages;
      for (const each of files) queue.add(each);
      // Nobody can act on a warning about generated code.
      const lines = unfollowed.length > 0 && repository.tracks(file) ? source.split('\n') : [];
      for (const each of lines.length > 0 ? unfollowed : []) {
        const isAccepted = lines
          .slice(Math.max(each.line - 2, 0), each.line)
          .join()
          .includes('passbar-ignore');
        if (!isAccepted) code.unfollowed.push({ file, ...each });
      }
    }
    return code;
  };
}
