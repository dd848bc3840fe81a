import { createOnce, fetchOwnLogin, type GitHub, orMissing, withPermission } from './client.ts';

export interface Comment {
  pull: number;
  suite: string;
  /** These are the commit that the comment is about, and the run that measured it. */
  commit: string;
  runId: number;
  text: string;
  /** If this is set, an existing comment is updated and no new one is created. */
  quiet: boolean;
}

/** GitHub takes 65,536 characters; the rest is room for the marker. */
export const commentLimit = 64_000;

const stamp = /^<!-- commit (\w+) run (\d+) -->$/m;

/** Keeps one comment on a pull request for each suite. */
export function upsertComment(github: GitHub, { pull, suite, commit, runId, text, quiet }: Comment): Promise<void> {
  const { api, repo } = github;
  const marker = `<!-- passbar check ${encodeURI(suite)} -->`;
  const body = `${marker}\n<!-- commit ${commit} run ${runId} -->\n${text.trimEnd()}`;

  async function find() {
    const comments = await api.paginate(api.rest.issues.listComments, { ...repo, issue_number: pull, per_page: 100 });
    const marked = comments.filter((comment) => comment.body?.startsWith(marker));
    const login = marked.length > 0 && (await fetchOwnLogin(github));
    return marked.find(({ user }) => user?.login === login);
  }
  const create = async () => (await api.rest.issues.createComment({ ...repo, issue_number: pull, body })).data;

  return withPermission('pull-requests: write', async () => {
    const comment = quiet ? await find() : await createOnce(github, find, create);
    if (!comment || comment.body === body) return;
    // A slow or cancelled run must not replace the result of a later push.
    const [, theirCommit, theirRun] = stamp.exec(comment.body ?? '') ?? [];
    if (theirCommit !== commit && Number(theirRun) > runId) return;
    const updated = await orMissing(api.rest.issues.updateComment({ ...repo, comment_id: comment.id, body }));
    if (!updated && !quiet) await createOnce(github, find, create);
  });
}
