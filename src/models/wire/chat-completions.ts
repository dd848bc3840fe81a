import { randomUUID } from 'node:crypto';
import type {
  ChatCompletionContentPart as ContentPart,
  ChatCompletionMessageParam as MessageParam,
  ChatCompletionCreateParamsNonStreaming as Params,
} from 'openai/resources/chat/completions';
import type { Attachment } from '../../core/agent.ts';
import { totalTokens } from '../../core/transcript.ts';
import { parseOrUndefined } from '../../text/embedded-json.ts';
import { isMapping, toMapping } from '../../text/values.ts';
import { ApiError } from '../api-errors.ts';
import { readOpenAiTokens, toNamedSchema, writeCachedTokens } from './openai-parts.ts';
import {
  appendTexts,
  asText,
  dropThinking,
  endsWithPath,
  listMappings,
  parseArguments,
  readEvents,
  readMessage,
  readText,
  refuseErrorBody,
  settleStopReason,
  toCutStreamError,
  toResultMessage,
  toSeenRequest,
} from './reading.ts';
import type {
  Fields,
  ModelMessage,
  ModelReply,
  ModelRequest,
  OwnReply,
  RequestSettings,
  SeenRequest,
  TokenCounts,
  Wire,
} from './wire.ts';
import { readStopReason, toUsage, writeStopReason } from './wire.ts';

function writeRequest({ system, messages, tools, outputSchema }: ModelRequest, settings: RequestSettings): Params {
  return {
    model: settings.model,
    max_tokens: settings.max_tokens,
    ...settings.request,
    ...(outputSchema && { response_format: { type: 'json_schema', json_schema: toNamedSchema(outputSchema) } }),
    tools: tools?.map(({ name, description, input_schema }) => ({
      type: 'function',
      function: { name, description, parameters: input_schema },
    })),
    messages: [...(system ? [{ role: 'system' as const, content: system }] : []), ...messages.flatMap(toMessages)],
  };
}

function toMessages(message: ModelMessage): MessageParam[] {
  if (message.role === 'user') return [toUserMessage(message.text, message.attachments)];
  if (message.role === 'assistant') {
    return [(message.reply?.original as MessageParam) ?? { role: 'assistant', content: message.text }];
  }
  // In this format a tool's result is only text, so its images follow as a message of the user.
  const attachments = message.results.flatMap((result) => result.attachments ?? []);
  return [
    ...message.results.map(({ callId, text }) => ({ role: 'tool' as const, tool_call_id: callId, content: text })),
    ...(attachments.length > 0 ? [toUserMessage('The tools returned these files.', attachments)] : []),
  ];
}

const toUserMessage = (text: string, attachments: Attachment[] = []): MessageParam => ({
  role: 'user',
  content: attachments.length > 0 ? [...attachments.map(toPart), { type: 'text', text }] : text,
});

function toPart({ name, mediaType, data }: Attachment): ContentPart {
  const url = `data:${mediaType};base64,${data}`;
  return mediaType === 'application/pdf'
    ? { type: 'file', file: { filename: name, file_data: url } }
    : { type: 'image_url', image_url: { url } };
}

const stopReasons: Wire['stopReasons'] = [
  ['stop', 'end_turn'],
  ['stop', 'stop_sequence'],
  ['eos', 'end_turn'],
  ['eos_token', 'end_turn'],
  ['tool_calls', 'tool_use'],
  ['function_call', 'tool_use'],
  ['length', 'max_tokens'],
  ['model_length', 'max_tokens'],
  ['content_filter', 'refusal'],
];

/** The server gave up on the reply, for a reason of its own. */
const abortReasons = /^(error|abort(ed)?|cancell?ed|insufficient_system_resource|network_error|engine_overloaded)$/;

/** A tool or a call has its fields under its type. In the older form it has them itself. */
const unwrap = (part: Fields): Fields => [part.function, part.custom].find(isMapping) ?? part;

function readRequest(value: unknown): SeenRequest {
  const body = toMapping(value);
  const messages = listMappings(body.messages).map((message) =>
    message.role === 'tool' || message.role === 'function'
      ? toResultMessage(message.tool_call_id ?? message.name, message.content)
      : readMessage(message),
  );
  const tools = listMappings(body.tools ?? body.functions).map(unwrap);
  return toSeenRequest(body, messages, tools, toMapping(toMapping(body.response_format).json_schema).schema);
}

function readReply(body: unknown): ModelReply {
  refuseErrorBody(body);
  const { choices, usage, model } = toMapping(body);
  const [choice] = listMappings(choices);
  refuseErrorBody(choice);
  if (!isMapping(choice?.message)) throw new Error('its reply is not a chat completion');
  const { message } = choice;
  const finish = asText(choice.finish_reason) ?? '';
  if (abortReasons.test(finish))
    throw new ApiError({ message: `the model failed in the middle of its reply (${finish})` });
  // Some servers give a call no id, and its result must refer to one. In the older form, a result names the function.
  const calls = listMappings(listMessageCalls(message)).map((call) => ({
    ...call,
    id: asText(call.id || call.name) ?? randomUUID(),
  }));
  const refusal = asText(message.refusal);
  const fields = Object.entries(message).filter(([, value]) => value !== null);
  return {
    text: dropThinking(readText(message.content, ''), asText(model)),
    toolCalls: calls.map((call) => {
      const { name, input, arguments: text } = unwrap(call);
      return { id: call.id, name: asText(name) ?? '', input: input ?? parseArguments(text) };
    }),
    // Only Groq lists them.
    builtInCalls: listMappings(message.executed_tools).map((call) => ({
      name: asText(call.name ?? call.type) ?? '',
      input: parseArguments(call.arguments),
      result: asText(call.output),
    })),
    stopReason: refusal ? 'refusal' : settleStopReason(readStopReason(stopReasons, finish), calls),
    stopDetails: refusal || (finish === 'content_filter' ? finish : undefined),
    usage: isMapping(usage) ? toUsage(readTokens(usage)) : undefined,
    model: asText(model),
    // Other fields, such as `reasoning_content`, go back too. Servers refuse nulls and an empty list of calls.
    original: { content: '', ...Object.fromEntries(fields), tool_calls: calls.length > 0 ? calls : undefined },
  };
}

function joinStream(text: string): unknown {
  const events = readEvents(text);
  const choices = events.flatMap(({ choices }) => listMappings(choices).filter(({ index }) => !index));
  const findLast = (parts: Fields[], key: string) => parts.findLast((part) => part[key])?.[key];
  for (const choice of choices) refuseErrorBody(choice);
  const finish_reason = findLast(choices, 'finish_reason');
  if (!finish_reason && !(choices.length > 0 && events.some(({ type }) => type === '[DONE]'))) throw toCutStreamError();
  const deltas = choices.map(({ delta }) => toMapping(delta));
  const message = { role: 'assistant', tool_calls: joinCalls(listMappings(deltas.flatMap(listMessageCalls))) };
  for (const delta of deltas) appendTexts(message, { ...delta, content: readText(delta.content, '') });
  return { model: findLast(events, 'model'), choices: [{ message, finish_reason }], usage: findLast(events, 'usage') };
}

/** The pieces of a call share an index. Some servers give all calls the same one, or none, and only a new id parts them. */
function joinCalls(pieces: Fields[]): Fields[] {
  const calls: { index: unknown; id: unknown; type: 'function'; function: Fields }[] = [];
  for (const piece of pieces) {
    const { name, input, arguments: text = input } = unwrap(piece);
    const { index, id = piece.name } = piece;
    let call = calls.findLast((call) => call.index === index && (!name || !id || call.id === id));
    // A second name after whole arguments also starts a call.
    if (!call || (name && !id && isMapping(parseOrUndefined(asText(call.function.arguments) ?? '')))) {
      call = { index, id, type: 'function', function: {} };
      calls.push(call);
    }
    call.function.name ||= name;
    appendTexts(call.function, { arguments: isMapping(text) ? JSON.stringify(text) : text });
  }
  return calls;
}

/** Lists the calls that stand beside a message's content. `function_call` is the older form. */
export const listMessageCalls = ({ tool_calls, function_call }: Fields): unknown[] =>
  [tool_calls ?? [], function_call ?? []].flat();

const readTokens = (usage: Fields): TokenCounts =>
  readOpenAiTokens(usage, usage.prompt_tokens, usage.completion_tokens, usage.prompt_tokens_details);

function writeReply({ id, model, thinking, text, toolCalls, stopReason, usage }: OwnReply) {
  const calls = toolCalls.map(({ id, name, input }) => ({
    id,
    type: 'function',
    function: { name, arguments: JSON.stringify(input) },
  }));
  const message = {
    role: 'assistant',
    content: text || null,
    reasoning_content: thinking || undefined,
    tool_calls: calls.length > 0 ? calls : undefined,
  };
  const finish_reason = writeStopReason(stopReasons, stopReason);
  return {
    id,
    object: 'chat.completion',
    created: 0,
    model,
    choices: [{ index: 0, message, finish_reason }],
    usage: {
      prompt_tokens: totalTokens(usage) - usage.output_tokens,
      completion_tokens: usage.output_tokens,
      total_tokens: totalTokens(usage),
      prompt_tokens_details: writeCachedTokens(usage),
    },
  };
}

/** The first chunk contains the whole message. */
function writeStream(reply: OwnReply): string {
  const { choices, usage, ...rest } = writeReply(reply);
  const chunk = (data: object) => `data: ${JSON.stringify({ ...rest, object: 'chat.completion.chunk', ...data })}\n\n`;
  const chunks = choices.flatMap(({ index, message, finish_reason }) => {
    const delta = { ...message, tool_calls: message.tool_calls?.map((call, index) => ({ index, ...call })) };
    return [
      chunk({ choices: [{ index, delta, finish_reason: null }] }),
      chunk({ choices: [{ index, delta: {}, finish_reason }], usage }),
    ];
  });
  return `${chunks.join('')}data: [DONE]\n\n`;
}

/** OpenAI's Chat Completions API, which most other servers offer too. */
export const chatCompletions = {
  partTypes: { text: /^(text|refusal)$/, extra: /^(image_url|file)$/ },
  stopReasons,
  readTokens,
  matches: (path) => endsWithPath(path, '/chat/completions'),
  writeRequest,
  readRequest,
  findMessage: ({ choices }) => toMapping([choices].flat()[0]).message,
  readReply,
  joinStream,
  writeReply,
  writeStream,
} satisfies Wire;
