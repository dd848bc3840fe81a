import Type from 'typebox';
import { closed } from '../../documents/schema/builders.ts';
import { duration } from '../../text/figures.ts';
import { defineCheck } from './check.ts';

const seconds = Type.Number({ exclusiveMinimum: 0, description: 'The most seconds.' });

const getLimit = (wanted: number | { max: number }) => (typeof wanted === 'number' ? wanted : wanted.max);

export const latencyCheck = defineCheck({
  schema: Type.Union([seconds, closed({ max: seconds })], {
    description:
      'The agent took at most this many seconds: `5` or `{ max: 5 }`. Waiting for the API counts, and grading does not.',
  }),
  reads: 'counts',
  validateInCase(wanted, { timeout }) {
    if (timeout === undefined || getLimit(wanted) < timeout) return [];
    const message = `\`latency\` is ${getLimit(wanted)} seconds and could never fail, since an attempt is stopped after ${timeout}`;
    return [{ message, fix: 'give it in seconds, or raise `timeout`' }];
  },
  run(wanted, { durationMs }) {
    const limit = getLimit(wanted) * 1000;
    return durationMs <= limit ? undefined : `it took ${duration(durationMs)}, more than ${duration(limit)}`;
  },
});
