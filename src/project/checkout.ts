import { realpathSync } from 'node:fs';
import { cp, lutimes, mkdir, realpath, rename, rm, rmdir, writeFile } from 'node:fs/promises';
import { basename, dirname, join, relative } from 'node:path';
import { UsageError } from '../core/errors.ts';
import type { ProjectFiles } from '../core/harness.ts';
import { isWithin, listAncestors } from '../system/files/paths.ts';
import { fromGitPath, git } from '../system/git/git.ts';
import { createTemporaryFolder } from '../system/reaper/reaper.ts';
import { removeLargeFolder } from '../system/workspace/copy.ts';
import type { Install } from './installs.ts';
import { findObstacle, lstatIfPresent } from './lending.ts';

/** By path from the project root: a file's new text, or null to leave the file out. */
export type FileEdits = ReadonlyMap<string, string | null>;

/** A copy of the whole repository, outside the user's folders. A project below its top may import from beside itself. */
export interface Checkout {
  /** The project's root in the copy. */
  root: string;
  top: string;
  /** The files that came from the checkout and that git ignores, packages aside. Each has its time in the copy. */
  ignored: ReadonlyMap<string, number>;
  /** What has to run before the copy has its packages. */
  installs: Install[];
  /** Gives the copy these edits in place of its last ones. */
  edit(edits: FileEdits): Promise<void>;
  /** Makes a reusable copy of the base keep other files. Returns false if it can no longer be made as good as new. */
  keep?(kept: string[]): Promise<boolean>;
  remove(): Promise<void>;
}

/** `fill` is given the copy's top folder, which is empty. Its paths start there. */
export async function createCheckout(
  prefix: string,
  fill: (copy: string) => Promise<Partial<Pick<Checkout, 'ignored' | 'installs'>>>,
): Promise<Checkout> {
  const folder = createTemporaryFolder();
  const copy = join(await realpath(folder.path), 'repository');
  const root = join(copy, prefix, '.');
  let filled: Awaited<ReturnType<typeof fill>>;
  try {
    await mkdir(copy);
    filled = await fill(copy);
    await mkdir(root, { recursive: true });
  } catch (error) {
    await folder.remove();
    throw error;
  }

  const undo: (() => Promise<void>)[] = [];
  async function edit(edits: FileEdits): Promise<void> {
    for (const step of undo.splice(0).reverse()) await step();
    for (const [path, text] of edits) {
      const file = await locateInCopy(copy, join(root, path));
      // The file itself may be a link, whose target must stay as it is. So it is moved aside, and never written to.
      const aside = join(copy, '..', `edited-${undo.length}`);
      const existed = (await lstatIfPresent(file)) !== undefined;
      if (existed) await rename(file, aside);
      undo.push(() => (existed ? restore(aside, file) : rm(file, { force: true })));
      if (text !== null) await writeFile(file, text);
    }
  }
  const ignored = new Map([...(filled.ignored ?? [])].map(([path, time]) => [fromGitPath(prefix, path), time]));
  return { root, top: copy, ignored, installs: filled.installs ?? [], edit, remove: () => removeLargeFolder(folder) };
}

/** With its old time, the file would look older than what was built from its edit. */
async function restore(aside: string, file: string): Promise<void> {
  await rename(aside, file);
  await lutimes(file, new Date(), new Date());
}

/** Edits a copy of the working tree, and returns the project's files as the copy then has them. */
export async function editProject(copy: Checkout, project: ProjectFiles, edits: FileEdits): Promise<ProjectFiles> {
  await copy.edit(edits);
  const removed = [...edits].flatMap(([path, text]) => (text === null ? join(copy.root, path) : []));
  const realPaths = removed.map((file) => join(realpathSync(dirname(file)), basename(file)));
  const gone = new Set([...removed, ...realPaths].map((file) => relative(copy.root, file)));
  const isKept = (path: string) => !gone.has(path);
  const copyOf: ProjectFiles['copyOf'] = {
    project,
    isEdited: true,
    differ: new Set([...edits.keys()].flatMap((path) => [path, ...project.aliases(path).flat()])),
  };
  return {
    ...project,
    copyOf,
    root: copy.root,
    paths: project.paths.filter(isKept),
    outside: project.outside.filter(isKept),
  };
}

/** Returns the file's path with no linked folder in it. */
async function locateInCopy(copy: string, file: string): Promise<string> {
  const folder = await realpath(dirname(file)).catch(() => '/');
  if (isWithin(copy, folder)) return join(folder, basename(file));
  const message =
    'This file is installed, or behind a link that leads out of the repository, so a copy cannot change it.';
  throw new UsageError({ file: relative(copy, file), message, fix: 'Leave it out.' });
}

/**
 * Writes out these entries of `git ls-tree`. Unlike `git worktree`, this writes nothing in the user's repository and runs
 * none of its hooks.
 */
export async function writeTree(top: string, copy: string, entries: string[]): Promise<void> {
  const gitDir = join(copy, '.git');
  // A repository of its own, so that git tells the copy's files from borrowed ones as it does in the checkout.
  await git(copy, ['init', '--quiet', '--template='], { env: { GIT_DIR: gitDir, GIT_WORK_TREE: copy } });
  const env = { GIT_INDEX_FILE: join(gitDir, 'index') };
  const fillIndex = ['-c', 'core.splitIndex=false', '-c', 'index.sparse=false', 'update-index', '-z', '--index-info'];
  await git(top, fillIndex, { env, input: entries.map((entry) => `${entry}\0`).join('') });
  await git(top, ['checkout-index', '--all', `--prefix=${copy}/`], { env });
}

/** Stores the files' times in the index of a copy from `writeTree`. Without them, git reads every file to list the copy. */
export async function refreshIndex(copy: string): Promise<void> {
  // In a git hook, these variables name the user's repository.
  const env = { GIT_DIR: join(copy, '.git'), GIT_WORK_TREE: copy, GIT_INDEX_FILE: join(copy, '.git/index') };
  await git(copy, ['update-index', '-q', '--refresh'], { env });
}

/** Makes these paths of a copy from `writeTree` as they are in its commit. `tracked` are those that the commit has. */
export async function revertPaths(top: string, copy: string, paths: string[], tracked: string[]): Promise<void> {
  for (const path of paths) {
    if (await findObstacle(copy, path)) continue;
    await remove(join(copy, path));
    for (const folder of listAncestors(dirname(path)).slice(0, -1)) await rmdir(join(copy, folder)).catch(() => {});
  }
  const options = {
    env: { GIT_INDEX_FILE: join(copy, '.git/index') },
    input: tracked.map((path) => `${path}\0`).join(''),
  };
  await git(top, ['checkout-index', '--force', '-z', '--stdin', `--prefix=${copy}/`], options);
}

/** Brings these paths into line with the checkout. Sorted, a file that became a folder comes before what it holds. */
export async function overlay(top: string, copy: string, paths: string[]): Promise<void> {
  for (const path of paths.toSorted()) {
    const blocked = await findObstacle(copy, path);
    const stats = (await findObstacle(top, path)) ? undefined : await lstatIfPresent(join(top, path));
    if (!stats || stats.isDirectory()) {
      if (!blocked) await remove(join(copy, path));
      continue;
    }
    await remove(blocked ?? join(copy, path));
    await mkdir(dirname(join(copy, path)), { recursive: true });
    await cp(join(top, path), join(copy, path), { verbatimSymlinks: true });
  }
}

const remove = (path: string) => rm(path, { recursive: true, force: true });

/** Makes git ignore these paths in a copy. */
export async function exclude(copy: string, paths: string[]): Promise<void> {
  await mkdir(join(copy, '.git/info'));
  await writeFile(
    join(copy, '.git/info/exclude'),
    paths.map((path) => `/${path.replace(/[*?[\\]/g, '\\$&')}\n`).join(''),
  );
}
