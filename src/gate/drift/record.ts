import type { Assessment } from './assess.ts';
import { addNight, type History, type Night } from './history.ts';
import { advance, type Step } from './incident.ts';

/** A night, with what it found. */
export type AssessedNight = Night & Assessment;

/** The history with one more night, and what that night did to the incident. */
export function recordNight(history: History, assessed: AssessedNight): Step & { history: History } {
  const { findings, back, origin = history.origin, ...night } = assessed;
  const step = advance(history.incident, { night, findings, back });
  return { ...step, history: { format: 1, incident: step.incident, origin, nights: addNight(history.nights, night) } };
}
