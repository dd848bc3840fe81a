import { isDeepStrictEqual } from 'node:util';
import { unreadCallsPrefix } from '../core/transcript.ts';
import { chatCompletions, listMessageCalls } from '../models/wire/chat-completions.ts';
import { findPartKind, readAnyStopReason, readAnyUsage } from '../models/wire/formats.ts';
import { parseArguments } from '../models/wire/reading.ts';
import type { Fields } from '../models/wire/wire.ts';
import { isMapping, toMapping } from '../text/values.ts';

/** What has been read so far. The values are validated afterwards, so one of a wrong type is passed on as it is. */
interface Exchange {
  messages: unknown[];
  calls: Fields[];
  /** The results of calls, by the id of the call. */
  results: Map<unknown, Fields>;
  /** Each place that was not read, and whether it may have calls. */
  unread: Map<string, boolean>;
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

/** In JSON: a key that speaks of calls and has a value, or the type of a call. */
const signOfCalls =
  /"(\w*(tool|function_?call|invocation)\w*|(\w+_)?(calls|actions))":["[{](?!["\]}])|:"(tool|function)[_-](use|call)/i;

function noteUnread(value: Fields, known: Set<string>, place: string, { unread }: Exchange): void {
  for (const [key, part] of Object.entries(value)) {
    if (known.has(key) || part === null || unread.get(place + key)) continue;
    const mayHaveCalls =
      known !== callKeys && typeof part === 'object' && signOfCalls.test(JSON.stringify({ [key]: part }));
    unread.set(place + key, mayHaveCalls);
  }
}

/** A custom tool takes free text, so only an object is parsed. Some servers write empty text for no arguments. */
const readArguments = (given: unknown): unknown =>
  typeof given === 'string' && /^\s*(\{|$)/.test(given) ? parseArguments(given) : given;

/** A result may be wrapped in text blocks, or in the AI SDK's `{ type, value }`. */
function unwrapResult(result: unknown): unknown {
  if (isMapping(result) && /^(error-)?(text|json)$|^content$/.test(getType(result)) && 'value' in result) {
    return unwrapResult(result.value);
  }
  const isText = (part: unknown) => getType(part) !== 'refusal' && findPartKind(getType(part)) === 'text';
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

function readCall(call: unknown, place: string, exchange: Exchange): Fields {
  if (!isMapping(call)) return {};
  noteUnread(call, callKeys, place, exchange);
  const inner = [call.function, call.custom].find(isMapping) ?? {};
  return {
    id: call.call_id ?? call.toolCallId ?? call.id,
    name: call.name ?? call.toolName ?? inner.name ?? /^tool-(?!call$)(.+)/.exec(getType(call))?.[1],
    arguments: readArguments(
      call.arguments ?? call.input ?? call.args ?? call.parameters ?? inner.arguments ?? inner.input,
    ),
    result: call.result ?? call.output,
    error: readCallError(call),
    duration_ms: call.duration_ms,
    subagent: call.subagent,
  };
}

function readResult(part: Fields, { results }: Exchange): unknown {
  const result = part.content ?? part.output ?? part.result ?? part.error;
  const kind = `${getType(part)} ${getType(result)}`;
  const failed = part.is_error === true || part.isError === true || /^tool-error| error-(text|json)$/.test(kind);
  results.set(part.tool_use_id ?? part.tool_call_id ?? part.call_id ?? part.toolCallId, {
    result: unwrapResult(result),
    error: /denied/.test(kind) ? 'denied' : failed || undefined,
  });
  return unwrapResult(result);
}

/** Reads one part of a message's content, and returns its text. */
function readPart(part: unknown, place: string, exchange: Exchange): unknown {
  if (!isMapping(part)) return part;
  const type = getType(part);
  const kind = findPartKind(type);
  if (kind === 'text') return part.text ?? part.refusal;
  const result = kind === 'result' ? readResult(part, exchange) : undefined;
  // A result's place among the messages shows what was said before its call, and what after.
  if (result !== undefined && exchange.messages.length > 0)
    exchange.messages.push({ role: 'tool', text: typeof result === 'string' ? result : JSON.stringify(result) });
  if (kind === 'call') exchange.calls.push(readCall(part, `${place}.`, exchange));
  if (kind === 'built_in_call') {
    exchange.calls.push({ id: part.call_id ?? part.id, name: type.slice(0, -'_call'.length), arguments: part.action });
  }
  if (!kind) exchange.unread.set(`${place} of type ${type}`, true);
  return '';
}

const toList = (value: unknown): unknown[] => [value ?? []].flat();

/** Returns the text of a message without reading its calls. */
const peekText = (message: unknown): unknown =>
  isMapping(message) ? (message.text ?? unwrapResult(message.content ?? message.parts)) : undefined;

function readMessage(message: unknown, place: string, exchange: Exchange): void {
  if (!isMapping(message)) return void exchange.messages.push(message);
  // OpenAI's Responses API puts calls and their results between the messages.
  if (message.role === undefined && message.type) return void readPart(message, place, exchange);
  noteUnread(message, messageKeys, `${place}.`, exchange);
  if (message.role === 'system' || message.role === 'developer') return;

  const parts = toList(message.parts ?? message.content).map((part) => readPart(part, `${place}.content[]`, exchange));
  for (const call of [...listMessageCalls(message), ...toList(message.toolCalls)]) {
    exchange.calls.push(readCall(call, `${place}.tool_calls[].`, exchange));
  }
  if (message.tool_call_id) readResult(message, exchange);
  const texts = [...parts, message.refusal].filter(Boolean);
  const text = message.text ?? texts.find((part) => typeof part !== 'string') ?? (texts.join('\n') || undefined);
  if (text !== undefined) exchange.messages.push({ role: message.role === 'function' ? 'tool' : message.role, text });
}

/** An agent may report one call both in `tool_calls` and in a message. It counts once, with all that is known of it. */
function mergeCalls(listed: Fields[], { calls, results }: Exchange): Fields[] {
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

/** Keys that are read, and keys that say nothing about what the agent did. */
const knownKeys = new Set(
  `answer output tool_calls messages usage usd model cli_version cut_short state
  role content text output_text refusal choices steps response responseMessages toolCalls toolResults function_call
  object _output resolvedOutput experimental_output totalUsage stop_reason finish_reason finishReason incomplete_details
  id type created stop_sequence stop_details container system_fingerprint service_tier annotations _request_id
  reasoning reasoningText request warnings providerMetadata`.split(/\s+/),
);

/** An agent runs its own loop, so only a reason that surely leaves the answer unfinished counts. */
function findCutShort(written = ''): string | undefined {
  const reason = readAnyStopReason(written);
  if (reason === 'model_context_window_exceeded') return 'max_tokens';
  return ['max_tokens', 'refusal', 'error'].includes(reason) ? reason : undefined;
}

/** An agent may return its whole history, in which the calls before this turn's prompt are not new. */
function dropHistory(messages: unknown[], prompt: string, turn: number): unknown[] {
  const isPrompt = (message: unknown) => toMapping(message).role === 'user' && peekText(message) === prompt;
  return turn > 1 ? messages.slice(Math.max(0, messages.findLastIndex(isPrompt))) : messages;
}

const assistant = (content: unknown, more = {}) => ({ role: 'assistant', content, ...more });

/** In a response of OpenAI's, whole or in part, `output` lists messages and calls. Elsewhere it is structured output. */
const isResponse = ({ object, output, output_text }: Fields) =>
  object === 'response' ||
  (Array.isArray(output) && (output_text !== undefined || output.some((item) => toMapping(item).call_id)));

/** An SDK's last reply, and the AI SDK's `toolCalls`, say nothing of the calls in earlier steps. */
const coversAllCalls = (value: Fields) =>
  [value.tool_calls, value.steps, value.responseMessages, toMapping(value.response).messages].some(Boolean) ||
  toList(value.messages).some((message) => toMapping(message).text === undefined);

/** Lists the messages of the model's own replies, for an agent that gave no `messages`. */
function listReplies(value: Fields): unknown[] {
  if (isResponse(value)) return toList(value.output);
  if (Array.isArray(value.responseMessages)) return value.responseMessages;
  const steps = toList(value.steps).filter(isMapping);
  if (steps.some((step) => step.content ?? step.toolCalls)) {
    return steps.map(({ content, text, toolCalls }) => (content ? assistant(content) : assistant(text, { toolCalls })));
  }
  const { messages } = toMapping((steps.at(-1) ?? value).response);
  if (Array.isArray(messages)) return messages;
  const choice = chatCompletions.findMessage(value);
  if (choice) return [choice];
  return (value.content ?? value.refusal) ? [assistant(value.content, { refusal: value.refusal })] : [];
}

/** Converts a result of Anthropic's, OpenAI's or Vercel's SDK to the keys of a reported transcript. Those keys win. */
export function convertReply(reply: Fields | unknown[], prompt: string, turn: number) {
  const value = Array.isArray(reply) ? { messages: reply } : reply;
  const exchange: Exchange = { messages: [], calls: [], results: new Map(), unread: new Map() };
  const replies: Exchange = { ...exchange, messages: [], calls: [] };
  // A response of OpenAI's repeats the settings of its request.
  if (value.object !== 'response') noteUnread(value, knownKeys, '', exchange);

  for (const message of dropHistory(toList(value.messages), prompt, turn)) readMessage(message, 'messages[]', exchange);
  const ownReplies = listReplies(value);
  for (const message of ownReplies) readMessage(message, 'reply', replies);
  for (const key of ['steps', 'response', 'choices']) {
    if (ownReplies.length === 0 && toList(value[key]).length > 0)
      exchange.unread.set(key, signOfCalls.test(JSON.stringify(value[key])));
  }
  for (const { toolResults } of [value, ...toList(value.steps).filter(isMapping)]) {
    for (const result of toList(toolResults).filter(isMapping)) readResult(result, exchange);
  }
  const listed = ['tool_calls', 'toolCalls', 'function_call'].map((key) =>
    toList(value[key]).map((call) => readCall(call, `${key}[].`, exchange)),
  );
  const calls = [replies.calls, ...listed].reduce(
    (all, more) => mergeCalls(more, { ...exchange, calls: all }),
    exchange.calls,
  );

  const last = toMapping(toList(value.steps).at(-1) ?? toList(value.choices)[0]);
  const said = [...exchange.messages, ...replies.messages].map(toMapping).findLast(({ role }) => role === 'assistant');
  const text = [value.text, value.output_text].find((one) => typeof one === 'string');
  const object = [value.object, value.experimental_output, value._output, value.resolvedOutput].find(
    (one) => typeof one === 'object' && one,
  );
  const output = (isResponse(value) ? undefined : value.output) ?? object;
  const stop = [value, last].flatMap((one) => [one.stop_reason, one.finish_reason, one.finishReason]);
  const ofResponse =
    value.status === 'failed' && isResponse(value) ? 'error' : toMapping(value.incomplete_details).reason;
  const reason = [...stop, ofResponse].find((one) => typeof one === 'string');
  const usage = value.totalUsage ?? value.usage;
  // A command's answer defaults to what it printed, which may be nothing.
  const sdkAnswer =
    text ?? (output === undefined ? said?.text : undefined) ?? (ownReplies.length > 0 && !output ? '' : undefined);
  // Beside messages that were all read, another key that names tools only repeats their calls.
  const isOpen = (place: string) => /[. ]|^(steps|response)$/.test(place) || !coversAllCalls(value);
  const unread = [...exchange.unread].map(([place, mayHaveCalls]) =>
    mayHaveCalls && !value.tool_calls && isOpen(place) ? unreadCallsPrefix + place : place,
  );
  return {
    ...value,
    answer: value.answer === '' && !value.messages ? (sdkAnswer ?? '') : (value.answer ?? sdkAnswer),
    output,
    tool_calls: calls,
    messages: value.messages ? exchange.messages : undefined,
    usage: isMapping(usage) ? readAnyUsage(usage) : usage,
    model: value.model ?? toMapping(last.response ?? value.response).modelId,
    cut_short: value.cut_short ?? findCutShort(reason),
    unread,
    coversAllCalls: coversAllCalls(value),
  };
}
