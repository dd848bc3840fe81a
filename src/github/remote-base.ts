import { posix } from 'node:path';
import { type Base, openBase } from '../system/git/base.ts';
import { gitPaths, readProjectPrefix, toProjectPath } from '../system/git/git.ts';
import { type GitHub, withPermission } from './client.ts';
import { readBlob } from './commit-files.ts';

const symlink = '120000';

/**
 * Reads a base commit that the checkout lacks through the API. It compares whole trees, because the API's lists of
 * changed files stop at 3,000 and change when the pull request does.
 */
export async function readRemoteBase(github: GitHub, root: string, commit: string): Promise<Base> {
  const { data } = await withPermission('contents: read', () =>
    github.api.rest.git.getTree({ ...github.repo, tree_sha: commit, recursive: 'true' }),
  );
  if (data.truncated) throw new Error('the repository has more files than the API lists');

  const prefix = await readProjectPrefix(root);
  const files = data.tree.filter(({ type }) => type !== 'tree');
  const before = new Map(files.map((file) => [toProjectPath(prefix, file.path), file]));
  const after = new Map<string, string>();
  for (const line of await gitPaths(root, ['ls-tree', '-r', '-z', '--full-tree', 'HEAD'])) {
    after.set(toProjectPath(prefix, line.slice(line.indexOf('\t') + 1)), line.slice(0, line.indexOf('\t')));
  }
  const differs = (path: string) => {
    const file = before.get(path);
    return after.get(path) !== (file && `${file.mode} ${file.type} ${file.sha}`);
  };
  const committed = [...before.keys(), ...after.keys()].filter(differs);
  const links = [...before].filter(([, { mode }]) => mode === symlink).map(([path]) => `${path}/`);

  return {
    commit,
    changed: [...new Set([...committed, ...(await openBase(root, 'HEAD')).changed])].sort(),
    async read(path) {
      const name = posix.normalize(path);
      if (links.some((link) => `${name}/`.startsWith(link))) {
        throw new Error(`${name} is behind a symbolic link at the base. Check out with \`fetch-depth: 0\`.`);
      }
      const file = before.get(name);
      return file && readBlob(github, file.sha);
    },
  };
}
