import type { Static } from 'typebox';
import Type from 'typebox';
import { type Case, listCheckItems } from '../../core/case.ts';
import { AttemptError } from '../../core/errors.ts';
import { totalTokens } from '../../core/transcript.ts';
import { closed, wholeNumber } from '../../documents/schema/builders.ts';
import { duration } from '../../text/figures.ts';
import { type CheckProblem, checksNothing, defineCheck, type Failure } from './check.ts';

const range = closed({ min: wholeNumber(0, 'At least this many.'), max: wholeNumber(0, 'At most this many.') });

export const countSchema = (description: string) => Type.Union([Type.Integer({ minimum: 0 }), range], { description });

type WantedCount = Static<ReturnType<typeof countSchema>>;

export function compareCount(wanted: WantedCount, found: number, what: string): Failure {
  if (typeof wanted === 'number') return found === wanted ? undefined : `${what}: ${found}, not ${wanted}`;
  const { min = 0, max = Number.POSITIVE_INFINITY } = wanted;
  if (found < min) return `${what}: ${found}, fewer than ${min}`;
  return found > max ? `${what}: ${found}, more than ${max}` : undefined;
}

export function validateCount(name: string, wanted: WantedCount | undefined): CheckProblem[] {
  if (typeof wanted !== 'object') return [];
  if (wanted.min === 0 && wanted.max === undefined) return [checksNothing(name, wanted)];
  if (!(Number(wanted.min) > Number(wanted.max))) return [];
  return [{ message: `\`${name}\` has min ${wanted.min} above max ${wanted.max}`, fix: 'swap them' }];
}

export const toolCallsCheck = defineCheck({
  schema: countSchema('The agent made this number of tool calls, or a number from `min` to `max`.'),
  reads: 'counts',
  needsAllCalls: true,
  validate: (wanted) => validateCount('tool_calls', wanted),
  run: (wanted, { transcript }) => compareCount(wanted, transcript.tool_calls.length, 'tool calls'),
});

export const toolErrorsCheck = defineCheck({
  schema: countSchema('This many tool calls failed, were malformed or were denied. It can have `min` and `max`.'),
  reads: 'counts',
  needsAllCalls: true,
  validate: (wanted) => validateCount('tool_errors', wanted),
  run: (wanted, { transcript }) =>
    compareCount(wanted, transcript.tool_calls.filter(({ error }) => error).length, 'tool errors'),
});

/** Whether the case's checks require a tool error, or allow for one. */
export const expectsToolErrors = (testCase: Case): boolean =>
  listCheckItems(testCase).some((item) => {
    if (item.hook_blocked) return true;
    const wanted = (item.tool_errors ?? 0) as WantedCount;
    return (typeof wanted === 'number' ? wanted : (wanted.max ?? wanted.min ?? 0)) > 0;
  });

export const requiresToolErrors = (testCase: Case): boolean =>
  listCheckItems(testCase).some(({ tool_errors = 0 }) => compareCount(tool_errors as WantedCount, 0, '') !== undefined);

export const tokensCheck = defineCheck({
  schema: countSchema(
    'The agent used from `min` to `max` tokens, including cached ones. It is an error if the agent reports no usage.',
  ),
  reads: 'counts',
  validate: (wanted) => validateCount('tokens', wanted),
  run(wanted, { transcript }) {
    const used = totalTokens(transcript.usage);
    // An agent that reports no usage would meet every limit without being measured.
    if (used === 0 && (typeof wanted === 'number' ? wanted : wanted.max) !== 0) {
      throw new AttemptError('agent', 'the case checks `tokens`, and the agent reported no `usage`');
    }
    return compareCount(wanted, used, 'tokens');
  },
});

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
