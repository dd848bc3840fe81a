import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { cleanEnv } from './project.ts';

export const refusal = (status, message) => ({ status, json: { message } });

/** Git in a bare repository. The emulator's own commits have other ids than git's, so a checkout could not use them. */
export function bareGit(dir) {
  const env = { ...cleanEnv(dir), GIT_INDEX_FILE: join(dir, 'api-index') };
  const raw = (args, input = '') => execFileSync('git', args, { cwd: dir, env, input, stdio: 'pipe' });
  const git = (...args) => raw(args).toString().trim();
  const find = (name) => {
    try {
      return git('rev-parse', '--verify', '--quiet', name);
    } catch {
      return undefined;
    }
  };
  return { raw, git, find, resetIndex: () => rmSync(env.GIT_INDEX_FILE, { force: true }) };
}

/** GitHub's git data API, served from that repository. */
export function gitRoutes({ raw, git, find, resetIndex }, protectedBranches) {
  const found = (name, describe) => (find(name) ? { json: describe(find(name)) } : refusal(404, 'Not Found'));
  const entry = (line) => {
    const [, mode, type, sha, path] = /^(\S+) (\S+) (\S+)\t(.*)$/s.exec(line);
    return { mode, type, sha, path };
  };
  const setRef = (ref, sha) => {
    git('update-ref', ref, sha);
    return { json: { ref, object: { sha } } };
  };
  return {
    'GET /git/ref/(.+)': (_, ref) => found(`refs/${ref}`, (sha) => ({ object: { sha } })),
    'GET /git/commits/(.+)': (_, id) =>
      found(`${id}^{commit}`, (sha) => ({ sha, tree: { sha: find(`${sha}^{tree}`) } })),
    'GET /git/trees/(.+)': (_, id) =>
      found(`${id}^{tree}`, (sha) => ({
        truncated: false,
        tree: git('ls-tree', '-r', '-t', '-z', sha).split('\0').filter(Boolean).map(entry),
      })),
    'GET /git/blobs/(.+)': (_, id) =>
      found(`${id}^{blob}`, (sha) => ({ content: raw(['cat-file', 'blob', sha]).toString('base64') })),
    'GET /contents/(.+)': ({ query }, path) => found(`${query.get('ref')}:${path}`, (sha) => ({ type: 'file', sha })),
    'GET /compare/(.+)\\.\\.\\.(.+)': (_, base, head) =>
      found(`${base}^{commit}`, (sha) => ({ merge_base_commit: { sha: git('merge-base', sha, head) } })),
    'POST /git/trees': ({ body }) => {
      resetIndex();
      if (body.base_tree) git('read-tree', body.base_tree);
      for (const { path, mode, content } of body.tree) {
        const blob = raw(['hash-object', '-w', '--stdin'], content).toString().trim();
        git('update-index', '--add', '--cacheinfo', mode, blob, path);
      }
      return { json: { sha: git('write-tree') } };
    },
    'POST /git/commits': ({ body }) => ({
      json: { sha: git('commit-tree', body.tree, '-m', body.message, ...body.parents.flatMap((sha) => ['-p', sha])) },
    }),
    'POST /git/refs': ({ body }) =>
      find(body.ref) ? refusal(422, 'Reference already exists') : setRef(body.ref, body.sha),
    'PATCH /git/refs/heads/(.+)': ({ body }, branch) => {
      const ref = `refs/heads/${branch}`;
      if (protectedBranches.has(branch)) return refusal(422, 'Protected branch update failed');
      if (!body.force && git('rev-list', ref, '--not', body.sha)) return refusal(422, 'Update is not a fast forward');
      return setRef(ref, body.sha);
    },
  };
}
