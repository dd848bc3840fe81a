import { join, posix, relative } from 'node:path';
import type { Problem } from '../../core/errors.ts';
import { normalizePath } from '../../system/files/paths.ts';
import { isFolder, listFilesUnder, readText } from '../../system/files/read.ts';
import { findRepositoryRoot } from '../../system/git/git.ts';

const folder = '.github/workflows';

/** Finds the steps that still have the placeholder which `init` writes. GitHub cannot start such a job. */
export async function findPlaceholders(root: string): Promise<Problem[]> {
  const top = await findRepositoryRoot(root);
  const files = isFolder(join(top, folder)) ? listFilesUnder(top, folder).filter((file) => /\.ya?ml$/.test(file)) : [];
  const problems: Problem[] = [];
  for (const file of files) {
    const lines = (await readText(join(top, file)))?.split('\n') ?? [];
    const index = lines.findIndex((line) => /^[\s-]*uses:\s*["']?OWNER\/passbar@/.test(line));
    if (index < 0) continue;
    problems.push({
      file: posix.join(normalizePath(relative(root, top)), file),
      line: index + 1,
      message: 'This workflow still has the placeholder `OWNER`, so GitHub cannot run it.',
      fix: 'Replace `OWNER` with the account that hosts passbar.',
    });
  }
  return problems;
}
