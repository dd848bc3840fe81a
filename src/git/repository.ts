import { resolve } from 'node:path';
import { git } from './git.ts';

/** The top of the repository that holds a project. Outside git, the project's own root. */
export const repositoryRoot = async (root: string): Promise<string> =>
  resolve(root, (await git(root, ['rev-parse', '--show-cdup']).catch(() => '')).trim());
