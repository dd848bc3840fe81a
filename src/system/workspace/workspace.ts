import { cpSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { join } from 'node:path';
import type { Workspace } from '../../core/agent.ts';
import { AttemptError, errorMessage } from '../../core/errors.ts';
import { createTemporaryFolder, type TemporaryFolder } from '../reaper/reaper.ts';
import { copyInto } from './copy.ts';
import { diffFolders } from './diff.ts';
import { commitAll } from './git.ts';

/** The files that a coding CLI's workspace contains in addition to the case's fixture. */
export interface WorkspaceHarness {
  root: string;
  files: string[];
  /** The files of its plugins, which stay outside the workspace. */
  pluginFiles: string[];
  /** May this file be copied in? `fixture` is given when it was reached through the case's own fixture folder. */
  admits(realPath: string, fixture?: string): boolean;
}

async function copyFiles(target: string, files: Iterable<string>, harness: WorkspaceHarness) {
  for (const file of files) await copyInto(join(target, file), join(harness.root, file), harness);
}

/** Creates the folder that workspaces are copied from: the fixture folder, and for a coding CLI its harness and a repository. */
export async function makeTemplate(fixture?: string, harness?: WorkspaceHarness): Promise<TemporaryFolder> {
  const template = await createTemporaryFolder();
  try {
    if (fixture) {
      const real = await realpath(fixture);
      const admits = (file: string) => harness?.admits(file, real) ?? true;
      await copyInto(template.path, real, { admits, linksWithin: real });
    }
    if (harness) {
      // The harness is what is being measured, so its files replace the fixture's.
      await copyFiles(template.path, harness.files, harness);
      await commitAll(template.path);
    }
    return template;
  } catch (error) {
    await template.remove();
    throw error;
  }
}

/** Copies the whole harness, with its plugins and without a fixture or a repository. */
export async function copyHarness(harness: WorkspaceHarness): Promise<TemporaryFolder> {
  const copy = await createTemporaryFolder();
  try {
    await copyFiles(copy.path, new Set([...harness.files, ...harness.pluginFiles]), harness);
    return copy;
  } catch (error) {
    await copy.remove();
    throw error;
  }
}

const copyFolder = (from: string, to: string) =>
  // With their times kept, the files still match the index of the template's repository.
  cpSync(from, to, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true });

/** Opens a copy of the template, which is made only when someone asks for the path. With no template it is empty. */
export function openWorkspace(template?: () => Promise<TemporaryFolder>): Workspace {
  let start: string | undefined;
  let folder: TemporaryFolder | undefined;
  let snapshot: TemporaryFolder | undefined;
  let made: Promise<string> | undefined;
  const make = async () => {
    start = (await template?.())?.path;
    folder = await createTemporaryFolder();
    if (start) copyFolder(start, folder.path);
    return folder.path;
  };

  return {
    path() {
      made ??= make();
      return made;
    },
    async markStart() {
      made ??= make();
      const path = await made;
      snapshot = await createTemporaryFolder();
      start = snapshot.path;
      copyFolder(path, start);
    },
    async diff() {
      const end = await made;
      if (!end) return { patch: '', files: [] };
      return diffFolders(start, end).catch((error) => {
        throw new AttemptError('agent', `the workspace's changes could not be read: ${errorMessage(error)}`);
      });
    },
    async remove() {
      if (!made) return;
      // The caller of `path` already got any error. A half-made folder must still be removed.
      await made.catch(() => {});
      await Promise.all([folder?.remove(), snapshot?.remove()]);
    },
  };
}
