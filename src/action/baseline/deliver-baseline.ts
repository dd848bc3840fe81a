import { baselinePath } from '../../baseline/format.ts';
import { formatBaseline } from '../../baseline/layout.ts';
import type { Baseline } from '../../core/baseline.ts';
import { errorMessage } from '../../core/errors.ts';
import type { Verdict } from '../../core/reason.ts';
import { baselineCommand } from '../../flows/baseline/recorded.ts';
import { fetchOwnLogin } from '../../github/client.ts';
import { commitFiles } from '../../github/commit-files.ts';
import { openPull } from '../../github/pull-request.ts';
import { listAcceptFlags } from '../../report/approvals.ts';
import { digest } from '../../system/files/digest.ts';
import { baselineBranchPrefix } from '../check/approvers.ts';
import type { Job } from '../job.ts';

interface NewBaseline {
  /** This is the branch that the run was dispatched on. */
  branch: string;
  files: Record<string, string>;
  /** This markdown says who recorded the baseline and why, and has the before-and-after table. */
  description: string;
  /** These name the drops that were accepted. */
  drops: string[];
}

/** This says where the baseline went, and what a person must still do. */
interface Delivery {
  verdict: Verdict;
  title: string;
  details: string[];
  link?: { text: string; url: string };
  outputs?: Record<string, string>;
}

export const toBaselineFiles = ({ run, session }: Job, baseline: Baseline): Record<string, string> => ({
  [run.prefix + baselinePath(session.evals)]: formatBaseline(baseline),
});

const subject = ({ run }: Job) => `Record the baseline of ${run.suite}`;

/** The note stays out of the message, where `Fixes #12`, `@name` or `[skip ci]` would take effect. */
function commitTo(job: Job, branch: string, { files }: NewBaseline): Promise<string> {
  const message = `${subject(job)}\n\nDispatched by ${job.run.actor} in ${job.run.url}`;
  return commitFiles(job.github, { branch, parent: job.run.sha, files, message });
}

export function describeRecordingByHand({ inputs, session }: Job, ...more: string[]): string {
  const flags = [...(inputs.onlyNew ? ['--new'] : []), '--from "$PWD/report.json"', ...more, '--note "why"'];
  return `The measurement is in the \`report\` output, which the workflow keeps as an artifact. You can download it, and run \`${baselineCommand(session, ...flags)}\`.`;
}

/** Commits to a pull request's branch, or proposes the baseline to the default branch. A measurement is never dropped. */
export async function deliverBaseline(job: Job, baseline: NewBaseline): Promise<Delivery> {
  const deliver = baseline.branch === job.run.defaultBranch ? propose : commitToBranch;
  return deliver(job, baseline).catch((error) => ({
    verdict: 'inconclusive',
    title: 'The baseline was measured but could not be committed',
    details: [errorMessage(error), describeRecordingByHand(job, ...listAcceptFlags(baseline.drops))],
  }));
}

async function commitToBranch(job: Job, baseline: NewBaseline): Promise<Delivery> {
  const { branch } = baseline;
  try {
    const commit = await commitTo(job, branch, baseline);
    const title = `The baseline is committed to \`${branch}\``;
    return { verdict: 'pass', title, details: await explainWaitingChecks(job), outputs: { commit } };
  } catch (error) {
    const { side, commit, link } = await commitAside(job, baseline);
    const next = `If the measurement is still valid, merge \`${side}\` into \`${branch}\`. Otherwise dispatch again.`;
    const title = `The baseline is on \`${side}\`, not on \`${branch}\``;
    return { verdict: 'inconclusive', title, details: [errorMessage(error), next], link, outputs: { commit } };
  }
}

async function propose(job: Job, baseline: NewBaseline): Promise<Delivery> {
  const { side, commit, link } = await commitAside(job, baseline);
  try {
    const proposal = { head: side, base: baseline.branch, title: subject(job), body: baseline.description };
    const { number, html_url } = await openPull(job.github, proposal);
    return {
      verdict: 'pass',
      title: `The baseline is proposed in pull request ${number}`,
      details: await explainWaitingChecks(job),
      link: { text: 'Review it', url: html_url },
      outputs: { commit, 'pull-request': String(number) },
    };
  } catch (error) {
    const details = explainUnopenedPull(error);
    return { verdict: 'pass', title: `The baseline is on \`${side}\``, details, link, outputs: { commit } };
  }
}

export const explainUnopenedPull = (error: unknown): string[] => [
  `No pull request could be opened: ${errorMessage(error)}`,
  'That takes `pull-requests: write`, and "Allow GitHub Actions to create and approve pull requests" in the settings.',
];

export function buildCompareLink({ run }: Job, ...branches: [target: string, head: string]) {
  const range = branches.map((name) => name.split('/').map(encodeURIComponent).join('/')).join('...');
  return { text: 'Open a pull request', url: `${run.repoUrl}/compare/${range}?expand=1` };
}

/** The name differs for each suite of a run, and for each attempt. */
async function commitAside(job: Job, baseline: NewBaseline) {
  const side = baselineBranchPrefix(job.run.id) + digest(baseline.files).slice(0, 7);
  const link = buildCompareLink(job, baseline.branch, side);
  return { side, link, commit: await commitTo(job, side, baseline) };
}

/** A commit by the workflow's own token starts no check by itself. A commit by an App or a person does. */
export async function explainWaitingChecks({ github }: Job): Promise<string[]> {
  const login = await fetchOwnLogin(github).catch(() => undefined);
  if (login && login !== 'github-actions[bot]') return [];
  return ['The pull request\'s checks will wait until someone presses "Approve workflows to run" on it.'];
}
