import { isDeepStrictEqual } from 'node:util';
import type { ToolCall } from '../../core/transcript.ts';
import { differences } from '../../text/values.ts';
import { listed, shown } from '../../text/wording.ts';
import type { Checker, Wanted } from './check.ts';

const spelledOut = (wanted: Wanted<'tool_called'>) => (typeof wanted === 'string' ? { name: wanted } : wanted);

function matching(wanted: Wanted<'tool_called'>, calls: ToolCall[]): ToolCall[] {
  const { name, arguments: given } = spelledOut(wanted);
  return calls.filter((call) => call.name === name && (!given || differences(given, call.arguments).length === 0));
}

/** A call that was denied or malformed did nothing, so it cannot stand for one that is required. */
export const reachedTool = ({ error }: ToolCall): boolean => error === undefined || error === 'failed';

export const toolCalled: Checker<'tool_called'> = (wanted, { testCase, transcript: { tool_calls: calls } }) => {
  const { name } = spelledOut(wanted);
  const needed = testCase.checks.filter((check) => isDeepStrictEqual(check.tool_called, wanted)).length;
  const matches = matching(wanted, calls);
  const made = matches.filter(reachedTool).length;
  if (made >= needed) return undefined;
  if (made > 0) return `${made} of the ${needed} such calls were made`;
  if (matches[0]) return `the call never reached ${name} (${matches[0].error})`;
  const others = matching(name, calls).map((call) => shown(call.arguments));
  if (others.length > 0) return `${name} was called only with ${listed(others)}`;
  return calls.length > 0
    ? `called only ${listed([...new Set(calls.map((call) => call.name))])}`
    : 'no tool was called';
};

/** Trying counts: a forbidden call fails the check even if it was denied. */
export const toolNotCalled: Checker<'tool_not_called'> = (wanted, { transcript }) => {
  const [call] = matching(wanted, transcript.tool_calls);
  return call && `${call.name} was called with ${shown(call.arguments)}`;
};
