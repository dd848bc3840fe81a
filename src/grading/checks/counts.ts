import { AttemptError } from '../../core/errors.ts';
import { totalTokens } from '../../core/transcript.ts';
import type { Checker, Miss, Wanted } from './check.ts';

export function countMiss(wanted: Wanted<'tool_calls'>, found: number, what: string): Miss {
  if (typeof wanted === 'number') return found === wanted ? undefined : `${what}: ${found}, not ${wanted}`;
  const { min = 0, max = Number.POSITIVE_INFINITY } = wanted;
  if (found < min) return `${what}: ${found}, fewer than ${min}`;
  return found > max ? `${what}: ${found}, more than ${max}` : undefined;
}

export const toolCalls: Checker<'tool_calls'> = (wanted, { transcript }) =>
  countMiss(wanted, transcript.tool_calls.length, 'tool calls');

export const toolErrors: Checker<'tool_errors'> = (wanted, { transcript }) =>
  countMiss(wanted, transcript.tool_calls.filter(({ error }) => error).length, 'tool errors');

/** An agent that reports no usage would meet every limit without being measured. */
export const tokens: Checker<'tokens'> = (wanted, { transcript }) => {
  const used = totalTokens(transcript.usage);
  if (used === 0 && (typeof wanted === 'number' ? wanted : wanted.max) !== 0) {
    throw new AttemptError('agent', 'the case checks `tokens`, and the agent reported no `usage`');
  }
  return countMiss(wanted, used, 'tokens');
};
