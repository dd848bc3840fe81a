import { mkdir, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { context } from '@actions/github';
import { errorMessage } from '../core/errors.ts';
import { memoize } from '../core/memoize.ts';
import { type Artifact, artifactName, downloadArtifact, listArtifacts, uploadArtifact } from '../github/artifacts.ts';
import { withPermission } from '../github/client.ts';
import { listRecordings, recordingExtension, recordingLifeMs } from '../store/recordings.ts';
import { readText } from '../system/files/read.ts';
import { listQueuedPulls, parseEntry } from './check/find-base.ts';
import type { ActionMode, Job, StepOutcome } from './job.ts';
import { nameTempPath } from './report-files.ts';

// A recording can make a check pass. So a run reads only those of code that is merged, or that is merged together with it.

const limits = { files: 30, bytes: 100 * 2 ** 20 };

const nameArtifact = ({ run }: Job, shard?: number) =>
  artifactName(run.suite, `recording${shard ? `-${shard}` : ''}${recordingExtension}`);

/** The keys of a pull request that say which runs were its own. */
interface Pull {
  number: number;
  created_at?: string;
  merged_at?: string | null;
  head: { ref: string; repo: { full_name: string } | null };
  base: { ref: string };
}

const isFork = ({ github: { repo } }: Job, { head }: Pull) =>
  head.repo?.full_name.toLowerCase() !== `${repo.owner}/${repo.repo}`.toLowerCase();

/** Lists this run's pull request with those that are queued with it, and the ones that were merged lately. */
async function listPulls(job: Job): Promise<{ own: Pull[]; merged: Pull[] }> {
  const { api, repo } = job.github;
  const { pull_request: pull, merge_group: group } = context.payload;
  const numbers = group ? await listQueuedPulls(job) : [];
  const queued = await Promise.all(
    numbers.map(async (pull_number) => (await api.rest.pulls.get({ ...repo, pull_number })).data),
  );
  const query = { ...repo, state: 'closed', sort: 'updated', direction: 'desc', per_page: 100 } as const;
  const closed = (await api.rest.pulls.list(query)).data;
  const targets = [job.run.defaultBranch, pull?.base.ref, ...queued.map(({ base }) => base.ref)];
  return {
    own: (pull ? [pull as unknown as Pull] : queued).filter((each) => !isFork(job, each)),
    merged: closed.filter((each) => each.merged_at && targets.includes(each.base.ref) && !isFork(job, each)),
  };
}

/** A branch's name can be used again, before and after its pull request. GitHub gives these times in whole seconds. */
function isFrom({ number, head, created_at, merged_at }: Pull, { branch, createdAt }: Artifact): boolean {
  const isInTime = !(createdAt < Date.parse(created_at ?? '') - 1000 || createdAt > Date.parse(merged_at ?? '') + 1000);
  return parseEntry(branch).number === number || (branch === head.ref && isInTime);
}

/** Returns the artifacts that this run may read, with the one to try first at the start. */
async function chooseArtifacts(job: Job): Promise<Artifact[]> {
  const { github, inputs, run, session } = job;
  const shards = Array.from({ length: inputs.shard?.of ?? inputs.shards?.length ?? 0 }, (_, index) => index + 1);
  const since = session.clock.now() - recordingLifeMs;
  const lists = await Promise.all(
    [undefined, ...shards].map((shard) => listArtifacts(github, nameArtifact(job, shard), since)),
  );
  const all = lists.flat().sort((a, b) => b.id - a.id);
  if (all.length === 0) return [];
  const { own, merged } = await withPermission('pull-requests: read', () => listPulls(job));

  // The workflow for forks, and any other that acts on a comment, runs on the default branch and may run a stranger's code.
  const findEvent = memoize(async (run_id: number) => {
    const { event, path } = (await github.api.rest.actions.getWorkflowRun({ ...github.repo, run_id })).data;
    if (event !== 'workflow_dispatch')
      return /^(schedule|push|pull_request|merge_group)$/.test(event) ? event : undefined;
    const workflow = path && (await readText(join(process.env.GITHUB_WORKSPACE ?? '', path)));
    return workflow && !/^[^#\n]*\bpull-request:/m.test(workflow) ? event : undefined;
  });

  const ofChange = all.filter((artifact) => own.some((pull) => isFrom(pull, artifact)));
  const ofBase = all.filter(
    (artifact) => artifact.branch === run.defaultBranch || merged.some((pull) => isFrom(pull, artifact)),
  );
  const chosen: Artifact[] = [];
  let nightly: number | undefined;
  for (const artifact of new Set([...ofChange.slice(0, limits.files / 2), ...ofBase])) {
    // A nightly run records every case, so nothing older is needed.
    if (chosen.length === limits.files || (nightly !== undefined && artifact.runId !== nightly)) break;
    const event = await findEvent(artifact.runId);
    const isPullFromBase =
      event === 'pull_request' && artifact.branch === run.defaultBranch && !ofChange.includes(artifact);
    if (event && !isPullFromBase) chosen.push(artifact);
    if (event === 'schedule') nightly = artifact.runId;
  }
  return chosen;
}

/** Returns what went wrong, in sentences. */
async function fetchRecordings(job: Job, folder: string): Promise<string[]> {
  const artifacts = await chooseArtifacts(job);
  const fetching = artifacts.map(async (artifact, index) => {
    // Recordings are tried in the reverse order of their names.
    const file = join(folder, `${999 - index}-of-run-${artifact.runId}${recordingExtension}`);
    try {
      if (artifact.bytes > limits.bytes) throw new Error('It is too large.');
      await downloadArtifact(job.github, artifact, file);
      return [];
    } catch (error) {
      await rm(file, { force: true });
      return `The recording of run ${artifact.runId} could not be fetched. ${errorMessage(error)}`;
    }
  });
  return (await Promise.all(fetching)).flat();
}

/** Gives a mode the recordings that it may read, and stores the one that it makes. A failure here costs only money. */
export async function withRecordings(job: Job, mode: ActionMode): Promise<StepOutcome> {
  const { inputs, run, session } = job;
  const folder = nameTempPath();
  await mkdir(folder, { recursive: true });
  try {
    const notes =
      inputs.mode === 'check' && inputs.reuse !== false
        ? await fetchRecordings(job, folder).catch((error) => [`No recording could be fetched. ${errorMessage(error)}`])
        : [];
    const fetched = await listRecordings(folder);
    const outcome = await mode({ ...job, session: { ...session, recordings: { folder, notes } } });

    const made = (await listRecordings(folder)).findLast((file) => !fetched.includes(file));
    const pull = context.payload.pull_request as unknown as Pull | undefined;
    const isOfFork = pull ? isFork(job, pull) : inputs.mode === 'check' && run.event === 'workflow_dispatch';
    if (!made || isOfFork || inputs.reuse === false || inputs.newestCli) return outcome;
    const file = join(folder, nameArtifact(job, inputs.shard?.index));
    await rename(made, file)
      .then(() => uploadArtifact(file, recordingLifeMs / 86_400_000))
      .catch((error) =>
        job.notice(`The recording was not stored, so later checks run these cases live. ${errorMessage(error)}`),
      );
    return outcome;
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
