export const refusal = (status, message) => ({ status, json: { message } });

/**
 * GitHub's git data API, served from a bare repository. The emulator's own commits have other ids than git's, so a
 * checkout could not use them.
 */
export function gitRoutes(bare, protectedBranches, onMove) {
  const { git, find } = bare;
  const found = (sha, describe) => (sha ? { json: describe(sha) } : refusal(404, 'Not Found'));
  const setRef = (ref, sha) => {
    if (!find(sha)) return refusal(422, 'Object does not exist');
    bare.setRef(ref, sha);
    return { json: { ref, object: { sha } } };
  };
  return {
    'GET /git/ref/(.+)': (_, ref) => found(find(`refs/${ref}`), (sha) => ({ object: { sha } })),
    'GET /git/commits/(.+)': (_, id) =>
      found(find(id), (sha) => ({
        sha,
        tree: { sha: bare.findTree(sha) },
        message: String(bare.readObject(sha)).split('\n\n')[1],
      })),
    'GET /git/trees/(.+)': (_, id) => found(find(id), (sha) => ({ truncated: false, tree: bare.listTree(sha) })),
    'GET /git/blobs/(.+)': (_, id) => found(find(id), (sha) => ({ content: bare.readObject(sha).toString('base64') })),
    'GET /contents/(.+)': ({ query }, path) =>
      found(bare.findFile(query.get('ref'), path), (sha) => ({ type: 'file', sha })),
    'GET /compare/(.+)\\.\\.\\.(.+)': (_, base, head) =>
      found(find(base), (sha) => ({ merge_base_commit: { sha: git('merge-base', sha, head) } })),
    'POST /git/trees': ({ body }) => ({ json: { sha: body.tree.reduce(bare.addFile, body.base_tree) } }),
    'POST /git/commits': ({ body }) => ({ json: { sha: bare.writeCommit(body) } }),
    'POST /git/refs': ({ body }) =>
      find(body.ref) ? refusal(422, 'Reference already exists') : setRef(body.ref, body.sha),
    'PATCH /git/refs/heads/(.+)': ({ body, login }, branch) => {
      const ref = `refs/heads/${branch}`;
      if (protectedBranches.has(branch)) return refusal(422, 'Protected branch update failed');
      if (!body.force && git('rev-list', ref, '--not', body.sha)) return refusal(422, 'Update is not a fast forward');
      const reply = setRef(ref, body.sha);
      onMove(branch, login);
      return reply;
    },
  };
}
