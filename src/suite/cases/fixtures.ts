import { readlinkSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { ProjectFiles } from '../../core/harness.ts';
import { memoize } from '../../core/memoize.ts';
import { readSchemaFile } from '../../documents/parse.ts';
import { digest, fileDigest } from '../../system/files/digest.ts';
import { resolveInProject } from '../../system/files/paths.ts';
import { isFile, listFilesUnder, readProjectFile, requirePath } from '../../system/files/read.ts';
import { listVerifierFiles } from '../harness/fingerprinted.ts';
import { isSuiteFile } from '../harness/project-files.ts';
import { loadRubric } from './rubric.ts';

/** What cases name by path. Each reader rejects with a UsageError. */
export function openFixtures(project: ProjectFiles) {
  const { root, suiteDir: dir, paths } = project;

  /** Files that git ignores are left out, or a stray `__pycache__` would give each checkout its own fingerprint. */
  async function workspace(folder: string) {
    const absolute = requirePath(root, folder, 'folder');
    const kept = paths.filter((file) => folder === '.' || file.startsWith(`${folder}/`));
    const files = (kept.length > 0 ? kept : listFilesUnder(root, folder)).filter((file) => !isSuiteFile(dir, file));
    const contents = files.map((file) => {
      const path = resolveInProject(root, file);
      return [posix.relative(folder, file), isFile(path) ? fileDigest(path) : readlinkSync(path)];
    });
    return { absolute, files, fingerprint: digest(contents) };
  }

  /** A verifier grades with all that it imports from the suite's folder. Code elsewhere is the project's own. */
  async function verifier(entry: string) {
    requirePath(root, entry, 'file');
    const files = listVerifierFiles(project, entry);
    return { files, fingerprint: digest(files.map((file) => readProjectFile(root, file))) };
  }

  return {
    text: memoize(async (file: string) => readProjectFile(root, file)),
    rubric: memoize(async (file: string) => loadRubric(root, file)),
    schema: memoize(async (file: string) => readSchemaFile(root, file)),
    workspace: memoize(workspace),
    verifier: memoize(verifier),
    isFile: (path: string) => isFile(join(root, path)),
  };
}

export type Fixtures = ReturnType<typeof openFixtures>;
