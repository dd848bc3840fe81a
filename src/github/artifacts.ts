import { writeFile } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { errorMessage } from '../core/errors.ts';
import { digest } from '../system/files/digest.ts';
import { slugify } from '../text/names.ts';
import { type GitHub, withPermission } from './client.ts';

// An artifact here is one file, which is not zipped and has the artifact's name.

/** An artifact, and the run that uploaded it. Any run can use any name, so a reader must choose by the run. */
export interface Artifact {
  id: number;
  bytes: number;
  createdAt: number;
  runId: number;
  branch: string;
  commit: string;
}

/** Names a suite's file, such as `report.json`. The digest tells apart folders whose letters are the same. */
export const artifactName = (suite: string, file: string): string =>
  suite === 'evals' ? `passbar-${file}` : `passbar-${slugify(suite)}-${digest(suite).slice(0, 7)}-${file}`;

/**
 * Adds a file to this run, and returns the artifact's id. It replaces one of the same name, which a re-run may find.
 * It rejects on Enterprise Server, and when the storage is full. Call it once at a time.
 */
export async function uploadArtifact(file: string, retentionDays?: number): Promise<number> {
  const client = new (await import('@actions/artifact')).DefaultArtifactClient();
  const upload = () => client.uploadArtifact(file, [file], dirname(file), { skipArchive: true, retentionDays });
  // The library prints the signed address of the upload as a workflow command. The Action turns those off, so the
  // runner would show it in the log.
  const { write } = process.stdout;
  process.stdout.write = () => true;
  try {
    const { id } = await upload().catch(async (error) => {
      if (!errorMessage(error).includes('(409)')) throw error;
      await client.deleteArtifact(basename(file));
      return upload();
    });
    return id as number;
  } finally {
    process.stdout.write = write;
  }
}

const mostPages = 10;

/** Lists the artifacts of this name, newest first, back to the time `since`. Those of a fork's runs are left out. */
export async function listArtifacts({ api, repo }: GitHub, name: string, since: number): Promise<Artifact[]> {
  let pages = 0;
  const listed = await withPermission('actions: read', () =>
    api.paginate(api.rest.actions.listArtifactsForRepo, { ...repo, name, per_page: 100 }, ({ data }, done) => {
      if (++pages === mostPages || data.some(({ created_at }) => Date.parse(created_at ?? '') < since)) done();
      return data;
    }),
  );
  return describeArtifacts(listed).filter(({ createdAt }) => createdAt >= since);
}

export async function findRunArtifact(
  { api, repo }: GitHub,
  run_id: number,
  name: string,
): Promise<Artifact | undefined> {
  const { data } = await withPermission('actions: read', () =>
    api.rest.actions.listWorkflowRunArtifacts({ ...repo, run_id, name }),
  );
  return describeArtifacts(data.artifacts)[0];
}

type Listed = Awaited<ReturnType<GitHub['api']['rest']['actions']['getArtifact']>>['data'];

function describeArtifacts(listed: Listed[]): Artifact[] {
  const artifacts = listed.flatMap(({ id, size_in_bytes: bytes, created_at, expired, workflow_run: run }) => {
    if (expired || !run?.id || run.head_repository_id !== run.repository_id) return [];
    const [branch, commit] = [run.head_branch ?? '', run.head_sha ?? ''];
    return { id, bytes, createdAt: Date.parse(created_at ?? ''), runId: run.id, branch, commit };
  });
  return artifacts.sort((a, b) => b.id - a.id);
}

export async function downloadArtifact({ api, repo }: GitHub, { id }: Artifact, file: string): Promise<void> {
  const place = { ...repo, artifact_id: id, archive_format: 'zip', request: { parseSuccessResponseBody: false } };
  const { data } = await withPermission('actions: read', () => api.rest.actions.downloadArtifact(place));
  await writeFile(file, data as AsyncIterable<Uint8Array>);
}
