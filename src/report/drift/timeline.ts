import type { DriftFinding, History, Night } from '../../core/history.ts';
import type { Report } from '../../core/report.ts';
import { includesFinding, isAboutOneCase } from '../../gate/drift/findings.ts';
import { describeChangesAt } from './changes.ts';
import { summarizeFindings } from './issue.ts';
import type { CalendarDay } from './night.ts';
import { formatDate, listCalendarDays } from './night.ts';

/** The problems that one nightly run was the first to show. */
export interface Onset {
  date: string;
  cases: string[];
  /** The problems that are not about one case, each in a few words. */
  others: string[];
  /** How the setup differed from that of the last run that was measured before. */
  changes: string[];
}

/** The nightly runs around one report. */
export interface Timeline {
  days: CalendarDay[];
  /** The index of the last day that is not after the report, or -1. */
  current: number;
  /** How many nightly runs came after the report. `days` may not have all of them. */
  later: number;
  /** What was wrong at the time of the report, oldest first. */
  onsets: Onset[];
}

const shownDays = 90;
const shownLaterDays = 30;

function describeOnset(nights: Night[], since: string, findings: DriftFinding[]): Onset {
  return {
    date: formatDate(since),
    cases: findings.filter(isAboutOneCase).map(({ subject }) => subject),
    others: findings
      .filter((finding) => !isAboutOneCase(finding))
      .map((finding) => `${finding.subject}: ${summarizeFindings([finding])}`),
    changes: describeChangesAt(nights, since),
  };
}

function listOnsets({ incident, nights }: History, report: Report, time: string): Onset[] {
  // A finding that has ended by now still belongs to an earlier nightly run that lists it, also as not yet recovered.
  const listed = report.mode === 'drift' ? report.reasons : [];
  const wasWaiting = ({ subject }: DriftFinding) =>
    listed.some((reason) => reason.code === 'not_recovered' && reason.subject === subject);
  const ended = incident?.ended.filter((finding) => includesFinding(listed, finding) || wasWaiting(finding)) ?? [];
  const findings = [...(incident?.findings ?? []), ...ended].filter((each) => !each.unmeasured && each.since <= time);
  return [...new Set(findings.map(({ since }) => since))].sort().map((since) =>
    describeOnset(
      nights,
      since,
      findings.filter((finding) => finding.since === since),
    ),
  );
}

/** Places a report in the history. Returns undefined if no nightly run is near enough to show. */
export function buildTimeline(history: History, report: Report): Timeline | undefined {
  const time = history.nights.find(({ id }) => id === report.id)?.at ?? report.started;
  const earlier = history.nights.filter(({ at }) => at <= time);
  const later = history.nights.slice(earlier.length);
  const soonAfter = later.filter(({ at }) => Date.parse(at) - Date.parse(time) < shownLaterDays * 86_400_000);
  const shown = [...earlier, ...soonAfter.slice(0, shownLaterDays)].map((night) => ({ ...night, counts: undefined }));
  const days = listCalendarDays(shown, shownDays);
  if (days.length === 0) return undefined;
  const current = days.findLastIndex(({ night }) => night && night.at <= time);
  return { days, current, later: later.length, onsets: listOnsets(history, report, time) };
}
