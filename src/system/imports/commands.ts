import { basename, isAbsolute, join } from 'node:path';
import { toMapping } from '../../text/values.ts';
import { listAncestors, type Repository } from './file-tree.ts';
import { findModuleFiles, parseObject } from './module-files.ts';
import { createPythonResolver } from './python.ts';

/** Splits shell code roughly. An extra word does no harm, since it counts only if it names a file. */
const splitWords = (code: string): string[] =>
  code
    .replace(/^[ \t]*#.*/gm, '')
    .split(/[\s;&|<>()`'"=]+/)
    .filter(Boolean);

/**
 * Lists the files that a command runs from any of these folders: those that it names, the modules after `python -m`, and
 * the same for the scripts of a package.json that it runs.
 */
export function findCommandFiles(repository: Repository, command: string[], folders: string[]): string[] {
  const words = [
    ...command.filter((word) => /^.{0,255}$/.test(word) && word.includes(' ')),
    ...command.flatMap(splitWords),
  ];
  const resolvePython = createPythonResolver(repository);
  const places = new Set(folders);
  const scripts = new Set<string>();
  const files: string[] = [];
  let runsScripts = false;

  for (const [index, word] of words.entries()) {
    const before = words[index - 1] ?? '';
    // A script usually finds its neighbours through a variable, as in `$DIR/main.py` or `$(dirname "$0")/main.py`.
    const path = word.replace(/^\$\{?\w+\}?\//, '');
    runsScripts ||= /^(npm|pnpm|yarn|bun)$/.test(basename(before));
    if (isAbsolute(path)) files.push(...findModuleFiles(repository, path).filter(repository.tracks));
    for (const folder of [...places]) {
      if (/^(cd|-C|--cwd|--dir|--directory|--prefix|--project)$/.test(before)) {
        if (places.size < 20) places.add(join(folder, path));
      } else if (before === '-m')
        files.push(...resolvePython(`${word}.__main__`, folder), ...resolvePython(word, folder));
      else files.push(...findModuleFiles(repository, join(folder, path)).filter(repository.tracks));
      if (!runsScripts) continue;
      const scope = listAncestors(folder).find((each) => repository.find(join(each, 'package.json'))) ?? folder;
      const defined = toMapping(parseObject(repository.read(join(scope, 'package.json'))).scripts);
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
