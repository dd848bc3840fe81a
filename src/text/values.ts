import { AttemptError } from '../core/errors.ts';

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

type Scalar = string | number | boolean;

/**
 * A wanted value that its file does not give one type: the cell `500`, or YAML's `1.10`. It matches either reading.
 * As JSON it is the first one, which is the reading that stored fingerprints and criteria were made from.
 */
export class AmbiguousValue {
  readonly readings: [Scalar, Scalar];

  constructor(first: Scalar, second: Scalar) {
    this.readings = [first, second];
  }

  toJSON(): Scalar {
    return this.readings[0];
  }
}

export const listReadings = (value: unknown): unknown[] => (value instanceof AmbiguousValue ? value.readings : [value]);

/** Copies a value as JSON that keeps both readings. */
export const encodeReadings = <T>(value: T): T =>
  JSON.parse(
    JSON.stringify(value, function (this: Record<string, unknown>, key, part) {
      const original = this[key];
      return original instanceof AmbiguousValue ? { $readings: original.readings } : part;
    }),
  );

export const decodeReadings = <T>(value: T): T =>
  JSON.parse(JSON.stringify(value), (_, part) =>
    Array.isArray(part?.$readings) ? new AmbiguousValue(part.$readings[0], part.$readings[1]) : part,
  );
