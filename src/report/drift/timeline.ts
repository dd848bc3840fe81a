import type { DriftFinding, History, Night, NightSetup } from '../../core/history.ts';
import type { Report } from '../../core/report.ts';
import { simulatedUserName } from '../../core/suite.ts';
import { includesFinding, isAboutOneCase } from '../../gate/drift/findings.ts';
import { summarizeFindings } from './issue.ts';
import type { CalendarDay } from './night.ts';
import { formatDate, listCalendarDays } from './night.ts';

/** Finds the last nightly run before a time that raised no alert. */
export const findLastGoodNight = (nights: Night[], before: string): Night | undefined =>
  nights.findLast(({ status, at }) => status === 'quiet' && at < before);

type Versions = Record<string, string | string[]>;

/** A model or CLI that answered in only one of the two runs is not known to have changed. */
function differences(before: Versions, now: Versions, what: (name: string) => string): string[] {
  const earlier = new Map(Object.entries(before));
  const listed = (versions: string | string[]) => [versions].flat().join(' and ');
  return Object.entries(now).flatMap(([name, versions]) => {
    const [was, is] = [listed(earlier.get(name) ?? versions), listed(versions)];
    return was === is ? [] : [`${what(name)} changed from ${was} to ${is}.`];
  });
}

/** Describes how two setups differ. `commits` are the commits that changed the harness, if git knows them. */
export function describeSetupChanges(before: NightSetup, now: NightSetup, commits: string[]): string[] {
  const differs = (key: 'harness' | 'judge' | 'user') => before[key] && now[key] && before[key] !== now[key];
  const outside = [
    ...differences(
      before.models,
      now.models,
      (who) => `The model that answers for ${who === 'judge' || who === simulatedUserName ? `the ${who}` : who}`,
    ),
    ...differences(before.cli_versions, now.cli_versions, (who) => `The CLI version of ${who}`),
  ];
  const moved = before.commit && now.commit && before.commit !== now.commit;
  const range = moved ? ` between ${before.commit?.slice(0, 7)} and ${now.commit?.slice(0, 7)}` : '';
  const harness =
    commits.length > 0 ? commits.map((commit) => `Harness commit ${commit}`) : [`The harness changed${range}.`];
  // Digests that were made by different rules can differ for the same files.
  const isUnknown = differs('harness') && before.harness_rules !== now.harness_rules && commits.length === 0;
  const inside = [
    ...(differs('judge') ? ["The judge's definition changed."] : []),
    ...(differs('user') ? ["The simulated user's definition changed."] : []),
    ...differences(before.rubric_versions, now.rubric_versions, (file) => `The version of ${file}`),
    ...(differs('harness') && !isUnknown ? harness : []),
  ];
  if (inside.length > 0 || !before.harness || !now.harness || (isUnknown && moved)) return [...outside, ...inside];
  return [...outside, moved ? `No harness file changed${range}.` : 'Nothing in this repository changed.'];
}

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
  const before = nights.findLast(({ at, status }) => at < since && status !== 'not_measured');
  const first = nights.find(({ at }) => at === since);
  return {
    date: formatDate(since),
    cases: findings.filter(isAboutOneCase).map(({ subject }) => subject),
    others: findings
      .filter((finding) => !isAboutOneCase(finding))
      .map((finding) => `${finding.subject}: ${summarizeFindings([finding])}`),
    changes: before && first ? describeSetupChanges(before, first, []) : [],
  };
}

function listOnsets({ incident, nights }: History, report: Report, time: string): Onset[] {
  // A finding that has ended by now still belongs to an older report that lists it.
  const ended = incident?.ended.filter((finding) => includesFinding(report.reasons, finding)) ?? [];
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
