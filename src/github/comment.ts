import { createOnce, fetchOwnLogin, type GitHub, orMissing, withPermission } from './client.ts';

interface Thread {
  pull: number;
  suite: string;
  /** A merge queue measures another commit than the pull request's check, so it has a comment of its own. */
  kind?: 'check' | 'queue';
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

const formatMarker = ({ suite, kind = 'check' }: Thread) => `<!-- passbar ${kind} ${encodeURI(suite)} -->`;

async function listMarked(github: GitHub, pull: number, marker: string) {
  const { api, repo } = github;
  const comments = await api.paginate(api.rest.issues.listComments, { ...repo, issue_number: pull, per_page: 100 });
  const marked = comments.filter((comment) => comment.body?.startsWith(marker));
  const login = marked.length > 0 && (await fetchOwnLogin(github));
  return marked.filter(({ user }) => user?.login === login);
}

const findOwnComment = async (github: GitHub, thread: Thread) =>
  (await listMarked(github, thread.pull, formatMarker(thread)))[0];

export type PostedComment = Pick<Comment, 'suite' | 'commit' | 'runId'>;

/** Lists the check's comment for each suite that has one. */
export async function listOwnComments(github: GitHub, pull: number): Promise<PostedComment[]> {
  const comments = await withPermission('pull-requests: read', () => listMarked(github, pull, '<!-- passbar check '));
  const posted = comments.map(({ body = '' }) => {
    const { commit, runId } = parseBody(body);
    return { suite: decodeURI(body.split(' ')[3] ?? ''), commit, runId };
  });
  return posted.filter(({ suite }, index) => posted.findIndex((first) => first.suite === suite) === index);
}

/** Answers a person's comment, also if the job is run again, only once. */
export async function replyOnce(github: GitHub, pull: number, commentId: number, text: string): Promise<void> {
  const marker = `<!-- passbar reply ${commentId} -->`;
  const reply = { ...github.repo, issue_number: pull, body: `${marker}\n${text}` };
  const find = async () => (await listMarked(github, pull, marker))[0];
  await withPermission('pull-requests: write', () =>
    createOnce(github, find, async () => (await github.api.rest.issues.createComment(reply)).data),
  );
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
  const { pull, quiet, suspects = [] } = comment;
  const format = ({ commit, runId, text }: Pick<Comment, 'commit' | 'runId' | 'text'>, all: string[]) =>
    `${formatMarker(comment)}\n<!-- commit ${commit} run ${runId} -->\n${formatSuspects(all)}${text.trimEnd()}`;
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
