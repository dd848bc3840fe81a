// A run's address proves nothing, since anyone can copy one into a baseline or a status. So a run also leaves a digest
// of what it did as an annotation on its own job, and a later run believes a claim only if it finds that receipt.
import { digest } from '../system/files/digest.ts';
import { type GitHub, orMissing, withPermission } from './client.ts';

export const receiptTitle = 'passbar receipt';

export const createReceipt = (claim: object): string => `Later runs confirm this one by: ${digest(claim)}`;

const retentionAdvice =
  "GitHub deletes runs and their receipts when the repository's log retention ends. Give the approval or start the workflow again.";

export interface SourceRun {
  id: number;
  event: string;
  branch: string | null;
  /** These are the person who started it, and the person who started its latest attempt. */
  actors: string[];
}

const mostLooks = 12;

/** Returns the run at `url`, if it is in this repository and left the receipt that `receipts` has for its event. */
export async function findRunWithReceipt(
  { api, repo, backOff }: GitHub,
  { repoUrl, url, receipts: expected }: { repoUrl: string; url: string; receipts: Record<string, string> },
): Promise<SourceRun | undefined> {
  const [, repository, id] = /^(.*)\/actions\/runs\/(\d+)$/.exec(url) ?? [];
  if (repository !== repoUrl) return undefined;
  const place = { ...repo, run_id: Number(id) };
  const readRun = async () =>
    (await withPermission('actions: read', () => orMissing(api.rest.actions.getWorkflowRun(place))))?.data;
  let run = await readRun();
  if (!run) throw new Error(`The run ${url} does not exist. ${retentionAdvice}`);
  const receipt = expected[run.event];
  if (!receipt) return undefined;
  // A run's commit starts the check, but its receipt appears only when it ends.
  for (let look = 0; run.status === 'in_progress' && look < mostLooks; look++) {
    await backOff(5);
    run = (await readRun()) ?? run;
  }

  const jobs = await api.paginate(api.rest.actions.listJobsForWorkflowRun, { ...place, per_page: 100 });
  let hasReceipts = false;
  // With shards, the job that merged them is the last.
  for (const job of jobs.toReversed()) {
    const annotations = await withPermission('checks: read', () =>
      api.paginate(api.rest.checks.listAnnotations, { ...repo, check_run_id: job.id, per_page: 100 }),
    );
    const receipts = annotations.filter(({ title }) => title === receiptTitle);
    hasReceipts ||= receipts.length > 0;
    if (receipts.some(({ message }) => message === receipt)) {
      const actors = [run.actor, run.triggering_actor].map((account) => account?.login ?? '');
      return { id: run.id, event: run.event, branch: run.head_branch, actors };
    }
  }
  if (!hasReceipts) throw new Error(`The run ${url} has no receipt. ${retentionAdvice}`);
  return undefined;
}
