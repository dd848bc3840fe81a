import type { History } from '../core/history.ts';
import { noHistory } from '../core/history.ts';
import { readBranchHistory } from '../github/history.ts';
import type { IncidentNote } from '../github/incident.ts';
import { listIncidentIssues } from '../github/incident.ts';
import type { Job } from './job.ts';

/** Without `contents: write` the history lacks recent runs, and then the issue has the newer state of the incident. */
export const withLatestIncident = (history: History, note: IncidentNote | undefined): History =>
  note?.incident && note.at > (history.nights.at(-1)?.at ?? '') ? { ...history, incident: note.incident } : history;

/** Reads the history branch and the open issue. Either one is enough, since a token may lack a permission. */
export async function readNightlyRecord({ github, inputs, run }: Job, suite: string) {
  const issues = listIncidentIssues({ github, suite, label: inputs.label }).catch(() => []);
  const findOpen = async () => (await issues).find(({ open }) => open);
  const stored = await readBranchHistory({ github, branch: inputs.historyBranch, suite }).catch(async (error) => {
    if (!(await findOpen())) throw error;
    return { history: noHistory };
  });
  const open = await findOpen();
  const issue = open && `${run.repoUrl}/issues/${open.number}`;
  return { history: withLatestIncident(stored.history, open?.note), note: open?.note, issue };
}
