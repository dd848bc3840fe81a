import type { History, Night } from '../../core/history.ts';
import type { NightAssessment } from './assess.ts';
import { advanceIncident, type IncidentStep } from './incident.ts';
import { longestPool } from './pool.ts';

const keptNights = 730;

/** Adding a night twice is adding it once, and two nights may be added in either order. */
export function addNight(nights: Night[], night: Night): Night[] {
  return [...nights.filter(({ id }) => id !== night.id), night]
    .sort((a, b) => (`${a.at} ${a.id}` < `${b.at} ${b.id}` ? -1 : 1))
    .slice(-keptNights)
    .map((each, index, all) =>
      each.counts && index < all.length - longestPool ? { ...each, counts: undefined } : each,
    );
}

/** A night, with what it found. */
export type AssessedNight = Night & NightAssessment;

/** The history with one more night, and what that night did to the incident. */
export function recordNight(history: History, assessed: AssessedNight): IncidentStep & { history: History } {
  const { findings, back, origin = history.origin, ...night } = assessed;
  const step = advanceIncident(history.incident, { night, findings, back });
  return { ...step, history: { format: 1, incident: step.incident, origin, nights: addNight(history.nights, night) } };
}
