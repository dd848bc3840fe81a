import { mkdir, realpath, rm, writeFile } from 'node:fs/promises';
import { dirname, join, posix, relative, resolve } from 'node:path';
import { UsageError } from '../../core/errors.ts';
import type { ProjectFiles } from '../../core/harness.ts';
import { isWithin } from '../files/paths.ts';
import { createTemporaryFolder } from '../reaper/reaper.ts';
import { listIgnored, overlay } from './tree.ts';
import { findInstalledFolder, linkUntracked } from './untracked.ts';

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
    await overlay(
      top,
      copy,
      files.filter((file) => !findInstalledFolder(file)),
    );
    const ignored = await listIgnored(top).catch(() => []);
    await linkUntracked(top, copy, [...new Set([...ignored, ...installed])]);

    let edited: string[] = [];
    async function edit(next: FileEdits): Promise<ProjectFiles> {
      await overlay(top, copy, edited);
      edited = [...next.keys()].map((path) => posix.join(prefix, path));
      for (const [path, text] of next) await editFile(copy, join(copyRoot, path), text);
      const isKept = (path: string) => next.get(path) !== null;
      return { ...project, root: copyRoot, paths: paths.filter(isKept), outside: outside.filter(isKept) };
    }
    return { project: await edit(edits), edit, remove: folder.remove };
  } catch (error) {
    await folder.remove();
    throw error;
  }
}

async function editFile(copy: string, file: string, text: string | null): Promise<void> {
  if (!isWithin(copy, await realpath(dirname(file)).catch(() => '/'))) {
    const message =
      'This file is installed, or behind a link that leads out of the repository, so a copy cannot change it.';
    throw new UsageError({ file: relative(copy, file), message, fix: 'Leave it out.' });
  }
  // The file itself may be a link, whose target must stay as it is.
  await rm(file, { force: true });
  if (text !== null) await writeFile(file, text);
}
