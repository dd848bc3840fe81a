import { createEmulator } from 'emulate';
import { onTestFinished } from 'vitest';
import { bareClone } from './bare-repository.ts';
import { startActions } from './github-actions.ts';
import { gitRoutes, refusal } from './github-git.ts';
import { startProxy } from './github-proxy.ts';
import { tempDir } from './project.ts';

const repoPath = '/repos/acme/shop';
/** The address in links. GitHub's toolkit takes any other host for an Enterprise Server, which has no artifacts. */
const site = 'http://github.localhost';
const logins = ['acme', 'maintainer', 'contributor', 'github-actions[bot]', 'evals-app[bot]', 'stranger'];

/** The token of one of the accounts above. */
export const tokenOf = (login) => `dummy${logins.indexOf(login)}-token-of-${login.replace('[bot]', '')}`;

const permissions = [
  ['contents: write', /^(POST|PATCH) \/git\//],
  ['contents: read', /^GET \/(git|contents|compare)\//],
  ['pull-requests: read', /^GET \/pulls/],
  ['pull-requests: write', /^((POST|PATCH) \/pulls|(POST|PATCH) \/issues\/.*comments)/],
  ['issues: write', /^(POST|PATCH) \/(issues(?!.*comments)|labels)/],
  ['statuses: write', /^POST \/statuses/],
  ['statuses: read', /^GET \/commits\/.*\/statuses/],
  ['actions: write', /^POST \/actions/],
  ['actions: read', /^GET \/actions/],
  ['checks: read', /^GET \/check-runs/],
];

/**
 * GitHub for one repository, on loopback: the emulator for issues, comments and pull requests, a bare clone of `repo`
 * for git, and stand-ins for what the emulator lacks.
 */
export async function startGitHub(repo) {
  const origin = tempDir();
  const bare = bareClone(repo, origin);
  const state = { denied: new Set(), protectedBranches: new Set(), statuses: [], reviews: [] };
  const actions = startActions(() => proxy.url);
  const pulls = new Map();

  const routes = {
    ...actions.routes,
    ...gitRoutes(bare, state.protectedBranches, holdRuns),
    'GET /user': ({ login }) => (login.endsWith('[bot]') ? notAccessible : { json: { login } }),
    'POST /graphql': ({ login }) => ({ json: { data: { viewer: { login } } } }),
    'GET /pulls/(\\d+)': (_, number) => ({ json: pull(Number(number)) }),
    // The emulator does not know which pull requests are closed.
    'GET /pulls': ({ query }) =>
      query.get('state') === 'closed'
        ? { json: [...pulls.keys()].map(pull).filter(({ state }) => state === 'closed') }
        : undefined,
    'GET /collaborators/(.+)/permission': (_, login) => ({
      json: { permission: login === 'stranger' ? 'read' : 'write' },
    }),
    'GET /pulls/(\\d+)/reviews': () => ({ json: state.reviews }),
    'POST /statuses/(.+)': ({ body, login }, sha) => {
      if (body.description.length > 140) return refusal(422, 'description is too long');
      state.statuses.unshift({ ...body, sha, creator: { login } });
      return { status: 201, json: state.statuses[0] };
    },
    'GET /commits/(.+)/statuses': (_, sha) => ({ json: state.statuses.filter((status) => status.sha === sha) }),
  };
  /** A commit by the workflow's own token starts the workflows of its pull request, and they wait for approval. */
  function holdRuns(branch, login) {
    const [number] = [...pulls].find(([, open]) => open.branch === branch) ?? [];
    if (!number || login !== 'github-actions[bot]') return;
    actions.holdRuns({ name: 'pull_request', actor: login, payload: { pull_request: pull(number) } });
  }

  const notAccessible = refusal(403, 'Resource not accessible by integration');

  function route(table, request) {
    for (const [pattern, handle] of Object.entries(table)) {
      const match = new RegExp(`^${pattern}$`).exec(request.line);
      if (match) return handle(request, ...match.slice(1));
    }
  }

  async function answer(request) {
    const stored = route(actions.storage, request);
    if (stored) return stored;
    const login = logins.find((name) => tokenOf(name) === request.token);
    if (!login) return refusal(401, 'Bad credentials');
    if (permissions.some(([name, needed]) => state.denied.has(name) && needed.test(request.line))) return notAccessible;
    if (request.body?.body?.length > 65_536) return refusal(422, 'Body is too long (maximum is 65536 characters)');
    return route(routes, { ...request, login }) ?? emulated(request.method, request.url, request.body, login);
  }

  async function emulated(method, url, body, login) {
    const headers = { authorization: `Bearer ${tokenOf(login)}`, 'content-type': 'application/json' };
    const reply = await fetch(emulator.url + url, { method, headers, body: JSON.stringify(body) });
    const link = reply.headers.get('link')?.replaceAll(emulator.url, proxy.url);
    return { status: reply.status, headers: link ? { link } : {}, json: await reply.json().catch(() => undefined) };
  }

  /** Calls the emulator itself, as a person would, past the faults and the log. */
  async function api(method, path, body = undefined, login = 'maintainer') {
    const { status, json } = await emulated(method, repoPath + path, body, login);
    if (status >= 400) throw new Error(`${method} ${path}: ${status} ${json?.message}`);
    return json;
  }

  async function all(path, page = 1) {
    const items = await api('GET', `${path}?state=all&direction=asc&per_page=100&page=${page}`);
    return items.length < 100 ? items : [...items, ...(await all(path, page + 1))];
  }

  function pull(number) {
    const { branch, base, fork, author, ...state } = pulls.get(number);
    return {
      number,
      state: 'open',
      ...state,
      user: { login: author },
      head: { ref: branch, sha: bare.find(branch), repo: { full_name: fork ? 'contributor/shop' : 'acme/shop' } },
      base: { ...base, repo: { full_name: 'acme/shop' } },
    };
  }

  const proxy = await startProxy(repoPath, answer);
  const emulator = await createEmulator({
    service: 'github',
    port: 0,
    seed: {
      tokens: Object.fromEntries(logins.map((login) => [tokenOf(login), { login, scopes: ['repo'] }])),
      github: { users: logins.map((login) => ({ login })), repos: [{ owner: 'acme', name: 'shop', auto_init: true }] },
    },
  });
  onTestFinished(() => emulator.close());
  for (const login of logins.slice(1)) await api('PUT', `/collaborators/${login}`, { permission: 'push' }, 'acme');

  const push = () => repo.git('push', '-q', '--force', origin, 'HEAD');
  const event = (name, ref, payload = {}, actor = 'maintainer') => ({ name, ref, sha: bare.find(ref), payload, actor });
  const merge = (ref, base, branch) => {
    const tree = bare.git('merge-tree', '--write-tree', base, branch);
    bare.setRef(ref, bare.writeCommit({ tree, parents: [base, branch].map(bare.find), message: 'Merge' }));
  };

  return {
    ...proxy,
    /** Lists the requests that wrote anything but an artifact. */
    listChanges: () =>
      proxy.requests
        .filter(({ method, url }) => method !== 'GET' && !/^\/(twirp|blob)/.test(url))
        .map(({ line }) => line),
    ...state,
    ...actions.state,
    site,
    origin,
    git: bare.git,
    head: (branch) => bare.find(`refs/heads/${branch}`),
    file: (branch, path) => bare.findFile(branch, path) && String(bare.readObject(bare.findFile(branch, path))),
    api,
    issues: () => all('/issues'),
    pulls: () => all('/pulls'),
    comments: (number) => all(`/issues/${number}/comments`),
    deny: (...names) => names.map((name) => state.denied.add(name)),
    /** Pushes the branch that `repo` has checked out. */
    push,

    /** Opens a pull request from a branch that is on GitHub, and returns its number. */
    async openPull(branch, { base = 'main', fork = false, author = 'contributor' } = {}) {
      const { number } = await api('POST', '/pulls', { title: branch, head: branch, base }, 'contributor');
      pulls.set(number, { branch, base: { ref: base, sha: bare.find(base) }, fork, author });
      return number;
    },
    closePull: (number, { merged }) =>
      Object.assign(pulls.get(number), {
        state: 'closed',
        merged,
        merged_at: merged ? new Date().toISOString() : null,
      }),
    /** Posts a person's comment, and returns its event. */
    async comment(number, body, login = 'maintainer') {
      const { id } = await api('POST', `/issues/${number}/comments`, { body }, login);
      const user = { login, type: login.endsWith('[bot]') ? 'Bot' : 'User' };
      const html_url = `${site}/acme/shop/pull/${number}#issuecomment-${id}`;
      const comment = { id, body, user, html_url, created_at: new Date().toISOString() };
      return event(
        'issue_comment',
        'refs/heads/main',
        { action: 'created', issue: { number, pull_request: {} }, comment },
        login,
      );
    },
    /** The event for a pull request as it now stands. Its `base.sha` stays what it was at first, as GitHub's can. */
    pullRequest(number, actor = 'contributor') {
      const ref = `refs/pull/${number}/merge`;
      const pull_request = pull(number);
      merge(ref, pull_request.base.ref, pull_request.head.sha);
      return event('pull_request', ref, { number, pull_request }, actor);
    },
    /** `ahead` is the event of the entry before this one. */
    mergeGroup(number, ahead = undefined) {
      const { base, head } = pull(number);
      const base_sha = ahead?.sha ?? bare.find(base.ref);
      const ref = `refs/heads/gh-readonly-queue/${base.ref}/pr-${number}-${base_sha}`;
      merge(ref, base_sha, head.sha);
      return event('merge_group', ref, {
        merge_group: { base_ref: `refs/heads/${base.ref}`, base_sha, head_sha: bare.find(ref), head_ref: ref },
      });
    },
    schedule: () => event('schedule', 'refs/heads/main'),
    dispatch: (branch = 'main', actor = 'maintainer') => event('workflow_dispatch', `refs/heads/${branch}`, {}, actor),
  };
}
