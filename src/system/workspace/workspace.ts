import { existsSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { join } from 'node:path';
import type { Workspace } from '../../core/agent.ts';
import { AttemptError, errorMessage } from '../../core/errors.ts';
import { memoize } from '../../core/memoize.ts';
import { makePrivateFolder } from '../files/paths.ts';
import { createTemporaryFolder, nameTemporaryFolder, type TemporaryFolder } from '../reaper/reaper.ts';
import { copyFolder, copyInto, copyListed, removeLargeFolder } from './copy.ts';
import { diffFolders } from './diff.ts';
import { commitAll } from './git.ts';
import { watchFiles } from './scan.ts';

/** The files that a coding CLI's workspace contains in addition to the case's fixture. */
export interface WorkspaceHarness {
  root: string;
  files: string[];
  /** Those of `files` that the instructions only mention, such as source code. A fixture's own version is kept. */
  mentioned: string[];
  /** The files of its plugins, which stay outside the workspace. */
  pluginFiles: string[];
  /** May this file be copied in? `fixture` is given when it was reached through the case's own fixture folder. */
  admits(realPath: string, fixture?: string): boolean;
}

async function copyFiles(target: string, files: Iterable<string>, harness: WorkspaceHarness) {
  for (const file of files) await copyInto(join(target, file), join(harness.root, file), harness);
}

async function fillFolder(fill: (path: string) => Promise<void>): Promise<TemporaryFolder> {
  const folder = createTemporaryFolder();
  try {
    await fill(folder.path);
    return folder;
  } catch (error) {
    await folder.remove();
    throw error;
  }
}

/** Creates the folder that workspaces are copied from: the fixture folder, and for a coding CLI its harness and a repository. */
export const makeTemplate = (fixture?: string, harness?: WorkspaceHarness): Promise<TemporaryFolder> =>
  fillFolder(async (template) => {
    if (fixture) {
      const real = await realpath(fixture);
      const admits = (file: string) => harness?.admits(file, real) ?? true;
      await copyInto(template, real, { admits, linksWithin: real });
    }
    if (!harness) return;
    // The harness is what is being measured, so its files replace the fixture's.
    const kept = new Set(harness.mentioned.filter((file) => existsSync(join(template, file))));
    await copyFiles(
      template,
      harness.files.filter((file) => !kept.has(file)),
      harness,
    );
    await commitAll(template);
  });

/** The same for `workspace: .`, with these files of the project in place of a fixture. */
export const makeRepositoryTemplate = (root: string, files: string[], harness?: WorkspaceHarness) =>
  fillFolder(async (template) => {
    copyListed(template, await realpath(root), files);
    if (!harness) return;
    const copied = new Set(files);
    const missing = harness.files.filter((file) => !copied.has(file) || !existsSync(join(template, file)));
    await copyFiles(template, missing, harness);
    await commitAll(template, { hasFixedId: true });
  });

/** Copies the whole harness, with its plugins and without a fixture or a repository. */
export const copyHarness = (harness: WorkspaceHarness): Promise<TemporaryFolder> =>
  fillFolder((copy) => copyFiles(copy, new Set([...harness.files, ...harness.pluginFiles]), harness));

/** Opens a copy of the template, which is made only when someone asks for the path. With no template it is empty. */
export function openWorkspace(template?: () => Promise<TemporaryFolder>): Workspace {
  const getFolder = memoize(nameTemporaryFolder);
  let start: string | undefined;
  let snapshot: TemporaryFolder | undefined;
  let isUntouched = (_file: string) => false;
  const path = memoize(async () => {
    start = (await template?.())?.path;
    const folder = getFolder().path;
    makePrivateFolder(folder);
    if (start) {
      await copyFolder(start, folder);
      isUntouched = watchFiles(folder);
    }
    return folder;
  });
  const isUnused = () => path.results().length + getFolder.results().length === 0;

  return {
    path,
    reserve: async () => (template ? path() : getFolder().path),
    async markStart() {
      const folder = await path();
      snapshot = createTemporaryFolder();
      start = snapshot.path;
      await copyFolder(folder, start);
      isUntouched = watchFiles(folder);
    },
    async diff() {
      if (isUnused()) return { patch: '', files: [] };
      const end = await path();
      return diffFolders(start, end, isUntouched).catch((error) => {
        throw new AttemptError('agent', `the workspace's changes could not be read: ${errorMessage(error)}`);
      });
    },
    async remove() {
      if (isUnused()) return;
      // The caller of `path` already got any error. A half-made folder must still be removed.
      await Promise.allSettled(path.results());
      const folders = [...getFolder.results(), snapshot];
      await Promise.all(folders.map((each) => each && (start ? removeLargeFolder(each) : each.remove())));
    },
  };
}
