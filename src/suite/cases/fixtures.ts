import { readFileSync, readlinkSync, statSync } from 'node:fs';
import { join, posix, resolve } from 'node:path';
import { type CaseAttachment, wholeRepository } from '../../core/case.ts';
import { UsageError } from '../../core/errors.ts';
import type { ProjectFiles } from '../../core/harness.ts';
import { memoize } from '../../core/memoize.ts';
import type { MediaType } from '../../core/transcript.ts';
import { readSchemaFile } from '../../documents/parse.ts';
import { isSuiteFile } from '../../project/files.ts';
import { digest, fileDigest, filesDigest } from '../../system/files/digest.ts';
import { normalizePath, resolveInProject } from '../../system/files/paths.ts';
import { fileLimits, isFile, listFilesUnder, readProjectFile, requirePath } from '../../system/files/read.ts';
import { isPythonModule, toModuleFile } from '../../system/host/runtime.ts';
import { isJavaScript } from '../../system/imports/file-tree.ts';
import { createGlobMatcher } from '../../text/globs.ts';
import { listVerifierFiles } from '../harness/graders.ts';
import { loadRubric } from './rubric.ts';

/** This is a case's `verify` as it was written. */
export type WrittenVerifier = string | { module: string; with?: unknown; files?: string | string[] };

export function expandVerifier(written: WrittenVerifier): { module: string; with?: unknown; files?: string[] } {
  const { module, files, ...rest } = typeof written === 'string' ? { module: written } : written;
  return { ...rest, module: normalizePath(module), ...(files && { files: [files].flat() }) };
}

/** A verifier grades with all that it imports from the suite's folder. Code elsewhere is the project's own. */
export function readVerifierCode(project: ProjectFiles, setting: string) {
  const module = toModuleFile(setting);
  requirePath(project.root, module, 'file');
  if (!isJavaScript(module) && !isPythonModule(module)) {
    throw new UsageError({
      message: `The verifier ${JSON.stringify(module)} is not a JavaScript, TypeScript or Python module.`,
      fix: 'Write it as a .ts, .js or .py module, which can start your program. To grade a workspace, a `run` check also works.',
    });
  }
  const files = listVerifierFiles(project, module);
  const code = files.map((file) => readProjectFile(project.root, file));
  // Another function of the same file is another verifier.
  return { files, fingerprint: digest(setting === module ? code : [setting.slice(module.length), ...code]) };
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

/** An API refuses a file of another type than the one it is told, so the first bytes decide and not the name. */
const signatures: [MediaType, RegExp][] = [
  ['image/png', /^\x89PNG/],
  ['image/jpeg', /^\xff\xd8\xff/],
  ['image/gif', /^GIF8/],
  ['image/webp', /^RIFF.{4}WEBP/s],
  ['application/pdf', /^%PDF-/],
];

export function readAttachment(root: string, file: string): CaseAttachment {
  const path = requirePath(root, file, 'file');
  if (statSync(path).size > fileLimits.megabytes * 2 ** 20) {
    throw new UsageError({ message: `${file} is larger than ${fileLimits.megabytes} MB.`, fix: 'Use a smaller file.' });
  }
  const start = readFileSync(path).toString('latin1', 0, 12);
  const [media_type] = signatures.find(([, signature]) => signature.test(start)) ?? [];
  if (media_type) return { name: posix.basename(file), media_type, file, digest: fileDigest(path), path };
  throw new UsageError({
    message: `${file} is not a PNG, JPEG, GIF, WebP or PDF file.`,
    fix: 'Convert it, or send text with `prompt: { file: … }`. If Git LFS stores it, run `git lfs pull`.',
  });
}

/** What cases name by path. Each reader rejects with a UsageError. */
export function openFixtures(project: ProjectFiles) {
  const { root, suiteDir: dir, paths } = project;

  /** Files that git ignores are left out, or a stray `__pycache__` would give each checkout its own fingerprint. */
  async function workspace(folder: string) {
    const absolute = requirePath(root, folder, 'folder');
    // These files are harness, so an edit of one is measured, and does not edit the case.
    if (absolute === resolve(root)) return { absolute: wholeRepository, files: [], fingerprint: wholeRepository };
    const kept = paths.filter((file) => file.startsWith(`${folder}/`));
    const files = (kept.length > 0 ? kept : listFilesUnder(root, folder)).filter((file) => !isSuiteFile(dir, file));
    const contents = files.map((file) => {
      const path = resolveInProject(root, file);
      return [posix.relative(folder, file), isFile(path) ? fileDigest(path) : readlinkSync(path)];
    });
    return { absolute, files, fingerprint: digest(contents) };
  }

  return {
    root: project.root,
    text: memoize(async (file: string) => readProjectFile(root, file)),
    rubric: memoize(async (file: string) => loadRubric(root, file)),
    schema: memoize(async (file: string) => readSchemaFile(root, file)),
    attachment: memoize(async (file: string) => readAttachment(root, file)),
    workspace: memoize(workspace),
    verifier: memoize(async (module: string) => readVerifierCode(project, module)),
    verifierData: memoize(async (item: string) => readVerifierData(project, item)),
    isFile: (path: string) => isFile(join(root, path)),
  };
}

export type Fixtures = ReturnType<typeof openFixtures>;
