import { rm } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { errorMessage, UsageError } from '../core/errors.ts';
import type { Change, ProjectFiles } from '../core/harness.ts';
import { memoize } from '../core/memoize.ts';
import { readText } from '../system/files/read.ts';
import type { GitOptions } from '../system/git/git.ts';
import { findRepositoryRoot, fromGitPath, git, gitPaths, readProjectPrefix } from '../system/git/git.ts';
import { writePythonRedirect } from '../system/python-redirect.ts';
import { markFolder } from '../system/workspace/scan.ts';
import type { Checkout } from './checkout.ts';
import { createCheckout, exclude, overlay, refreshIndex, revertPaths, writeTree } from './checkout.ts';
import { copyFiles, type SharedFiles } from './copy-files.ts';
import { findInstalledChanges, findInstalledFolder } from './dependencies.ts';
import { findTop } from './files.ts';
import { planInstalls, replaces } from './installs.ts';
import {
  copyUntracked,
  envFile,
  isVirtualEnvironment,
  linkOuterPackages,
  linkUntracked,
  listIgnored,
  selectLent,
} from './lending.ts';

/** One version of the project. Paths start at the project root, so some start with `../`. */
export interface Revision {
  /** Returns a file's text, or undefined if this version has no such file. */
  read(path: string): Promise<string | undefined>;
  checkout(): Promise<Checkout>;
}

/** The commit that a change is measured against, and how the working tree differs from it. */
export interface Base extends Revision, Change {
  commit: string;
  checkout(options?: BaseCopyOptions): Promise<Checkout>;
  /** Says what a copy borrows from the working tree. Rejects if no true copy can be made. */
  inspect(): Promise<Borrowed>;
}

interface BaseCopyOptions {
  /** These changed files are as in the working tree. */
  kept?: string[];
  /** The copy gets `keep`. */
  isReusable?: boolean;
  /** The copy has only these files, and borrows nothing. */
  only?: string[];
  /** Programs will run in the copy, so nothing in it may lead back to the checkout. Any other copy is only for reading. */
  run?: {
    /** The changed dependency files whose packages the copy must install for itself. */
    reinstall: string[];
    /** A command of the user's will install and build in the copy. */
    hasSetup: boolean;
  };
}

export interface Borrowed {
  /** The changed files, installed packages aside. */
  sources: string[];
  /** Those of them that say which packages are installed. */
  installed: string[];
  /** Whether git ignores a file, so that it cannot be had as it was at the commit. Installed packages do not count. */
  isIgnored(path: string): boolean;
}

export async function withCheckout<T>(copy: Promise<Checkout>, use: (root: string) => Promise<T>): Promise<T> {
  const { root, remove } = await copy;
  return use(root).finally(remove);
}

/** The project as it is now, in git or not. A copy gets the `needed` files even if they are build output. */
export function openWorkingTree(
  { root, prefix, paths, outside }: ProjectFiles,
  needed: string[] = [],
  shared?: SharedFiles,
): Revision {
  const top = findTop({ root, prefix });
  const files = [...new Set([...paths, ...outside, ...needed])].map((path) => posix.join(prefix, path));
  const installed = [
    'node_modules',
    `${prefix}node_modules`,
    ...files.flatMap((file) => findInstalledFolder(file) ?? []),
  ];
  const sources = files.filter((file) => !findInstalledFolder(file));
  return {
    read: (path) => readText(join(root, path)),
    checkout: () =>
      createCheckout(prefix, async (copy) => {
        await copyFiles(top, copy, sources, shared);
        await prepareToRun(top, copy);
        return {
          ignored: await copyUntracked(
            top,
            copy,
            selectLent([...(await listIgnored(top).catch(() => [])), ...installed]),
          ),
        };
      }),
  };
}

async function prepareToRun(top: string, copy: string): Promise<void> {
  await Promise.all([linkOuterPackages(top, copy), writePythonRedirect(top, copy)]);
}

/** The `options` go to every call to git, since a partial clone fetches as it reads. */
export async function openBase(root: string, ref: string, options: GitOptions = {}): Promise<Base> {
  const commit = await resolveCommit(root, ref);
  const diff = ['diff', '--name-only', '-z', '--no-renames', '--no-relative', '--ignore-submodules=none', commit, '--'];
  const [prefix, tracked, untracked] = await Promise.all([
    readProjectPrefix(root),
    gitPaths(root, diff, options),
    gitPaths(root, ['ls-files', '-z', '--others', '--exclude-standard', '--full-name', '--', ':/']),
  ]);
  const change: Change = {
    changed: [...new Set([...tracked, ...untracked])].map((path) => fromGitPath(prefix, path)).sort(),
    async read(path) {
      // Only a name with a line break needs -z, which git has had since 2.38.
      const [flags, end] = /[\r\n]/.test(prefix + path) ? [['-z'], '\0'] : [[], '\n'];
      const reply = await git(root, ['cat-file', '--batch=%(objecttype)', '--follow-symlinks', ...flags], {
        ...options,
        input: `${commit}:${posix.join(prefix, path)}${end}`,
      });
      return reply.startsWith('blob\n') ? reply.slice('blob\n'.length, -1).replace(/^\uFEFF/, '') : undefined;
    },
  };
  return { commit, ...change, ...prepareCopies(root, prefix, commit, change) };
}

const getEntryPath = (entry: string) => entry.slice(entry.indexOf('\t') + 1);

function prepareCopies(
  root: string,
  prefix: string,
  commit: string,
  change: Change,
): Pick<Base, 'checkout' | 'inspect'> {
  const fromTop = (path: string) => posix.join(prefix, path);
  const getTop = memoize(() => findRepositoryRoot(root));
  const listTree = memoize(() => gitPaths(root, ['ls-tree', '-z', '-r', '--full-tree', commit]));
  const changed = change.changed.map(fromTop);
  const survey = memoize(async () => {
    const top = await getTop();
    const submodules = (await listTree()).flatMap((entry) => /^160000 .*?\t(.*)/s.exec(entry)?.[1] ?? []);
    const sources = change.changed.filter((path) => !findInstalledFolder(path));
    const installed = await findInstalledChanges(top, prefix, { ...change, changed: sources });
    return { submodules, sources, installed, ignored: await listIgnored(top) };
  });

  async function fill(copy: string, { kept = [], only, run }: BaseCopyOptions) {
    const [top, entries] = await Promise.all([getTop(), listTree()]);
    const wanted = only && new Set(only.map(fromTop));
    await writeTree(
      top,
      copy,
      entries.filter((entry) => wanted?.has(getEntryPath(entry)) ?? true),
    );
    if (only) return {};
    const { submodules, ignored, installed } = await survey();
    for (const path of submodules) await rm(join(copy, path), { recursive: true, force: true });
    await overlay(top, copy, kept.map(fromTop));
    const untracked = selectLent([...ignored, ...changed.flatMap((path) => findInstalledFolder(path) ?? [])]);
    await exclude(copy, [...untracked, ...ignored, ...(run ? [] : submodules)]);
    if (!run) {
      await Promise.all([linkUntracked(top, copy, [...submodules, ...untracked]), linkOuterPackages(top, copy)]);
      return {};
    }
    const installs = await planInstalls(top, copy, run.reinstall.map(fromTop), untracked);
    const isLent = (path: string) =>
      run.hasSetup
        ? (envFile.test(path) && !isVirtualEnvironment(join(top, path))) ||
          (posix.basename(path) === 'node_modules' && installed.length === 0)
        : !installs.some((install) => replaces(copy, install, path));
    const lend = (paths: string[]) => copyUntracked(top, copy, paths, { isPrivate: run.hasSetup });
    await Promise.all([lend(submodules), prepareToRun(top, copy)]);
    return { installs, ignored: await lend(untracked.filter(isLent)) };
  }

  async function checkout(options: BaseCopyOptions = {}): Promise<Checkout> {
    const copy = await createCheckout(prefix, (folder) => fill(folder, options));
    if (!options.isReusable) return copy;
    await refreshIndex(copy.top);
    let present = options.kept ?? [];
    const mark = markFolder(copy.top);
    async function keep(kept: string[]): Promise<boolean> {
      if (!mark.reset()) return false;
      const top = await getTop();
      const reverted = present.filter((path) => !kept.includes(path)).map(fromTop);
      const tracked = (await listTree()).map(getEntryPath).filter((path) => reverted.includes(path));
      await revertPaths(top, copy.top, reverted, tracked);
      await overlay(top, copy.top, kept.map(fromTop));
      mark.accept([...reverted, ...kept.map(fromTop), '.git/index']);
      present = kept;
      return true;
    }
    return { ...copy, keep };
  }

  return {
    checkout,
    async inspect() {
      const { submodules, sources, installed, ignored } = await survey();
      const moved = submodules.find((path) => changed.includes(path));
      if (moved) throw new Error(`the submodule ${moved} changed`);
      const covers = (path: string) => (entry: string) =>
        entry.endsWith('/') ? path.startsWith(entry) : path === entry;
      const isIgnored = (file: string) => !findInstalledFolder(file) && ignored.some(covers(fromTop(file)));
      return { sources, installed, isIgnored };
    },
  };
}

/** Opens the commit where the working tree's history left `ref`. */
export async function openMergeBase(root: string, ref: string): Promise<Base> {
  const other = await resolveCommit(root, ref);
  const commit = await git(root, ['merge-base', 'HEAD', other]).catch(() => {
    throw new UsageError({
      message: `HEAD and "${ref}" have no commit in common.`,
      fix: 'In a shallow clone, run `git fetch --unshallow`. Otherwise name the branch that this one will be merged into.',
    });
  });
  return openBase(root, commit.trim());
}

async function resolveCommit(root: string, ref: string): Promise<string> {
  try {
    return (await git(root, ['rev-parse', '--verify', '--end-of-options', `${ref}^{commit}`])).trim();
  } catch (error) {
    throw new UsageError({
      message: `The base "${ref}" is not a commit in ${root} (${errorMessage(error)}).`,
      fix: 'Run inside a git repository and name a branch, tag or commit that it has, such as origin/main. You may need `git fetch` first.',
    });
  }
}
