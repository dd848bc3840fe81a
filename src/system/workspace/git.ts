import { createHash } from 'node:crypto';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describeExit, runProcess } from '../process.ts';

export async function isolatedGit(
  cwd: string,
  args: string[],
  variables: Record<string, string> = {},
  input = '',
): Promise<string> {
  // With no HOME, none of the user's settings, hooks or ignore rules apply.
  const env = { PATH: process.env.PATH ?? '', GIT_CONFIG_NOSYSTEM: '1', ...variables };
  const result = await runProcess({ command: ['git', ...args], cwd, env, input });
  if (result.code !== 0) throw new Error(describeExit('git', result));
  return result.stdout;
}

/** Writes the smallest valid repository (see gitrepository-layout). `git init` would need one more process. */
export async function createRepository(gitDir: string, files: Record<string, string>): Promise<void> {
  await Promise.all(['objects', 'refs', 'info'].map((folder) => mkdir(join(gitDir, folder), { recursive: true })));
  const all = Object.entries({ HEAD: 'ref: refs/heads/main\n', ...files });
  await Promise.all(all.map(([file, text]) => writeFile(join(gitDir, file), text)));
}

/** Files are stored in one pack, which is quicker to write and to remove than an object for each. */
export const inOnePack = ['-c', 'core.bigFileThreshold=0', '-c', 'core.fsync=none'];

/** A copy of the repository has other inodes and change times, so by default git would see every file as modified. */
const config = `[core]
\tcheckStat = minimal
\ttrustctime = false
[user]
\tname = agent
\temail = agent@example.com
`;

/**
 * A coding CLI shows the model the latest commits. With one date for the whole day they get the same ids in every
 * attempt, so attempts can share the prompt cache.
 */
export function getCommitVariables(): Record<string, string> {
  const person = {
    NAME: 'agent',
    EMAIL: 'agent@example.com',
    DATE: `${new Date().toISOString().slice(0, 10)}T00:00:00Z`,
  };
  return Object.fromEntries(
    ['AUTHOR', 'COMMITTER'].flatMap((role) =>
      Object.entries(person).map(([key, value]) => [`GIT_${role}_${key}`, value]),
    ),
  );
}

/** Gives the agent a repository of its own to work in, with everything committed. */
export async function commitAll(workspace: string, { hasFixedId = false } = {}): Promise<void> {
  await createRepository(join(workspace, '.git'), { config: hasFixedId ? `${config}[core]\n\tabbrev = 4\n` : config });
  await isolatedGit(workspace, [...inOnePack, 'add', '--all']);
  const commit = ['-c', 'maintenance.auto=false', 'commit', '--quiet', '--allow-empty', '--message=Start'];
  await isolatedGit(workspace, commit, getCommitVariables());
  if (hasFixedId) await fixShortId(workspace);
}

/**
 * Gives the commit a short id that does not depend on its files, so that the model is sent the same after an edit that
 * it does not read. A header is counted up until the id starts with the first four digits that no other object has.
 */
async function fixShortId(workspace: string): Promise<void> {
  const objects = await isolatedGit(workspace, ['cat-file', '--batch-all-objects', '--batch-check=%(objectname)']);
  const taken = new Set(objects.match(/^.{4}/gm));
  let wanted = 0xa000;
  while (wanted < 0xffff && taken.has(wanted.toString(16))) wanted++;
  const commit = await isolatedGit(workspace, ['cat-file', 'commit', 'HEAD']);
  for (let count = 0; ; count++) {
    const text = commit.replace('\n\n', `\ncount ${count}\n\n`);
    const id = createHash('sha1').update(`commit ${text.length}\0${text}`).digest('hex');
    if (!id.startsWith(wanted.toString(16))) continue;
    await isolatedGit(workspace, ['hash-object', '-w', '-t', 'commit', '--stdin'], {}, text);
    // The log of refs would show the commit that this one replaces.
    await rm(join(workspace, '.git/logs'), { recursive: true, force: true });
    return writeFile(join(workspace, '.git/refs/heads/main'), `${id}\n`);
  }
}

/** Lists the latest commits of a workspace, and none if it has no repository. */
export async function listCommits(workspace: string): Promise<string[]> {
  const ids = await isolatedGit(workspace, ['--git-dir=.git', 'rev-list', '--all', '--max-count=50']).catch(() => '');
  return ids.split('\n').filter(Boolean);
}
