import { join } from 'node:path';
import type { Problem } from '../../core/errors.ts';
import { toProjectPath } from '../../system/files/paths.ts';
import { isFile, isFolder, listFilesUnder, readText } from '../../system/files/read.ts';
import { findRepositoryRoot } from '../../system/git/git.ts';

export interface Workflow {
  file: string;
  /** With the lines that are comments left empty. */
  text: string;
}

export async function readWorkflows(root: string): Promise<Workflow[]> {
  const folder = join(await findRepositoryRoot(root), '.github/workflows');
  const files = isFolder(folder) ? listFilesUnder(folder, '.').map((file) => join(folder, file)) : [];
  const paths = files.filter((path) => /\.ya?ml$/.test(path) && isFile(path));
  const read = async (path: string) => (await readText(path))?.replace(/^[ \t]*#.*/gm, '') ?? '';
  return Promise.all(paths.map(async (path) => ({ file: toProjectPath(root, path), text: await read(path) })));
}

export const isNightly = ({ text }: Workflow): boolean => /\bschedule\s*:/.test(text) && /passbar|\bdrift\b/.test(text);

/** Finds the steps that still have the placeholder which `init` writes. GitHub cannot start such a job. */
export function findPlaceholders(workflows: Workflow[]): Problem[] {
  const message = 'This workflow still has the placeholder `OWNER`, so GitHub cannot run it.';
  return workflows.flatMap(({ file, text }) => {
    const line = text.split('\n').findIndex((each) => /^[\s-]*uses:\s*["']?OWNER\/passbar@/.test(each)) + 1;
    return line > 0 ? { file, line, message, fix: 'Replace `OWNER` with the account that hosts passbar.' } : [];
  });
}
