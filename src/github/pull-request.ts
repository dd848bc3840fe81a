import { createOnce, type GitHub, withPermission } from './client.ts';

export interface PullRequest {
  number: number;
  head: string;
  branch: string;
  target: string;
  /** This is a commit of the target branch, which can be an old one. */
  targetCommit: string;
  fork: boolean;
  author: string;
  state: 'open' | 'closed' | 'merged';
}

/** This is the part of a pull request that events and the API have in common. */
export interface PullRequestData {
  number: number;
  head: { sha: string; ref: string; repo?: { full_name: string } | null };
  base: { sha: string; ref: string };
  user: { login: string } | null;
  state: string;
  merged?: boolean;
}

export const describePull = (
  { repo }: GitHub,
  { number, head, base, user, state, merged }: PullRequestData,
): PullRequest => ({
  number,
  head: head.sha,
  branch: head.ref,
  target: base.ref,
  targetCommit: base.sha,
  fork: head.repo?.full_name !== `${repo.owner}/${repo.repo}`,
  author: user?.login ?? '',
  state: merged ? 'merged' : state === 'closed' ? 'closed' : 'open',
});

export async function readPull(github: GitHub, number: number): Promise<PullRequest> {
  const { api, repo } = github;
  const { data } = await withPermission('pull-requests: read', () =>
    api.rest.pulls.get({ ...repo, pull_number: number }),
  );
  return describePull(github, data);
}

/** Finds the open pull request from one of this repository's branches. */
export async function findPull({ api, repo }: GitHub, branch: string) {
  const { data } = await api.rest.pulls.list({ ...repo, state: 'open', head: `${repo.owner}:${branch}` });
  return data.find(({ head }) => head.ref === branch);
}

export function openPull(github: GitHub, pull: { head: string; base: string; title: string; body: string }) {
  return createOnce<{ number: number; html_url: string }>(
    github,
    () => findPull(github, pull.head),
    async () => (await github.api.rest.pulls.create({ ...github.repo, ...pull })).data,
  );
}

/** Lists the people whose latest review approves the head commit. A later comment does not undo an approval. */
export async function listApprovingReviewers({ api, repo }: GitHub, pull: PullRequest): Promise<string[]> {
  const reviews = await withPermission('pull-requests: read', () =>
    api.paginate(api.rest.pulls.listReviews, { ...repo, pull_number: pull.number, per_page: 100 }),
  );
  const decisive = reviews.filter(({ state }) => state !== 'COMMENTED' && state !== 'PENDING');
  const latest = new Map(decisive.map((review) => [review.user?.login ?? '', review]));
  return [...latest]
    .filter(([, last]) => last.state === 'APPROVED' && last.commit_id === pull.head)
    .map(([login]) => login);
}
