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
