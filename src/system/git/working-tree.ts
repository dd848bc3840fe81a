import { constants, copyFile, mkdir, realpath, rename, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join, posix, relative, resolve } from 'node:path';
import pLimit from 'p-limit';
import { UsageError } from '../../core/errors.ts';
import type { ProjectFiles } from '../../core/harness.ts';
import { memoize } from '../../core/memoize.ts';
import { isWithin } from '../files/paths.ts';
import { createTemporaryFolder } from '../reaper/reaper.ts';
import { listIgnored, overlay } from './tree.ts';
import { findInstalledFolder, linkUntracked, lstatIfPresent } from './untracked.ts';

/** By path from the project root: a file's new text, or null to leave the file out. */
export type FileEdits = ReadonlyMap<string, string | null>;

/**
 * Copies a project as it is now, in git or not, and edits the copy. Installed packages and the files that git ignores
 * are linked, except for those in `needed`, such as a build that the agent loads. `edit` gives the copy other edits
 * in place of its last ones.
 */
export async function copyWorkingTree(project: ProjectFiles, needed: string[], edits: FileEdits = new Map()) {
  const { root, prefix, paths, outside } = project;
  const top = resolve(root, prefix.replace(/[^/]+/g, '..'));
  const files = [...new Set([...paths, ...outside, ...needed])].map((path) => posix.join(prefix, path));
  const installed = [
    'node_modules',
    `${prefix}node_modules`,
    ...files.flatMap((file) => findInstalledFolder(file) ?? []),
  ];
  const folder = await createTemporaryFolder();
  try {
    const copy = join(await realpath(folder.path), 'repository');
    const copyRoot = join(copy, prefix, '.');
    await mkdir(copyRoot, { recursive: true });
    await copyFiles(
      top,
      copy,
      files.filter((file) => !findInstalledFolder(file)),
    );
    const ignored = await listIgnored(top).catch(() => []);
    await linkUntracked(top, copy, [...new Set([...ignored, ...installed])]);

    const undo: (() => Promise<void>)[] = [];
    async function edit(next: FileEdits): Promise<ProjectFiles> {
      for (const step of undo.splice(0).reverse()) await step();
      const gone = new Set<string>();
      for (const [path, text] of next) {
        const file = await locateInCopy(copy, join(copyRoot, path));
        // The file itself may be a link, whose target must stay as it is. So it is moved aside, and never written to.
        const aside = join(copy, '..', `edited-${undo.length}`);
        const existed = (await lstatIfPresent(file)) !== undefined;
        if (existed) await rename(file, aside);
        undo.push(() => (existed ? rename(aside, file) : rm(file, { force: true })));
        if (text === null) gone.add(file).add(join(copyRoot, path));
        else await writeFile(file, text);
      }
      const isKept = (path: string) => !gone.has(join(copyRoot, path));
      return { ...project, root: copyRoot, paths: paths.filter(isKept), outside: outside.filter(isKept) };
    }
    return { project: await edit(edits), edit, remove: folder.remove };
  } catch (error) {
    await folder.remove();
    throw error;
  }
}

/** A search makes several copies, so plain files are copied many at once. The copy has no link yet that a write could follow. */
async function copyFiles(top: string, copy: string, files: string[]): Promise<void> {
  const makeFolder = memoize((folder: string) => mkdir(folder, { recursive: true }));
  const others: string[] = [];
  await pLimit(16).map(files, async (file) => {
    if (!(await lstatIfPresent(join(top, file)))?.isFile()) return void others.push(file);
    await makeFolder(dirname(join(copy, file)));
    await copyFile(join(top, file), join(copy, file), constants.COPYFILE_FICLONE);
  });
  await overlay(top, copy, others);
}

/** Returns the file's path with no linked folder in it. */
async function locateInCopy(copy: string, file: string): Promise<string> {
  const folder = await realpath(dirname(file)).catch(() => '/');
  if (isWithin(copy, folder)) return join(folder, basename(file));
  const message =
    'This file is installed, or behind a link that leads out of the repository, so a copy cannot change it.';
  throw new UsageError({ file: relative(copy, file), message, fix: 'Leave it out.' });
}
