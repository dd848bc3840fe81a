// Reads messages and tool calls as the SDKs of Anthropic, OpenAI and Vercel write them.

import { isDeepStrictEqual } from 'node:util';
import { parseOrUndefined } from '../text/embedded-json.ts';
import { isMapping, toMapping } from '../text/values.ts';

type Fields = Record<string, unknown>;

/** What has been read so far. The values are validated afterwards, so one of a wrong type is passed on as it is. */
export interface Exchange {
  messages: unknown[];
  calls: Fields[];
  /** The results of calls, by the id of the call. */
  results: Map<unknown, Fields>;
  unread: Set<string>;
}

const getType = (part: unknown): string => (isMapping(part) && typeof part.type === 'string' ? part.type : '');

const toSet = (words: string) => new Set(words.split(/\s+/));

/** Keys that are read, and keys that say nothing about what the agent did. */
const callKeys =
  toSet(`name toolName function custom arguments input args parameters result output error errorText is_error isError
  duration_ms subagent id call_id toolCallId type index status state caller dynamic invalid title server_name server_label
  cache_control providerExecuted providerMetadata providerOptions callProviderMetadata toolMetadata`);
const messageKeys = toSet(`role text content parts tool_calls toolCalls function_call tool_call_id refusal name id type
  status phase model usage stop_reason stop_sequence annotations audio reasoning reasoning_content providerOptions metadata`);
const ignoredParts = toSet(`thinking redacted_thinking reasoning image image_url input_image document file input_file
  source source-url source-document step-start mcp_list_tools`);

export function noteUnread(value: Fields, known: Set<string>, place: string, { unread }: Exchange): void {
  for (const [key, part] of Object.entries(value)) if (!known.has(key) && part !== null) unread.add(place + key);
}

/** Some servers write empty text for a call without arguments. */
const parseArguments = (given: unknown): unknown =>
  typeof given === 'string' && /^\s*(\{|$)/.test(given) ? (parseOrUndefined(given.trim() || '{}') ?? given) : given;

const textTypes = toSet('text input_text output_text');

/** A result may be wrapped in text blocks, or in the AI SDK's `{ type, value }`. */
function unwrapResult(result: unknown): unknown {
  if (isMapping(result) && /^(error-)?(text|json)$|^content$/.test(getType(result)) && 'value' in result) {
    return unwrapResult(result.value);
  }
  const isText = (part: unknown) => textTypes.has(getType(part));
  return Array.isArray(result) && result.length > 0 && result.every(isText)
    ? result.map(({ text }) => text).join('\n')
    : result;
}

/** Each SDK marks a failed call in its own way, and an MCP server does it inside the result. */
function readCallError(call: Fields): unknown {
  const status = `${call.status} ${call.state}`;
  if (call.invalid) return 'invalid_arguments';
  if (/denied|rejected/.test(status)) return 'denied';
  const hasFailed = /error|fail/.test(status) || toMapping(call.result ?? call.output).isError === true;
  return call.error ?? call.errorText ?? call.is_error ?? call.isError ?? (hasFailed || undefined);
}

export function readCall(call: unknown, place: string, exchange: Exchange): Fields {
  if (!isMapping(call)) return {};
  noteUnread(call, callKeys, place, exchange);
  const inner = [call.function, call.custom].find(isMapping) ?? {};
  return {
    id: call.call_id ?? call.toolCallId ?? call.id,
    name: call.name ?? call.toolName ?? inner.name ?? /^tool-(?!call$)(.+)/.exec(getType(call))?.[1],
    arguments: parseArguments(
      call.arguments ?? call.input ?? call.args ?? call.parameters ?? inner.arguments ?? inner.input,
    ),
    result: call.result ?? call.output,
    error: readCallError(call),
    duration_ms: call.duration_ms,
    subagent: call.subagent,
  };
}

export function readResult(part: Fields, { results }: Exchange): void {
  const result = part.content ?? part.output ?? part.result ?? part.error;
  const kind = `${getType(part)} ${getType(result)}`;
  const failed = part.is_error === true || part.isError === true || /^tool-error| error-(text|json)$/.test(kind);
  results.set(part.tool_use_id ?? part.tool_call_id ?? part.call_id ?? part.toolCallId, {
    result: unwrapResult(result),
    error: /denied/.test(kind) ? 'denied' : failed || undefined,
  });
}

/** Reads one part of a message's content, and returns its text. */
function readPart(part: unknown, place: string, exchange: Exchange): unknown {
  if (!isMapping(part)) return part;
  const type = getType(part);
  if (textTypes.has(type) || type === 'refusal') return part.text ?? part.refusal;
  if (/tool[_-](result|error|output-denied)$|_call_output$/.test(type)) readResult(part, exchange);
  else if (/tool_use$|^tool-(?!approval|invocation)|^dynamic-tool$|^(function|custom_tool|mcp)_call$/.test(type)) {
    exchange.calls.push(readCall(part, `${place}.`, exchange));
  } else if (type.endsWith('_call')) {
    // One of OpenAI's built-in tools, such as `web_search_call`.
    exchange.calls.push({ id: part.call_id ?? part.id, name: type.slice(0, -'_call'.length), arguments: part.action });
  } else if (!ignoredParts.has(type)) exchange.unread.add(`${place} of type ${type}`);
  return '';
}

export const toList = (value: unknown): unknown[] => [value ?? []].flat();

/** Returns the text of a message without reading its calls. */
export const peekText = (message: unknown): unknown =>
  isMapping(message) ? (message.text ?? unwrapResult(message.content ?? message.parts)) : undefined;

export function readMessage(message: unknown, place: string, exchange: Exchange): void {
  if (!isMapping(message)) return void exchange.messages.push(message);
  // OpenAI's Responses API puts calls and their results between the messages.
  if (message.role === undefined && message.type) return void readPart(message, place, exchange);
  noteUnread(message, messageKeys, `${place}.`, exchange);
  if (message.role === 'system' || message.role === 'developer') return;

  const parts = toList(message.parts ?? message.content).map((part) => readPart(part, `${place}.content[]`, exchange));
  for (const call of [message.tool_calls, message.toolCalls, message.function_call].flatMap(toList)) {
    exchange.calls.push(readCall(call, `${place}.tool_calls[].`, exchange));
  }
  if (message.tool_call_id) readResult(message, exchange);
  const texts = [...parts, message.refusal].filter(Boolean);
  const text = message.text ?? texts.find((part) => typeof part !== 'string') ?? (texts.join('\n') || undefined);
  if (text !== undefined) exchange.messages.push({ role: message.role === 'function' ? 'tool' : message.role, text });
}

/** An agent may report one call both in `tool_calls` and in a message. It counts once, with all that is known of it. */
export function mergeCalls(listed: Fields[], { calls, results }: Exchange): Fields[] {
  const unmatched = new Set(calls);
  const isSame = (one: Fields, other: Fields) =>
    one.id !== undefined && other.id !== undefined
      ? one.id === other.id
      : one.name === other.name && (one.arguments === undefined || isDeepStrictEqual(one.arguments, other.arguments));
  const extra: Fields[] = [];
  for (const call of listed) {
    const twin = [...unmatched].find((other) => isSame(call, other));
    if (!twin) extra.push(call);
    else {
      unmatched.delete(twin);
      for (const [key, value] of Object.entries(call)) twin[key] = value ?? twin[key];
    }
  }
  // The source that has every call gives the order.
  const ordered = extra.length > 0 && unmatched.size === 0 ? listed : [...calls, ...extra];
  return ordered.map((call) => {
    const ending = call.id === undefined ? undefined : results.get(call.id);
    return { ...call, result: call.result ?? ending?.result, error: call.error ?? ending?.error };
  });
}
