import { posix } from 'node:path';
import { errorMessage, UsageError } from '../../core/errors.ts';
import type { Change } from '../../core/harness.ts';
import { type GitOptions, git, gitPaths, readProjectPrefix, toProjectPath } from './git.ts';

/** This is the commit that a change is measured against. Paths start at the project root, so some start with `../`. */
export interface Base extends Change {
  commit: string;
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
  return {
    commit,
    changed: [...new Set([...tracked, ...untracked])].map((path) => toProjectPath(prefix, path)).sort(),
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
