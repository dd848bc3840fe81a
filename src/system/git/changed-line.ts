import { git } from './git.ts';
import { readCommitWithParents } from './history.ts';

/** Each hunk's first line and number of lines, on both sides. A side with no lines names the line before the gap. */
async function listHunks(root: string, commits: string[], path: string) {
  const options = ['--unified=0', '--no-color', '--no-ext-diff', '--no-textconv', '--inter-hunk-context=0'];
  const diff = await git(root, ['--literal-pathspecs', 'diff', ...options, ...commits, '--', path]).catch(() => '');
  return [...diff.matchAll(/^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@.*\n((?:[-+\\].*\r?\n)*)/gm)].map(
    ([, oldStart, oldLines = 1, start, lines = 1, text = '']) => ({
      oldEnd: Number(oldStart) + Math.max(0, Number(oldLines) - 1),
      growth: Number(lines) - Number(oldLines),
      start: Number(start),
      isBlank: !/^[-+].*\S/m.test(text),
    }),
  );
}

/** Finds the first line of a file that differs from the base. For deleted lines it is the line before them. */
export async function findChangedLine(root: string, base: string, path: string): Promise<number | undefined> {
  const hunks = await listHunks(root, [base], path);
  const first = hunks.find(({ isBlank }) => !isBlank) ?? hunks[0];
  if (!first) return undefined;
  // GitHub checks out a merge with the base, but counts lines in the pull request's own commit.
  const { parents } = await readCommitWithParents(root);
  const merged = parents[0] === base && parents[1] ? await listHunks(root, ['HEAD', parents[1]], path) : [];
  const above = merged.filter(({ oldEnd }) => oldEnd < first.start);
  return Math.max(
    1,
    above.reduce((line, { growth }) => line + growth, first.start),
  );
}
