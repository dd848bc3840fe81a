import type { Incident } from '../core/history.ts';
import { findingKey } from '../gate/drift/findings.ts';
import { renderNews, summarizeFindings } from '../report/drift/issue.ts';
import type { StoredNight } from '../report/drift/night.ts';
import { formatDate } from '../report/drift/night.ts';
import { digest } from '../system/files/digest.ts';
import { clip } from '../text/plain-text.ts';
import type { GitHub } from './client.ts';
import { createOnce, fetchOwnLogin, getHttpStatus, withPermission } from './client.ts';
import { formatHiddenJson } from './comment.ts';

/** This is hidden in an issue's body, so that an alert works without a history. */
export interface IncidentNote {
  suite: string;
  /** This is the time of the nightly run that last wrote the issue. */
  at: string;
  /** This changes when there is something to comment on. */
  state: string;
  incident?: Incident;
}

const room = 24_000;

const digestIncident = (incident: Incident | undefined): string =>
  digest(incident?.findings.map(findingKey).sort() ?? []);

/** Only a part of a large incident is kept here. The history contains all of it. */
export function writeNote(note: IncidentNote, most = 1024): string {
  const cut = (_key: string, value: unknown) => (Array.isArray(value) ? value.slice(0, most) : value);
  const text = formatHiddenJson(note, cut);
  return text.length > room && most > 1 ? writeNote(note, most / 2) : `<!-- passbar:drift ${text} -->`;
}

export function readNote(body: string | null | undefined): IncidentNote | undefined {
  try {
    const note: IncidentNote = JSON.parse(/<!-- passbar:drift (\{[^>]*\}) -->/.exec(body ?? '')?.[1] ?? '');
    const { incident } = note;
    return Array.isArray(incident?.findings) && Array.isArray(incident.ended) ? note : { ...note, incident: undefined };
  } catch {
    return undefined;
  }
}

export interface IssueTracker {
  github: GitHub;
  /** This is the suite's folder, relative to the repository's root. */
  suite: string;
  label: string;
  assignees: string[];
  warn(text: string): void;
}

interface Issue {
  number: number;
  open: boolean;
  note: IncidentNote;
}

/** Lists this suite's issues, oldest first. Anyone can copy a note, so only the token's own issues count. */
export function listIncidentIssues({
  github,
  suite,
  label,
}: Pick<IssueTracker, 'github' | 'suite' | 'label'>): Promise<Issue[]> {
  const { api, repo } = github;
  const list = (filter: object) => api.paginate(api.rest.issues.listForRepo, { ...repo, per_page: 100, ...filter });
  return withPermission('issues: write', async () => {
    const login = await fetchOwnLogin(github);
    // The second list finds an issue whose label someone took off.
    const all = [...(await list({ state: 'all', labels: label })), ...(await list({ state: 'open', creator: login }))];
    return [...new Map(all.map((issue) => [issue.number, issue])).values()]
      .flatMap(({ number, state, body, user, pull_request }) => {
        const note = !pull_request && user?.login === login ? readNote(body) : undefined;
        return note?.suite === suite ? [{ number, open: state === 'open', note }] : [];
      })
      .sort((a, b) => a.number - b.number);
  });
}

/**
 * Updates the issue to match the incident, and returns its number. It compares with what the issue last said, so if one
 * run's posts fail, the next run makes them.
 */
export function syncIssue(tracker: IssueTracker, recorded: StoredNight, page: string): Promise<number | undefined> {
  const { github, suite } = tracker;
  const { incident, night } = recorded;
  const active = incident && !incident.closed ? incident : undefined;
  const note = { suite, at: night.at, state: digestIncident(active), incident };
  const body = `${page}\n${writeNote(note)}\n`;
  const title =
    active && clip(`Drift in ${suite} since ${formatDate(active.since)}: ${summarizeFindings(active.findings)}`, 250);

  return withPermission('issues: write', async () => {
    const issues = await listIncidentIssues(tracker);
    const [open, ...duplicates] = issues.filter((issue) => issue.open);
    // An issue that someone closed stays closed until a nightly run finds the problem again.
    if (!open && night.findings.length === 0) return undefined;
    const issue = open ?? issues.find((each) => each.note.incident?.id === active?.id);
    if (!issue) return openIssue(tracker, title ?? '', body);

    if (!issue.open || issue.note.state !== note.state || !active) {
      const news = renderNews(recorded, issue.note.incident?.findings ?? [], !issue.open);
      await commentOnce(tracker, issue, news, digest([issue.note.at, note.state]));
    }
    const state = active ? ({ state: 'open' } as const) : ({ state: 'closed', state_reason: 'completed' } as const);
    await github.api.rest.issues.update({ ...github.repo, issue_number: issue.number, title, body, ...state });
    await closeDuplicates(tracker, duplicates);
    return issue.number;
  });
}

/** GitHub cannot create an issue only if there is none. Runs that race all keep the oldest, and close the rest. */
async function openIssue(tracker: IssueTracker, title: string, body: string): Promise<number> {
  const { github, label, assignees, warn } = tracker;
  const openOnes = async () => (await listIncidentIssues(tracker)).filter(({ open }) => open);
  const create = async (more: object) =>
    (await github.api.rest.issues.create({ ...github.repo, title, body, labels: [label], ...more })).data.number;
  const created = await createOnce(
    github,
    async () => (await openOnes())[0]?.number,
    () =>
      create({ assignees }).catch((error) => {
        if (getHttpStatus(error) !== 422 || assignees.length === 0) throw error;
        warn(`GitHub refused to assign the issue to ${assignees.join(', ')}. Check \`assignees\`.`);
        return create({});
      }),
  );
  const [oldest, ...duplicates] = await openOnes();
  await closeDuplicates(tracker, duplicates);
  return oldest?.number ?? created;
}

async function closeDuplicates({ github: { api, repo } }: IssueTracker, duplicates: Issue[]): Promise<void> {
  const body = 'Two runs opened an issue at once. The other one is kept.';
  for (const { number } of duplicates) {
    await api.rest.issues.update({ ...repo, issue_number: number, body, state: 'closed', state_reason: 'not_planned' });
  }
}

async function commentOnce({ github }: IssueTracker, { number }: Issue, text: string, key: string) {
  const { api, repo } = github;
  const thread = { ...repo, issue_number: number };
  const marker = `<!-- passbar:drift-news ${key} -->`;
  const comments = () => api.paginate(api.rest.issues.listComments, { ...thread, per_page: 100 });
  await createOnce(
    github,
    async () => (await comments()).find(({ body }) => body?.includes(marker))?.id,
    async () => (await api.rest.issues.createComment({ ...thread, body: `${text}\n${marker}\n` })).data.id,
  );
}
