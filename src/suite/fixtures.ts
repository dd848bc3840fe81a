import { readlinkSync } from 'node:fs';
import { join, posix } from 'node:path';
import { existing, filesUnder, isFile, readProjectFile } from './files.ts';
import { digest, fileDigest } from './fingerprint.ts';
import { isSuiteFile, projectFiles } from './harness.ts';
import { withImports } from './imports.ts';
import { insideProject } from './paths.ts';
import { loadRubric } from './rubric.ts';
import { readSchemaFile } from './schema-file.ts';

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
