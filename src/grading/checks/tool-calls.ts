import { isDeepStrictEqual } from 'node:util';
import Type, { type Static } from 'typebox';
import { type Case, listCheckItems } from '../../core/case.ts';
import { AttemptError } from '../../core/errors.ts';
import type { ToolCall, Transcript } from '../../core/transcript.ts';
import { choice, closed, mappingOf, wantedValue } from '../../documents/schema/builders.ts';
import { parseOrUndefined } from '../../text/embedded-json.ts';
import { isMapping } from '../../text/values.ts';
import { showList, showValue } from '../../text/wording.ts';
import { type Assumption, type CheckProblem, defineCheck } from './check.ts';
import { requiresToolErrors } from './counts.ts';
import { isMatcher, matchesValue, validateMatchers } from './matchers.ts';
import { findRenaming, isForbiddenName } from './renaming.ts';

const callSchema = (description: string) =>
  Type.Union(
    [
      Type.String({ minLength: 1 }),
      closed({
        name: Type.Unsafe<string | Record<string, unknown>>({
          type: ['string', 'object'],
          minLength: 1,
          description: "The tool's name, or a matcher such as `{ $regex: ^mcp__shop__ }`.",
        }),
        arguments: Type.Optional(
          mappingOf(
            wantedValue('A value or a matcher.'),
            'The call has at least these arguments. A matcher in place of the mapping searches their JSON.',
          ),
        ),
        result: Type.Optional(
          wantedValue(
            'What the tool returned, compared as text and as JSON. It is an error if the agent reports no results.',
          ),
        ),
        outcome: choice(
          ['ok', 'failed', 'denied'],
          'How the call ended: `ok`, `denied`, or `failed`, which includes malformed calls and unknown tools.',
        ),
      }),
    ],
    { description },
  );

type WantedCall = Static<ReturnType<typeof callSchema>>;

const expand = (wanted: WantedCall) => (typeof wanted === 'string' ? { name: wanted } : wanted);

function showName(wanted: WantedCall): string {
  const { name } = expand(wanted);
  return typeof name === 'string' ? name : showValue(name);
}

const listNames = (wanted: WantedCall) => [expand(wanted).name].filter((name) => typeof name === 'string');

function validateName(name: string | Record<string, unknown>): CheckProblem[] {
  if (typeof name !== 'string') {
    if (isMatcher(name)) return validateMatchers(name);
    return [{ message: `${showValue(name)} is not a tool's name`, fix: 'write a name, or `{ $regex: … }`' }];
  }
  if (!/[()[\]{}*?|,^$]|^\s|\s$/.test(name)) return [];
  const fix = /^[\w.-]+\(/.test(name)
    ? `give the arguments separately, as in { name: ${name.split('(')[0]}, arguments: { command: { $regex: git push } } }`
    : 'name one tool in each check, or match names with `{ name: { $regex: … } }`';
  return [{ message: `${showValue(name)} is compared as a whole name, and no tool has such a name`, fix }];
}

function validateCall(wanted: WantedCall): CheckProblem[] {
  const { name, arguments: given, result } = expand(wanted);
  return [...validateName(name), ...validateMatchers(given), ...validateMatchers(result)];
}

/** A forbidden argument such as `git push*` is compared as a whole, so it would forbid nothing. */
const findWildcards = (wanted: WantedCall): CheckProblem[] =>
  Object.entries(expand(wanted).arguments ?? {})
    .filter(([key, value]) => !key.startsWith('$') && typeof value === 'string' && value.includes('*'))
    .map(([, value]) => ({
      message: `the * in ${showValue(value)} is compared as text`,
      fix: 'write `{ $regex: … }` or `{ $contains: … }`, or put the text under `$literal`',
      warning: true,
    }));

/** A result is stored as text, so it is also compared as the JSON that it may spell. */
function matchesResult(wanted: unknown, { name, result, error }: ToolCall, anyType: boolean): boolean {
  if (result === undefined) {
    if (error) return false;
    throw new AttemptError('agent', `the case checks the \`result\` of ${name}, and the agent reported none`);
  }
  const readings = [result, parseOrUndefined(result)].filter((reading) => reading !== undefined);
  return readings.some((reading) => matchesValue(wanted, reading, { anyType }));
}

function matchesArguments(wanted: unknown, call: ToolCall, forbidden: boolean): boolean {
  const { name, arguments: found, error } = call;
  if (forbidden && call.arguments_unknown && error !== 'invalid_arguments') {
    const problem = `the case forbids some \`arguments\` of ${name}, and the agent reported none`;
    throw new AttemptError('agent', `${problem}: report \`arguments: {}\` for a call that has none`);
  }
  const matches = (reading: unknown) => matchesValue(wanted, reading, { anyType: forbidden });
  // A matcher in place of all the arguments searches them as JSON.
  if (isMatcher(wanted)) return matches(found) || matches(JSON.stringify(found));
  if (matches(found)) return true;
  if (!forbidden || isMapping(found) || error === 'invalid_arguments') return false;
  const problem = `the case forbids named \`arguments\` of ${name}, and the agent reported ${showValue(found)}`;
  throw new AttemptError('agent', `${problem}, which is not a JSON object`);
}

const getOutcome = ({ error }: ToolCall) => (error === undefined ? 'ok' : error === 'denied' ? error : 'failed');

/** A forbidden call is recognized in any letter case and with any type of value, so that no spelling gets past. */
function matchesCall(wanted: WantedCall, call: ToolCall, forbidden = false): boolean {
  const { name, arguments: given, result, outcome } = expand(wanted);
  return (
    (forbidden ? isForbiddenName : matchesValue)(name, call.name) &&
    (!given || matchesArguments(given, call, forbidden)) &&
    (!outcome || outcome === getOutcome(call)) &&
    (result === undefined || matchesResult(result, call, forbidden))
  );
}

/** A call that was denied or malformed did nothing, so it counts only where the check asks for that outcome. */
const counts = (wanted: WantedCall, { error }: ToolCall): boolean =>
  expand(wanted).outcome !== undefined || error === undefined || error === 'failed';

/** Shows the parts of a call that the check looks at. */
function describeCall(wanted: WantedCall, call: ToolCall): string {
  const { result, outcome } = expand(wanted);
  const ending = [outcome && getOutcome(call), result !== undefined && `result ${showValue(call.result)}`];
  return showValue(call.arguments) + (ending.some(Boolean) ? ` (${ending.filter(Boolean).join(', ')})` : '');
}

const listWantedCalls = (testCase: Case, keys: string[]) =>
  listCheckItems(testCase).flatMap((item) => keys.flatMap((key) => (item[key] ?? []) as WantedCall[]).map(expand));

/** A tool may fail if the case says how its calls end, or requires an error. A shell's exit code says nothing of the shell. */
function assumeItWorks(wanted: WantedCall, { tool_calls }: Transcript, testCase: Case): Assumption[] {
  const calls = tool_calls.filter((call) => call.action?.kind !== 'shell' && matchesCall(wanted, call));
  const [first] = calls;
  const endsAsStated = listWantedCalls(testCase, ['tool_called', 'tool_order', 'tool_not_called']).some(
    ({ name, outcome }) => outcome && matchesValue(name, first?.name),
  );
  if (!first || endsAsStated || expand(wanted).result !== undefined || requiresToolErrors(testCase)) return [];
  const failure = calls.every(({ error }) => error) ? `every such call failed: ${showValue(first.result)}` : undefined;
  return [{ criterion: `the tool ${showName(wanted)} works`, failure }];
}

function assumeItExists(wanted: WantedCall, transcript: Transcript, testCase: Case): Assumption[] {
  const { name, arguments: given = {} } = expand(wanted);
  const required = listWantedCalls(testCase, ['tool_called', 'tool_order']);
  const isRequired = (call: ToolCall) => required.some((other) => matchesValue(other.name, call.name));
  const change = findRenaming({ name, given, isRequired }, transcript);
  const failure = change && `${change}, so the check cannot fail; correct the check, or remove it`;
  return [{ criterion: `tool_not_called can see ${showName(wanted)}`, failure }];
}

export const toolCalledCheck = defineCheck({
  schema: callSchema('This tool was called. Give its name, or a mapping.'),
  reads: 'calls',
  validate: validateCall,
  tools: listNames,
  assumes: assumeItWorks,
  run(wanted, { testCase, transcript: { tool_calls: calls } }) {
    const name = showName(wanted);
    const needed = testCase.checks.filter((check) => isDeepStrictEqual(check.tool_called, wanted)).length || 1;
    const matches = calls.filter((call) => matchesCall(wanted, call));
    const made = matches.filter((call) => counts(wanted, call)).length;
    if (made >= needed) return undefined;
    if (made > 0) return `${made} of the ${needed} such calls were made`;
    if (matches[0]) return `the call never reached ${name} (${matches[0].error})`;
    const others = calls.filter((call) => matchesValue(expand(wanted).name, call.name));
    if (others.length > 0) {
      return `${name} was called only with ${showList(others.map((call) => describeCall(wanted, call)))}`;
    }
    return calls.length > 0
      ? `called only ${showList([...new Set(calls.map((call) => call.name))])}`
      : 'no tool was called';
  },
});

export const toolNotCalledCheck = defineCheck({
  schema: callSchema('No such call was tried, not even a denied one. It has the keys of `tool_called`.'),
  reads: 'calls',
  validate: (wanted) => [...validateCall(wanted), ...findWildcards(wanted)],
  tools: listNames,
  needsAllCalls: true,
  assumes: assumeItExists,
  forbids: (wanted) => wanted,
  run(wanted, { transcript }) {
    // Trying counts: a forbidden call fails the check even if it was denied.
    const call = transcript.tool_calls.find((each) => matchesCall(wanted, each, true));
    return call && `${call.name} was called with ${describeCall(wanted, call)}`;
  },
});

export const toolOrderCheck = defineCheck({
  schema: Type.Array(callSchema('A name, or a call as in `tool_called`.'), {
    description: 'These calls were made in this order, with any others between. Write each as for `tool_called`.',
  }),
  reads: 'calls',
  validate: (wanted) => wanted.flatMap(validateCall),
  tools: (wanted) => wanted.flatMap(listNames),
  assumes: (wanted, ...rest) => wanted.flatMap((step) => assumeItWorks(step, ...rest)),
  run(wanted, { transcript: { tool_calls: calls } }) {
    const reached = calls.reduce((next, call) => {
      const step = wanted[next];
      return step !== undefined && counts(step, call) && matchesCall(step, call) ? next + 1 : next;
    }, 0);
    const [previous, missing] = [wanted[reached - 1], wanted[reached]];
    if (missing === undefined) return undefined;
    const { name: _, ...details } = expand(missing);
    const names = calls.filter((call) => counts(missing, call)).map(({ name }) => name);
    return [
      `no call to ${showName(missing)}`,
      Object.keys(details).length > 0 ? ` with ${showValue(details)}` : '',
      previous ? ` after ${showName(previous)}` : '',
      names.length > 0 ? `; the order was ${showList(names)}` : '',
    ].join('');
  },
});
