import { readlinkSync } from 'node:fs';
import { join, posix } from 'node:path';
import { readSchemaFile } from '../../documents/parse.ts';
import { digest, fileDigest } from '../../system/files/digest.ts';
import { projectFiles } from '../../system/files/list.ts';
import { insideProject } from '../../system/files/paths.ts';
import { existing, filesUnder, isFile, readProjectFile } from '../../system/files/read.ts';
import { isSuiteFile } from '../harness/globs.ts';
import { withImports } from '../harness/imports.ts';
import { loadRubric } from './rubric.ts';

/** Reads each key once, however many cases ask for it. */
function once<T>(read: (key: string) => T | Promise<T>): (key: string) => Promise<T> {
  const known = new Map<string, Promise<T>>();
  return (key) => {
    const result = known.get(key) ?? (async () => read(key))();
    known.set(key, result);
    return result;
  };
}

/** What cases name by path. Each reader rejects with a UsageError. */
export function openFixtures(root: string, dir: string) {
  const listed = once(projectFiles);

  /** Files that git ignores are left out, or a stray `__pycache__` would give each checkout its own fingerprint. */
  async function workspace(folder: string) {
    const absolute = existing(root, folder, 'folder');
    const kept = (await listed(root)).filter((file) => folder === '.' || file.startsWith(`${folder}/`));
    const files = (kept.length > 0 ? kept : filesUnder(root, folder)).filter((file) => !isSuiteFile(dir, file));
    const contents = files.map((file) => {
      const path = insideProject(root, file);
      return [posix.relative(folder, file), isFile(path) ? fileDigest(path) : readlinkSync(path)];
    });
    return { absolute, files, fingerprint: digest(contents) };
  }

  /** A verifier grades with all that it imports from the suite's folder. Code elsewhere is the project's own. */
  function verifier(entry: string) {
    existing(root, entry, 'file');
    const files = withImports(root, [entry], (file) => file.startsWith(`${dir}/`));
    return { files, fingerprint: digest(files.map((file) => readProjectFile(root, file))) };
  }

  return {
    text: once((file) => readProjectFile(root, file)),
    rubric: once((file) => loadRubric(root, file)),
    schema: once((file) => readSchemaFile(root, file)),
    workspace: once(workspace),
    verifier: once(verifier),
    isFile: (path: string) => isFile(join(root, path)),
  };
}

export type Fixtures = ReturnType<typeof openFixtures>;
