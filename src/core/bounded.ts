// These are plain numbers and texts to the compiler. Their tags become the limits in the schemas of stored files.

/**
 * @asType integer
 * @minimum 0
 */
export type WholeNumber = number;

/**
 * @asType integer
 * @minimum 1
 */
export type PositiveInteger = number;

/**
 * A stored number of attempts. Its limit keeps the statistics from running for hours on a damaged file.
 * @asType integer
 * @minimum 0
 * @maximum 1000000
 */
export type AttemptCount = number;

/**
 * @minimum 0
 * @maximum 1
 */
export type Share = number;

/**
 * A time that `Date.parse` can read.
 * @format date-time
 */
export type Timestamp = string;
