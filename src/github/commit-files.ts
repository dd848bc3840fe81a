import { errorMessage } from '../core/errors.ts';
import { type GitHub, getHttpStatus, isDenied, orMissing, withPermission } from './client.ts';

interface Commit {
  branch: string;
  /** If this is undefined, the branch starts with no history. */
  parent: string | undefined;
  /** These are texts by their paths from the repository's root. The parent's other files are kept. */
  files: Record<string, string>;
  message: string;
  /** If this is set, the commit replaces whatever the branch has. */
  replace?: boolean;
}

const workflowAdvice =
  "That happens if a workflow file changed during the run, because the workflow's own token may not write workflows. " +
  'Start a new run, or pass the token of an App with the `workflows` permission as `github-token`.';

/** The branch is no longer where the commit was built on. */
export class BranchMoved extends Error {}

export async function readBranchHead({ api, repo }: GitHub, branch: string): Promise<string | undefined> {
  return (await orMissing(api.rest.git.getRef({ ...repo, ref: `heads/${branch}` })))?.data.object.sha;
}

export async function findMergeBase({ api, repo }: GitHub, target: string, head: string): Promise<string> {
  const { data } = await api.rest.repos.compareCommitsWithBasehead({
    ...repo,
    basehead: `${target}...${head}`,
    per_page: 1,
  });
  return data.merge_base_commit.sha;
}

async function readBlob({ api, repo }: GitHub, sha: string): Promise<string> {
  const { data } = await api.rest.git.getBlob({ ...repo, file_sha: sha });
  return new TextDecoder().decode(Buffer.from(data.content, 'base64'));
}

/** Returns the id of a file's blob at a commit or branch. */
async function findBlob({ api, repo }: GitHub, ref: string, path: string): Promise<string | undefined> {
  const file = (await orMissing(api.rest.repos.getContent({ ...repo, path, ref })))?.data;
  return file && !Array.isArray(file) ? file.sha : undefined;
}

/** It reads the blob, because the contents API leaves out the text of a file over 1 MB. */
export async function readFileAt(github: GitHub, commit: string, path: string): Promise<string | undefined> {
  const blob = await findBlob(github, commit, path);
  return blob && readBlob(github, blob);
}

/** Commits to a branch, creating it if need be, and returns the commit. By default it only fast-forwards. */
export function commitFiles(
  github: GitHub,
  { branch, parent, files, message, replace = false }: Commit,
): Promise<string> {
  const { api, repo } = github;
  return withPermission('contents: write', async () => {
    const before = parent ? await api.rest.git.getCommit({ ...repo, commit_sha: parent }) : undefined;
    const tree = await api.rest.git.createTree({
      ...repo,
      base_tree: before?.data.tree.sha,
      tree: Object.entries(files).map(([path, content]) => ({ path, content, mode: '100644', type: 'blob' })),
    });
    // With no author given, GitHub signs the commit and shows it as verified.
    const parents = parent ? [parent] : [];
    const { sha } = (await api.rest.git.createCommit({ ...repo, message, tree: tree.data.sha, parents })).data;
    await advance(github, { branch, parent, replace }, sha);
    return sha;
  });
}

async function advance(
  github: GitHub,
  { branch, parent, replace }: Pick<Commit, 'branch' | 'parent' | 'replace'>,
  sha: string,
): Promise<void> {
  const { api, repo } = github;
  const moved = new BranchMoved(`The branch \`${branch}\` has moved since it was read.`);
  const head = await readBranchHead(github, branch);
  // A branch that was reset to an older commit would accept a fast-forward, and get back what was taken off it.
  if (head && head !== parent && !replace) throw moved;
  try {
    if (head) await api.rest.git.updateRef({ ...repo, ref: `heads/${branch}`, sha, force: replace });
    else await api.rest.git.createRef({ ...repo, ref: `refs/heads/${branch}`, sha });
  } catch (error) {
    // The token has just written the commit, so it does not lack `contents: write`.
    if (isDenied(error))
      throw new Error(`GitHub refused to move the branch \`${branch}\`: ${errorMessage(error)}. ${workflowAdvice}`);
    if (getHttpStatus(error) !== 422 && getHttpStatus(error) !== 409) throw error;
    const now = await readBranchHead(github, branch);
    // The first try may have been carried out although its reply was lost.
    if (now !== sha) throw now === head ? error : moved;
  }
}
