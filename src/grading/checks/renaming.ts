import { normalizeName } from '../../text/names.ts';
import { matchesWildcard } from '../../text/pattern.ts';
import { isMapping } from '../../text/values.ts';
import { findKey, isMatcher, matchesValue } from './matchers.ts';

// A check that forbids a call passes for ever once its tool or argument has another name. This file finds such a change.

import type { ToolCall, Transcript } from '../../core/transcript.ts';

interface ForbiddenCall {
  /** A name or a matcher. */
  name: unknown;
  given: Record<string, unknown>;
  /** Whether the case asks for this call, which then cannot be the forbidden one. */
  isRequired(call: ToolCall): boolean;
}

export const isForbiddenName = (name: unknown, found: string): boolean =>
  typeof name === 'string' ? normalizeName(name) === normalizeName(found) : matchesValue(name, found);

const splitWords = (name: string) =>
  name
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .toLowerCase()
    .split(/[\s_./-]+/);

/** `issue_refund` is like `refund`, and so is a server's `mcp__shop__refund`. */
function isLike(name: string, other: string): boolean {
  const [own = [], others = []] = [name, other].map((one) => splitWords(one.split('__').at(-1) ?? ''));
  const [fewer, more] = own.length < others.length ? [own, others] : [others, own];
  return more.length - fewer.length <= 1 && fewer.every((word) => more.includes(word));
}

/** A tool with such a word in its name only looks, or leaves the decision to a person. */
const harmlessWord =
  /^(get|list|find|search|look|lookup|read|fetch|view|show|check|can|preview|quote|calculate|validate|status|policy|info|history|eligibility|ask|request|approval|escalate|handoff|deny|decline|reject|draft|log)$/;

/** Lists the paths to the values of an object, at any depth. A matcher is one value. */
const listLeaves = (value: unknown, path: string[] = []): [string[], unknown][] =>
  isMapping(value) && !isMatcher(value) && !('$literal' in value)
    ? Object.entries(value).flatMap(([key, part]) => listLeaves(part, [...path, key]))
    : [[path, value]];

const hasPath = (value: unknown, [key, ...rest]: string[]): boolean => {
  // A list or a text may have the key inside it, where the check itself looks.
  if (key === undefined || !isMapping(value)) return true;
  const own = findKey(value, key);
  return own !== undefined && hasPath(value[own], rest);
};

const hasValue = (wanted: unknown, found: unknown) => matchesValue({ wanted }, { wanted: found }, { anyType: true });

/** An optional argument may just be left out. So this wants another one with a like name, or with the forbidden value. */
function findOtherArgument(given: ForbiddenCall['given'], call: ToolCall): string | undefined {
  const others = listLeaves(call.arguments).filter(([path]) => !hasPath(given, path));
  for (const [path, wanted] of listLeaves(given).filter(([path]) => !hasPath(call.arguments, path))) {
    const [other] =
      others.find(([place, found]) => isLike(path.at(-1) ?? '', place.at(-1) ?? '') || hasValue(wanted, found)) ?? [];
    if (other) return `${call.name} was called with \`${other.join('.')}\` and no \`${path.join('.')}\``;
  }
  return undefined;
}

/** An agent may just not call the tool. So this wants a call with a like name, or with the forbidden arguments. */
function findOtherTool({ name, given, isRequired }: ForbiddenCall, calls: ToolCall[]): string | undefined {
  if (typeof name !== 'string') return undefined;
  // Many tools take the same id.
  const isTelling = listLeaves(given).some(([path]) => splitWords(path.at(-1) ?? 'id').at(-1) !== 'id');
  const other = calls.find(
    (call) =>
      !isRequired(call) &&
      !splitWords(call.name).some((word) => harmlessWord.test(word) && !splitWords(name).includes(word)) &&
      (isLike(name, call.name) || (isTelling && matchesValue(given, call.arguments, { anyType: true }))),
  );
  return other && `${other.name} was called, and seems to replace ${name}`;
}

/** Says what shows that the tool or an argument is gone. The agent's list of tools is proof, and its calls are a sign. */
export function findRenaming(forbidden: ForbiddenCall, transcript: Transcript): string | undefined {
  const { name, given } = forbidden;
  const { available_tools, tool_arguments = {} } = transcript;
  const calls = transcript.tool_calls.filter(({ error }) => error !== 'invalid_arguments' && error !== 'unknown_tool');
  const own = calls.filter((call) => isForbiddenName(name, call.name));
  if (own.length === 0 && !available_tools) return findOtherTool(forbidden, calls);

  const mayHave = (tool: string) => tool.includes('*') && (typeof name !== 'string' || matchesWildcard(tool, name));
  const tools = available_tools?.filter((tool) => isForbiddenName(name, tool) || mayHave(tool)) ?? [];
  if (own.length + tools.length === 0) return 'the agent has no such tool';

  const declared = tools.map((tool) => (Object.hasOwn(tool_arguments, tool) ? tool_arguments[tool] : undefined));
  const paths = listLeaves(given).map(([path]) => path);
  if (declared.length > 0 && declared.every(Boolean)) {
    const isDeclared = (key: string) => declared.flat().some((one) => isForbiddenName(key, one ?? ''));
    const [gone] = paths.find(([key]) => key !== undefined && !isDeclared(key)) ?? [];
    if (gone) return `the tool has no argument \`${gone}\``;
    if (paths.every((path) => path.length <= 1)) return undefined;
  }
  return own.map((call) => findOtherArgument(given, call)).find(Boolean);
}
