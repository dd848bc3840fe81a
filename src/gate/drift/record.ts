import type { DriftFinding, History, Night } from '../../core/history.ts';
import { advanceIncident, type IncidentStep } from './incident.ts';
import { longestPool } from './pool.ts';

const keptNights = 730;

/** A run that is added twice is kept once, and the order in which runs are added does not matter. */
export function addNight(nights: Night[], night: Night): Night[] {
  return [...nights.filter(({ id }) => id !== night.id), night]
    .sort((a, b) => (`${a.at} ${a.id}` < `${b.at} ${b.id}` ? -1 : 1))
    .slice(-keptNights)
    .map((each, index, all) =>
      each.counts && index < all.length - longestPool ? { ...each, counts: undefined } : each,
    );
}

export interface NightAssessment
  extends Pick<Night, 'at' | 'baseline' | 'status' | 'tuned' | 'holdouts' | 'categories' | 'recovered' | 'counts'> {
  findings: DriftFinding[];
  /** These are the keys of the open findings that were measured back at baseline. */
  back: string[];
  origin?: History['origin'];
}

/** A nightly run with its findings. */
export type AssessedNight = Night & NightAssessment;

/** Adds a nightly run to the history, and says what it did to the incident. */
export function recordNight(history: History, assessed: AssessedNight): IncidentStep & { history: History } {
  const { findings, back, origin = history.origin, ...night } = assessed;
  const step = advanceIncident(history.incident, { night, findings, back });
  return { ...step, history: { format: 1, incident: step.incident, origin, nights: addNight(history.nights, night) } };
}
