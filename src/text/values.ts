import { AttemptError } from '../core/errors.ts';
import { AmbiguousValue } from './ambiguous.ts';

export const isMapping = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof AmbiguousValue);

export const toMapping = (value: unknown): Record<string, unknown> => (isMapping(value) ? value : {});

/** Lists the keys and scalars of a JSON value as plain text, with no quotes or escapes. */
export function listJsonTexts(value: unknown): string[] {
  if (Array.isArray(value)) return value.flatMap(listJsonTexts);
  return isMapping(value) ? Object.entries(value).flatMap(listJsonTexts) : [String(value)];
}

/** Code that walks a value uses the stack, which a deeper one would overflow. */
export const maxValueDepth = 200;

export function isTooDeep(value: unknown, room = maxValueDepth): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return room === 0 || Object.values(value).some((part) => isTooDeep(part, room - 1));
}

export function refuseDeepValue(transcript: unknown): void {
  if (!isTooDeep(transcript)) return;
  throw new AttemptError('agent', `The agent's transcript has a value nested over ${maxValueDepth} levels deep.`);
}
