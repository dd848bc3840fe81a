import { dirname } from 'node:path';
import { findCommandFiles } from './commands.ts';
import { cacheResults, type Loaded, type Repository } from './file-tree.ts';
import { createJavaScriptFollower } from './javascript.ts';
import { isJavaScript } from './module-files.ts';
import { isInstalledFile } from './packages.ts';
import { createPythonFollower } from './python.ts';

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
  return /\.(ba)?sh$/.test(file) || /sh\b/.test(firstLine) ? 'shell' : undefined;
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
  const getFollower = cacheResults((language): ((file: string, source: string) => Loaded) => {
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
