import { join } from 'node:path';
import { UsageError } from '../../core/errors.ts';
import type { ProjectFiles } from '../../core/harness.ts';
import { isSuiteFile } from '../../project/files.ts';
import { digest, filesDigest } from '../../system/files/digest.ts';
import { normalizePath } from '../../system/files/paths.ts';
import { isFile, readProjectFile, requirePath } from '../../system/files/read.ts';
import { isJavaScript } from '../../system/imports/module-files.ts';
import { createGlobMatcher } from '../../text/globs.ts';
import { listVerifierFiles } from '../harness/graders.ts';

/** This is a case's `verify` as it was written. */
export type WrittenVerifier = string | { module: string; with?: unknown; files?: string | string[] };

export function expandVerifier(written: WrittenVerifier): { module: string; with?: unknown; files?: string[] } {
  const { module, files, ...rest } = typeof written === 'string' ? { module: written } : written;
  return { ...rest, module: normalizePath(module), ...(files && { files: [files].flat() }) };
}

/** A verifier grades with all that it imports from the suite's folder. Code elsewhere is the project's own. */
export function readVerifierCode(project: ProjectFiles, module: string) {
  requirePath(project.root, module, 'file');
  if (!isJavaScript(module)) {
    throw new UsageError({
      message: `The verifier ${JSON.stringify(module)} is not a JavaScript or TypeScript module.`,
      fix: 'Write it as a .ts or .js module, which can start your program. To grade a workspace, a `run` check also works.',
    });
  }
  const files = listVerifierFiles(project, module);
  return { files, fingerprint: digest(files.map((file) => readProjectFile(project.root, file))) };
}

/** Reads one item of `verify.files`, which is a file, a folder or a glob. */
export function readVerifierData({ root, suiteDir, paths }: ProjectFiles, item: string) {
  const path = normalizePath(item);
  const matches = createGlobMatcher([path]);
  const files = isFile(join(root, path))
    ? [path]
    : paths.filter((file) => matches(file) && !isSuiteFile(suiteDir, file));
  if (files.length === 0 || path.startsWith('!')) {
    if (!/^!|[*?{[]/.test(path)) requirePath(root, path, 'file');
    throw new UsageError({
      message: `${JSON.stringify(item)} does not name files that the verifier reads.`,
      fix: 'Give a file, a folder, or a glob with no `!` that matches a file. Paths start at the project root.',
    });
  }
  for (const file of files) requirePath(root, file, 'file');
  return { files, fingerprint: filesDigest(root, files) };
}
