import { refusal } from './github-git.ts';

const service = 'POST /twirp/github.actions.results.api.v1.ArtifactService';
const notFound = refusal(404, 'Not Found');

/** The token that the runner gives to a JavaScript action. It names the run, and only lets it add artifacts to that. */
export const runtimeToken = (runId) =>
  `dummy.${Buffer.from(JSON.stringify({ scp: `Actions.Results:${runId}:job` })).toString('base64url')}.runtime`;

/** Workflow runs and their artifacts. `routes` are part of the API, and `storage` takes no account's token. */
export function startActions(getUrl) {
  const runs = new Map();
  const artifacts = [];
  const uploads = [];
  const settings = { storageIsFull: false };
  let lastId = 7000;

  function addArtifact(runId, name, content, more = {}) {
    const { id, head_branch, head_sha, head_repository } = runs.get(String(runId));
    const workflow_run = { id, head_branch, head_sha, repository_id: 1, head_repository_id: head_repository.id };
    const facts = { size_in_bytes: Buffer.byteLength(content), created_at: new Date().toISOString(), expired: false };
    artifacts.unshift({ id: ++lastId, name, content: Buffer.from(content), workflow_run, ...facts, ...more });
    return artifacts[0];
  }
  const ofRun = (runId) => artifacts.filter(({ workflow_run }) => workflow_run.id === Number(runId));
  const remove = (artifact) => artifact && artifacts.splice(artifacts.indexOf(artifact), 1)[0];

  const inRun = (handle) => (request) => {
    const { workflow_run_backend_id: runId, name, name_filter } = request.body;
    if (request.token !== runtimeToken(runId)) return { status: 401, json: { msg: 'invalid auth token' } };
    const existing = ofRun(runId).find((artifact) => artifact.name === (name ?? name_filter));
    return handle({ ...request.body, runId, existing });
  };

  const storage = {
    [`${service}/CreateArtifact`]: inRun(({ existing, ...upload }) => {
      if (settings.storageIsFull) return { status: 403, json: { msg: 'insufficient usage to create artifact' } };
      if (existing)
        return { status: 409, json: { msg: 'an artifact with this name already exists on the workflow run' } };
      const index = uploads.push({ ...upload, blocks: new Map() }) - 1;
      return { json: { ok: true, signed_upload_url: `${getUrl()}/blob/uploads/${index}?sig=dummy-signature` } };
    }),
    'PUT /blob/uploads/(\\d+)': ({ query, bytes }, index) => {
      const upload = uploads[index];
      if (query.get('comp') === 'block') upload.blocks.set(query.get('blockid'), bytes);
      else upload.order = [...String(bytes).matchAll(/<Latest>(.*?)</g)].map(([, id]) => id);
      return { status: 201 };
    },
    [`${service}/FinalizeArtifact`]: inRun(({ runId, name }) => {
      const { blocks, order, mime_type, expires_at } = uploads.findLast(
        (each) => each.runId === runId && each.name === name,
      );
      const { id } = addArtifact(runId, name, Buffer.concat(order.map((block) => blocks.get(block))), {
        mime_type,
        expires_at,
      });
      return { json: { ok: true, artifact_id: String(id) } };
    }),
    [`${service}/ListArtifacts`]: inRun(({ runId, existing }) => {
      const ids = { workflow_run_backend_id: runId, workflow_job_run_backend_id: 'job' };
      return {
        json: { artifacts: existing ? [{ ...ids, database_id: String(existing.id), name: existing.name }] : [] },
      };
    }),
    [`${service}/DeleteArtifact`]: inRun(({ existing }) => ({
      json: { ok: true, artifact_id: String(remove(existing)?.id ?? 0) },
    })),
    'GET /blob/artifacts/(\\d+)': (_, id) => ({ bytes: artifacts.find((each) => each.id === Number(id)).content }),
  };

  function listPage({ query, url }, all) {
    const named = all.filter(({ name }) => name === (query.get('name') ?? name));
    const [page, size] = [Number(query.get('page') ?? 1), Number(query.get('per_page') ?? 30)];
    const next = new URL(url, getUrl());
    next.searchParams.set('page', page + 1);
    const shown = named.slice((page - 1) * size, page * size).map(({ content, ...artifact }) => artifact);
    const headers = named.length > page * size ? { link: `<${next}>; rel="next"` } : {};
    return { headers, json: { total_count: named.length, artifacts: shown } };
  }

  const withRun = (handle) => (request, id) => (runs.has(id) ? handle(runs.get(id), request) : notFound);

  const routes = {
    'GET /actions/artifacts': (request) => listPage(request, artifacts),
    'GET /actions/runs/(\\d+)/artifacts': (request, id) => listPage(request, ofRun(id)),
    'GET /actions/artifacts/(\\d+)/zip': (_, id) => {
      const artifact = artifacts.find((each) => each.id === Number(id));
      if (!artifact || artifact.expired) return artifact ? refusal(410, 'Artifact has expired') : notFound;
      return { status: 302, headers: { location: `${getUrl()}/blob/artifacts/${id}` } };
    },
    'GET /actions/(?:workflows/(.+)/)?runs': ({ query }, workflow) => {
      const matches = (run) => ['head_sha', 'event'].every((key) => run[key] === (query.get(key) ?? run[key]));
      const found = [...runs.values()].filter(
        (run) => matches(run) && run.workflow_id === (workflow ?? run.workflow_id),
      );
      return { json: { total_count: found.length, workflow_runs: found.reverse() } };
    },
    'GET /actions/runs/(\\d+)': withRun((run) => ({ json: run })),
    'POST /actions/runs/(\\d+)/(?:approve|rerun)': withRun((run) => {
      Object.assign(run, { status: 'queued', conclusion: null });
      return { status: 201, json: {} };
    }),
    'GET /actions/runs/(\\d+)/jobs': withRun(({ id }) => ({ json: { total_count: 1, jobs: [{ id }] } })),
    'GET /check-runs/(\\d+)/annotations': withRun(({ annotations }) => ({ json: annotations })),
  };

  /** A re-run of all jobs is reported to remove the artifacts of the attempt before it (actions/upload-artifact 585). */
  function startRun(id, event, { triggeredBy = event.actor, workflow = event.name, keepsArtifacts = false } = {}) {
    const pull = event.payload.pull_request;
    const fork = pull && pull.head.repo.full_name !== 'acme/shop';
    if (!keepsArtifacts) ofRun(id).forEach(remove);
    runs.set(String(id), {
      id,
      workflow_id: workflow,
      event: event.name,
      status: 'in_progress',
      conclusion: null,
      run_attempt: (runs.get(String(id))?.run_attempt ?? 0) + 1,
      head_branch: pull?.head.ref ?? event.ref.replace('refs/heads/', ''),
      head_sha: pull?.head.sha ?? event.sha,
      repository: { id: 1 },
      head_repository: { id: fork ? 2 : 1 },
      pull_requests: pull && !fork ? [pull] : [],
      actor: { login: event.actor },
      triggering_actor: { login: triggeredBy },
      annotations: [],
    });
    return runs.get(String(id));
  }

  function holdRuns(event) {
    const workflows = [...runs.values()].filter((run) => run.event === event.name).map((run) => run.workflow_id);
    for (const workflow of new Set(workflows)) {
      Object.assign(startRun(++lastId, event, { workflow }), { status: 'completed', conclusion: 'action_required' });
    }
  }

  const fillStorage = () => Object.assign(settings, { storageIsFull: true });
  return { routes, storage, holdRuns, state: { runs, artifacts, addArtifact, startRun, fillStorage } };
}
