import { createOnce, fetchOwnLogin, type GitHub, orMissing, withPermission } from './client.ts';

interface Thread {
  pull: number;
  suite: string;
}

export interface Comment extends Thread {
  /** These are the commit that the comment is about, and the run that measured it. */
  commit: string;
  runId: number;
  text: string;
  /** If this is set, an existing comment is updated and no new one is created. */
  quiet: boolean;
  /** These cases and categories blocked the pull request. The comment also keeps those that it already has. */
  suspects?: string[];
}

/** GitHub takes 65,536 characters. The rest is room for the hidden lines. */
export const commentLimit = 56_000;
const roomForSuspects = 8000;

/** Only the first lines are read, because the text below them quotes what a model said. */
const hiddenLines = /^.*\r?\n<!-- commit (\w+) run (\d+) -->\r?\n(?:<!-- suspects (\[.*\]) -->\r?\n)?/;

function parseBody(body = '') {
  const [hidden = '', commit = '', runId, list = '[]'] = hiddenLines.exec(body) ?? [];
  const parsed = { commit, runId: Number(runId), text: body.slice(hidden.length) };
  try {
    return { ...parsed, suspects: (JSON.parse(list) as unknown[]).map(String) };
  } catch {
    return { ...parsed, suspects: [] };
  }
}

function formatSuspects(suspects: string[]): string {
  if (suspects.length === 0) return '';
  const json = formatHiddenJson(suspects);
  return json.length > roomForSuspects
    ? formatSuspects(suspects.slice(0, Math.floor(suspects.length * 0.9)))
    : `<!-- suspects ${json} -->\n`;
}

/** Writes JSON that cannot end an HTML comment, mention anyone or break a line. */
export const formatHiddenJson = (value: unknown, replacer?: (key: string, value: unknown) => unknown): string =>
  JSON.stringify(value, replacer).replace(
    /[<>@#\u2028\u2029]/g,
    (sign) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

const formatMarker = (suite: string) => `<!-- passbar check ${encodeURI(suite)} -->`;

async function findOwnComment(github: GitHub, { pull, suite }: Thread) {
  const { api, repo } = github;
  const comments = await api.paginate(api.rest.issues.listComments, { ...repo, issue_number: pull, per_page: 100 });
  const marked = comments.filter((comment) => comment.body?.startsWith(formatMarker(suite)));
  const login = marked.length > 0 && (await fetchOwnLogin(github));
  return marked.find(({ user }) => user?.login === login);
}

/** Returns what a pull request's comment keeps about earlier runs. With no comment, `commit` is empty. */
export const readComment = async (
  github: GitHub,
  thread: Thread,
): Promise<Required<Pick<Comment, 'commit' | 'runId' | 'suspects'>>> =>
  parseBody((await withPermission('pull-requests: read', () => findOwnComment(github, thread)))?.body);

/** Keeps one comment on a pull request for each suite. */
export function upsertComment(github: GitHub, comment: Comment): Promise<void> {
  const { api, repo } = github;
  const { pull, suite, quiet, suspects = [] } = comment;
  const format = ({ commit, runId, text }: Pick<Comment, 'commit' | 'runId' | 'text'>, all: string[]) =>
    `${formatMarker(suite)}\n<!-- commit ${commit} run ${runId} -->\n${formatSuspects(all)}${text.trimEnd()}`;
  const find = () => findOwnComment(github, comment);
  const create = async () =>
    (await api.rest.issues.createComment({ ...repo, issue_number: pull, body: format(comment, suspects) })).data;

  return withPermission('pull-requests: write', async () => {
    const existing = quiet ? await find() : await createOnce(github, find, create);
    if (!existing) return;
    const theirs = parseBody(existing.body);
    // A slow or cancelled run must not replace the result of a later push. It only adds its suspects.
    const isOutdated = theirs.commit !== comment.commit && theirs.runId > comment.runId;
    const body = format(isOutdated ? theirs : comment, [...new Set([...theirs.suspects, ...suspects])]);
    if (existing.body === body) return;
    const updated = await orMissing(api.rest.issues.updateComment({ ...repo, comment_id: existing.id, body }));
    if (!updated && !quiet) await createOnce(github, find, create);
  });
}
