import { type GitOptions, git, gitConfig } from './git.ts';

const fetchTimeoutMs = 120_000;

/** Sends the token to that server and no other, in place of any that the checkout left in its config. */
export function gitCredentials(serverUrl: string, token: string): Record<string, string> {
  const header = `http.${serverUrl}/.extraheader`;
  const basic = Buffer.from(`x-access-token:${token}`).toString('base64');
  return gitConfig([
    [header, ''],
    [header, `Authorization: basic ${basic}`],
  ]);
}

/** Reads the commit itself, since `HEAD^` does not resolve in a checkout of depth 1. */
export async function readCommitWithParents(root: string): Promise<{ sha: string; parents: string[] }> {
  const [sha, text] = await Promise.all([git(root, ['rev-parse', 'HEAD']), git(root, ['cat-file', 'commit', 'HEAD'])]);
  const [header = ''] = text.split('\n\n');
  return { sha: sha.trim(), parents: header.match(/(?<=^parent )\w+$/gm) ?? [] };
}

export const isShallow = async (root: string): Promise<boolean> =>
  (await git(root, ['rev-parse', '--is-shallow-repository'])).trim() === 'true';

/** Says whether a git command, such as `cat-file -e`, exits with code 0. */
export const gitSucceeds = (root: string, args: string[], options?: GitOptions): Promise<boolean> =>
  git(root, args, options).then(
    () => true,
    () => false,
  );

/** Fetches from origin. A shallow clone gets one commit, or with `history` all of them; a full clone stays full. */
export async function fetchRef(root: string, ref: string, options: GitOptions & { history?: boolean }): Promise<void> {
  const depth = (await isShallow(root)) ? [options.history ? '--unshallow' : '--depth=1'] : [];
  const args = [
    'fetch',
    '--quiet',
    '--no-tags',
    '--no-recurse-submodules',
    '--no-auto-gc',
    ...depth,
    '--',
    'origin',
    ref,
  ];
  await git(root, args, { ...options, timeout: fetchTimeoutMs });
}

/** Lists the branches on origin, each with its commit. */
export async function listRemoteBranches(root: string, options: GitOptions): Promise<Map<string, string>> {
  const listed = await git(root, ['ls-remote', '--heads', 'origin'], { ...options, timeout: fetchTimeoutMs });
  return new Map(
    [...listed.matchAll(/^(\w+)\trefs\/heads\/(.+)$/gm)].map(([, commit = '', name = '']) => [name, commit]),
  );
}
