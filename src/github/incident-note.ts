import type { Incident } from '../core/history.ts';
import { findingKey } from '../gate/drift/findings.ts';
import { digest } from '../system/files/digest.ts';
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

export const digestIncident = (incident: Incident | undefined): string =>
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
