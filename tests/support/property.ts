import { inject } from 'vitest';

/** The `numRuns` of a costly property test. `npm run test:full` tries this many inputs, and `npm test` the first fifth. */
export const scaleRuns = (numRuns) => (inject('bundle') ? numRuns : Math.ceil(numRuns / 5));
