import type { DriftFinding, History, Incident, Night, OpenFinding } from '../../core/history.ts';
import { findingKey, includesFinding, isMeasured } from './findings.ts';
import { longestPool } from './pool.ts';

/** This is what one nightly run adds to an incident. */
interface Tonight {
  night: { id: string; at: string; baseline: string | null };
  findings: DriftFinding[];
  /** These are the keys of the open findings that were measured back at baseline. */
  back: string[];
}

export interface IncidentStep {
  incident?: Incident;
  event: 'quiet' | 'opened' | 'continued' | 'reopened' | 'closed';
}

/** Once an incident has returned, a finding ends only after this many good nightly runs in a row. */
export const nightsAfterRelapse = 3;

/** A problem that returns after fewer good nightly runs than this belongs to the same incident. */
const nightsToForget = 2;

/**
 * An incident may begin with no known baseline, as it does for a broken suite. It then takes the first one that it
 * sees.
 */
export const isSuperseded = (incident: Incident, baseline: string | null): boolean =>
  incident.baseline !== null && incident.baseline !== baseline;

/** Returns the incident after one more nightly run. */
function advanceIncident(before: Incident | undefined, tonight: Tonight): IncidentStep {
  const { night, findings } = tonight;
  if (before && !before.closed) return continueIncident(before, tonight);
  if (findings.length === 0) return { incident: before && ageClosedIncident(before), event: 'quiet' };

  if (before?.baseline === night.baseline && findings.every((finding) => includesFinding(before.ended, finding))) {
    return { ...continueIncident({ ...before, closed: undefined }, tonight), event: 'reopened' };
  }
  const [since = night.at] = findings.map((finding) => finding.since).sort();
  const fresh = { id: night.id, since, baseline: night.baseline, findings: [], ended: [] };
  return { ...continueIncident(fresh, tonight), event: 'opened' };
}

function ageClosedIncident(incident: Incident): Incident | undefined {
  const { closed } = incident;
  if (!closed || closed.nights + 1 >= nightsToForget) return undefined;
  return { ...incident, closed: { ...closed, nights: closed.nights + 1 } };
}

/** A finding that is raised again keeps all that it must still recover. */
function joinFindings(first: DriftFinding, again: DriftFinding): DriftFinding {
  const join = (a: string[] = [], b: string[] = []) => [...new Set([...a, ...b])];
  const checks = join(first.checks, again.checks);
  const earned = (first.stamp === again.stamp && first.earned) || again.earned;
  return {
    ...again,
    cases: join(first.cases, again.cases),
    ...(checks.length > 0 && { checks }),
    ...(earned && { earned }),
  };
}

function continueIncident(before: Incident, { night, findings: raised, back }: Tonight): IncidentStep {
  const measured = isMeasured(raised);
  const newBaseline = measured && isSuperseded(before, night.baseline);
  const needed = before.relapsed ? nightsAfterRelapse : 1;
  const added = raised.filter((finding) => !includesFinding(before.findings, finding));

  const aged = before.findings.map((finding): OpenFinding => {
    const again = raised.find((each) => findingKey(each) === findingKey(finding));
    if (again) return { ...(newBaseline ? again : joinFindings(finding, again)), since: finding.since, back: 0 };
    if (newBaseline) return { ...finding, back: needed };
    if (back.includes(findingKey(finding))) return { ...finding, back: finding.back + 1 };
    return measured ? { ...finding, back: 0 } : finding;
  });
  const ended = aged.filter((finding) => finding.back >= needed);
  const findings = [...aged.filter((each) => !ended.includes(each)), ...added.map((each) => ({ ...each, back: 0 }))];

  const incident: Incident = {
    ...before,
    baseline: measured ? night.baseline : (before.baseline ?? night.baseline),
    findings,
    ended: [...before.ended.filter((finding) => !includesFinding(added, finding)), ...ended],
    ...(added.some((finding) => includesFinding(before.ended, finding)) && { relapsed: true }),
  };
  if (findings.length > 0) return { incident, event: 'continued' };
  const closed = { at: night.at, why: newBaseline ? ('new_baseline' as const) : ('recovered' as const), nights: 0 };
  return { incident: { ...incident, closed }, event: 'closed' };
}

const keptNights = 730;

/** A run that is added twice is kept once, and the order in which runs are added does not matter. */
export function addNight(nights: Night[], night: Night): Night[] {
  return [...nights.filter(({ id }) => id !== night.id), night]
    .sort((a, b) => (`${a.at} ${a.id}` < `${b.at} ${b.id}` ? -1 : 1))
    .slice(-keptNights)
    .map((each, index, all) =>
      each.counts && index < all.length - longestPool ? { ...each, counts: undefined, further: undefined } : each,
    );
}

export interface NightAssessment
  extends Pick<
    Night,
    'at' | 'baseline' | 'status' | 'tuned' | 'holdouts' | 'categories' | 'recovered' | 'counts' | 'further'
  > {
  findings: DriftFinding[];
  /** These are the keys of the open findings that were measured back at baseline. */
  back: string[];
  origin?: History['origin'];
}

/** A nightly run with its findings. */
export type AssessedNight = Night & NightAssessment;

/** Adds a nightly run to the history, and says what it did to the incident. */
export function addToHistory(history: History, assessed: AssessedNight): IncidentStep & { history: History } {
  const { findings, back, origin = history.origin, ...night } = assessed;
  const step = advanceIncident(history.incident, { night, findings, back });
  return { ...step, history: { format: 1, incident: step.incident, origin, nights: addNight(history.nights, night) } };
}
