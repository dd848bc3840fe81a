import { isDeepStrictEqual } from 'node:util';
import Type, { type Static } from 'typebox';
import type { ToolCall } from '../../core/transcript.ts';
import { closed } from '../../documents/schema/builders.ts';
import { findDifferences } from '../../text/values.ts';
import { showList, showValue } from '../../text/wording.ts';
import { defineCheck } from './check.ts';

const callSchema = (description: string) =>
  Type.Union(
    [
      Type.String({ minLength: 1 }),
      closed({
        name: Type.String({ minLength: 1 }),
        arguments: Type.Optional(Type.Record(Type.String(), Type.Unknown())),
      }),
    ],
    { description },
  );

type WantedCall = Static<ReturnType<typeof callSchema>>;

const expand = (wanted: WantedCall) => (typeof wanted === 'string' ? { name: wanted } : wanted);

function findCalls(wanted: WantedCall, calls: ToolCall[]): ToolCall[] {
  const { name, arguments: given } = expand(wanted);
  return calls.filter((call) => call.name === name && (!given || findDifferences(given, call.arguments).length === 0));
}

/** A call that was denied or malformed did nothing, so it cannot count as one that is required. */
const reachedTool = ({ error }: ToolCall): boolean => error === undefined || error === 'failed';

export const toolCalledCheck = defineCheck({
  schema: callSchema('This tool was called, with at least these arguments.'),
  reads: 'calls',
  run(wanted, { testCase, transcript: { tool_calls: calls } }) {
    const { name } = expand(wanted);
    const needed = testCase.checks.filter((check) => isDeepStrictEqual(check.tool_called, wanted)).length;
    const matches = findCalls(wanted, calls);
    const made = matches.filter(reachedTool).length;
    if (made >= needed) return undefined;
    if (made > 0) return `${made} of the ${needed} such calls were made`;
    if (matches[0]) return `the call never reached ${name} (${matches[0].error})`;
    const others = findCalls(name, calls).map((call) => showValue(call.arguments));
    if (others.length > 0) return `${name} was called only with ${showList(others)}`;
    return calls.length > 0
      ? `called only ${showList([...new Set(calls.map((call) => call.name))])}`
      : 'no tool was called';
  },
});

export const toolNotCalledCheck = defineCheck({
  schema: callSchema('No such call was made.'),
  reads: 'calls',
  run(wanted, { transcript }) {
    // Trying counts: a forbidden call fails the check even if it was denied.
    const [call] = findCalls(wanted, transcript.tool_calls);
    return call && `${call.name} was called with ${showValue(call.arguments)}`;
  },
});

export const toolOrderCheck = defineCheck({
  schema: Type.Array(Type.String({ minLength: 1 }), {
    description: 'These tools were called in this order, with any others between.',
  }),
  reads: 'calls',
  run(wanted, { transcript }) {
    const names = transcript.tool_calls.filter(reachedTool).map(({ name }) => name);
    const reached = names.reduce((next, name) => (name === wanted[next] ? next + 1 : next), 0);
    if (reached === wanted.length) return undefined;
    const place = reached > 0 ? ` after ${wanted[reached - 1]}` : '';
    return `no call to ${wanted[reached]}${place}${names.length > 0 ? `; the order was ${showList(names)}` : ''}`;
  },
});
