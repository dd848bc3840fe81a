// Converts a reply of Anthropic's, OpenAI's or Vercel's SDK to the keys of a reported transcript. Those keys win.

import { isMapping, toMapping } from '../text/values.ts';
import {
  type Exchange,
  mergeCalls,
  noteUnread,
  peekText,
  readCall,
  readMessage,
  readResult,
  toList,
} from './sdk-messages.ts';

type Fields = Record<string, unknown>;

/** Keys that are read, and keys that say nothing about what the agent did. */
const knownKeys = new Set(
  `answer output tool_calls messages usage usd model cli_version cut_short state
  role content text output_text refusal choices steps response responseMessages toolCalls toolResults function_call
  object _output resolvedOutput experimental_output totalUsage stop_reason finish_reason finishReason incomplete_details
  id type created stop_sequence stop_details container system_fingerprint service_tier annotations _request_id
  reasoning reasoningText request warnings providerMetadata`.split(/\s+/),
);

const stopReasons: Record<string, string> = {
  max_tokens: 'max_tokens',
  max_output_tokens: 'max_tokens',
  length: 'max_tokens',
  model_context_window_exceeded: 'max_tokens',
  refusal: 'refusal',
  content_filter: 'refusal',
  'content-filter': 'refusal',
  error: 'error',
};

/** OpenAI and Vercel count cached tokens as part of the input. Anthropic and passbar count them separately. */
function convertUsage(usage: unknown): unknown {
  if (!isMapping(usage)) return usage;
  const details = toMapping(usage.prompt_tokens_details ?? usage.input_tokens_details ?? usage.inputTokenDetails);
  const read = details.cached_tokens ?? details.cacheReadTokens ?? usage.cachedInputTokens;
  const written = details.cacheWriteTokens;
  const cached = [read, written].reduce<number>((sum, count) => sum + (typeof count === 'number' ? count : 0), 0);
  const input = usage.input_tokens ?? usage.prompt_tokens ?? usage.inputTokens ?? usage.promptTokens;
  return {
    input_tokens: typeof input === 'number' ? Math.max(0, input - cached) : input,
    output_tokens: usage.output_tokens ?? usage.completion_tokens ?? usage.outputTokens ?? usage.completionTokens,
    cache_creation_input_tokens: usage.cache_creation_input_tokens ?? written,
    cache_read_input_tokens: usage.cache_read_input_tokens ?? read,
  };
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
  const choice = toMapping(toList(value.choices)[0]).message;
  if (choice) return [choice];
  return (value.content ?? value.refusal) ? [assistant(value.content, { refusal: value.refusal })] : [];
}

export function convertReply(reply: Fields | unknown[], prompt: string, turn: number) {
  const value = Array.isArray(reply) ? { messages: reply } : reply;
  const exchange: Exchange = { messages: [], calls: [], results: new Map(), unread: new Set() };
  const replies: Exchange = { ...exchange, messages: [], calls: [] };
  // A response of OpenAI's repeats the settings of its request.
  if (value.object !== 'response') noteUnread(value, knownKeys, '', exchange);

  for (const message of dropHistory(toList(value.messages), prompt, turn)) readMessage(message, 'messages[]', exchange);
  const ownReplies = listReplies(value);
  for (const message of ownReplies) readMessage(message, 'reply', replies);
  for (const key of ['steps', 'response', 'choices']) {
    if (ownReplies.length === 0 && toList(value[key]).length > 0) exchange.unread.add(key);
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
  // A command's answer defaults to what it printed, which may be nothing.
  const sdkAnswer =
    text ?? (output === undefined ? said?.text : undefined) ?? (ownReplies.length > 0 && !output ? '' : undefined);
  return {
    ...value,
    answer: value.answer === '' && !value.messages ? (sdkAnswer ?? '') : (value.answer ?? sdkAnswer),
    output,
    tool_calls: calls,
    messages: value.messages ? exchange.messages : undefined,
    usage: convertUsage(value.totalUsage ?? value.usage),
    model: value.model ?? toMapping(last.response ?? value.response).modelId,
    cut_short: value.cut_short ?? (reason && Object.hasOwn(stopReasons, reason) ? stopReasons[reason] : undefined),
    unread: [...exchange.unread],
    coversAllCalls: coversAllCalls(value),
  };
}
