import type { StoredNight } from '../../report/drift/night.ts';
import { changesTitle, closings, formatDate, nightColumns, nightRows } from '../../report/drift/night.ts';
import { renderTable } from '../../report/terminal/table.ts';
import { count } from '../../text/figures.ts';
import { oneLine } from '../../text/plain-text.ts';

const shownNights = 7;

function incidentLine({ incident, event }: StoredNight): string {
  if (!incident || event === 'quiet') return 'No incident is open.';
  if (incident.closed)
    return `The incident of ${formatDate(incident.since)} is closed. ${closings[incident.closed.why]}`;
  const state =
    event === 'opened' ? 'New incident' : event === 'reopened' ? 'Incident reopened' : 'Incident still open';
  return `${state}: ${count(incident.findings.length, 'finding')}, since ${formatDate(incident.since)}.`;
}

/** Renders what a nightly run adds to its report: the runs before it, the incident, and what changed. */
export function renderNight(recorded: StoredNight, { color = false } = {}): string {
  const { history, changes, night } = recorded;
  const table = renderTable(nightColumns, nightRows(history, shownNights), { color });
  const lines = night.status === 'quiet' ? [] : changes.lines.map((line) => `  - ${oneLine(line)}`);
  return [table, '', incidentLine(recorded), ...(lines.length > 0 ? [`${changesTitle(changes)}:`, ...lines] : [])].join(
    '\n',
  );
}
