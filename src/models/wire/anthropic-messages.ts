import type {
  ContentBlockParam,
  MessageParam,
  MessageCreateParamsNonStreaming as Params,
  Tool,
} from '@anthropic-ai/sdk/resources/messages';
import type { Attachment } from '../../core/agent.ts';
import { isMapping, toMapping } from '../../text/values.ts';
import {
  appendTexts,
  asText,
  dropThinking,
  endsWithPath,
  listMappings,
  parseArguments,
  readEvents,
  readMessage,
  readResult,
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
import { toUsage, writeEvent } from './wire.ts';

/** Thinking counts toward this limit, and recent Claude models always think. Other models may refuse a large one. */
const defaultMaxTokens = (model: string) => (/claude-(?!3)/.test(model) ? 32_000 : 8192);

function writeRequest({ system, messages, tools, outputSchema }: ModelRequest, settings: RequestSettings): Params {
  const { model, request } = settings;
  const format = outputSchema && { type: 'json_schema' as const, schema: outputSchema };
  return {
    model,
    max_tokens: settings.max_tokens ?? defaultMaxTokens(model),
    ...request,
    // `output_config` also contains the effort, which `request` may set.
    ...(format && { output_config: { ...(request?.output_config as object), format } }),
    system,
    tools: tools as Tool[] | undefined,
    messages: messages.map(toMessage),
  };
}

function toMessage(message: ModelMessage): MessageParam {
  if (message.role === 'user') return { role: 'user', content: toContent(message) };
  if (message.role === 'assistant') {
    return { role: 'assistant', content: (message.reply?.original as ContentBlockParam[]) ?? message.text };
  }
  const content = message.results.map((result) => ({
    type: 'tool_result' as const,
    tool_use_id: result.callId,
    content: toContent(result),
    ...(result.failed && { is_error: true }),
  }));
  return { role: 'user', content };
}

const toContent = ({ text, attachments }: { text: string; attachments?: Attachment[] }) =>
  attachments?.length ? [...attachments.map(toBlock), { type: 'text' as const, text }] : text;

const toBlock = ({ mediaType, data }: Attachment) =>
  mediaType === 'application/pdf'
    ? ({ type: 'document', source: { type: 'base64', media_type: mediaType, data } } as const)
    : ({ type: 'image', source: { type: 'base64', media_type: mediaType, data } } as const);

function readRequest(value: unknown): SeenRequest {
  const body = toMapping(value);
  const messages = [{ role: 'system', content: body.system }, ...listMappings(body.messages)].flatMap((message) => {
    const results = listMappings(message.content)
      .filter(({ type }) => type === 'tool_result')
      .map(({ tool_use_id, content, is_error }) => toResultMessage(tool_use_id, content, is_error === true));
    return results.length > 0 && !readText(message.content) ? results : [...results, readMessage(message)];
  });
  const format = toMapping(body.output_config).format ?? body.output_format;
  return toSeenRequest(body, messages, listMappings(body.tools), toMapping(format).schema);
}

function readReply(body: unknown): ModelReply {
  refuseErrorBody(body);
  const { content, stop_reason, stop_details, usage, model } = toMapping(body);
  if (!Array.isArray(content)) throw new Error('its reply is not a message');
  const { type: detailsType, category, explanation } = toMapping(stop_details);
  const blocks = listMappings(content);
  const results = new Map(blocks.map((block) => [block.tool_use_id, block.content]));
  const toolCalls = blocks
    .filter(({ type }) => type === 'tool_use')
    .map(({ id, name, input }) => ({ id: asText(id) ?? '', name: asText(name) ?? '', input }));
  return {
    text: dropThinking(readText(content, ''), asText(model)),
    toolCalls,
    builtInCalls: blocks
      .filter(({ type }) => asText(type)?.endsWith('_tool_use'))
      .map(({ id, name, input }) => ({
        name: asText(name) ?? '',
        input,
        result: readResult(id && results.get(id)) || undefined,
      })),
    stopReason: asText(stop_reason) || settleStopReason(undefined, toolCalls),
    stopDetails: (detailsType === 'refusal' && [category, explanation].filter(asText).join(': ')) || undefined,
    usage: isMapping(usage) ? toUsage(readTokens(usage)) : undefined,
    model: asText(model),
    original: content,
  };
}

function joinStream(text: string): unknown {
  const message: Fields = {};
  const blocks = new Map<unknown, Fields>();
  const events = readEvents(text);
  for (const { type, index, ...event } of events) {
    if (type === 'message_start') Object.assign(message, event.message);
    if (type === 'content_block_start') blocks.set(index, toMapping(event.content_block));
    if (type === 'content_block_delta') appendTexts(blocks.get(index) ?? {}, toMapping(event.delta));
    if (type === 'message_delta') {
      // Its counts are totals, and null where the first event's count still stands.
      const counts = Object.entries(toMapping(event.usage)).filter(([, count]) => count !== null);
      Object.assign(message, event.delta);
      if (counts.length > 0) message.usage = { ...toMapping(message.usage), ...Object.fromEntries(counts) };
    }
  }
  if (!message.stop_reason && !events.some(({ type }) => type === 'message_stop')) throw toCutStreamError();
  const streamed = [...blocks.values()].map(({ partial_json, ...block }) =>
    partial_json ? { ...block, input: parseArguments(partial_json) } : block,
  );
  return { ...message, content: [...listMappings(message.content), ...streamed] };
}

const readTokens = (usage: Fields): TokenCounts => ({
  input_tokens: usage.input_tokens,
  output_tokens: usage.output_tokens,
  cache_creation_input_tokens: usage.cache_creation_input_tokens,
  cache_creation_1h_input_tokens:
    toMapping(usage.cache_creation).ephemeral_1h_input_tokens ?? usage.cache_creation_1h_input_tokens,
  cache_read_input_tokens: usage.cache_read_input_tokens,
});

type Block =
  | { type: 'thinking'; thinking: string; signature: string }
  | { type: 'text'; text: string }
  | { type: 'tool_use'; id: string; name: string; input: unknown };

export function writeBlocks({ thinking, text, toolCalls }: Pick<OwnReply, 'thinking' | 'text' | 'toolCalls'>): Block[] {
  const blocks: Block[] = [];
  if (thinking) blocks.push({ type: 'thinking', thinking, signature: 'scripted' });
  if (text) blocks.push({ type: 'text', text });
  for (const call of toolCalls) blocks.push({ type: 'tool_use', ...call });
  return blocks;
}

const writeReply = (reply: OwnReply) => ({
  id: reply.id,
  type: 'message',
  role: 'assistant',
  model: reply.model,
  content: writeBlocks(reply),
  stop_reason: reply.stopReason,
  stop_sequence: null,
  usage: reply.usage,
});

/** Returns the empty block that starts a stream, and the deltas that fill it. */
function toStreamParts(block: Block): [object, ...object[]] {
  switch (block.type) {
    case 'thinking':
      return [
        { ...block, thinking: '', signature: '' },
        { type: 'thinking_delta', thinking: block.thinking },
        { type: 'signature_delta', signature: block.signature },
      ];
    case 'text':
      return [
        { ...block, text: '' },
        { type: 'text_delta', text: block.text },
      ];
    case 'tool_use':
      return [
        { ...block, input: {} },
        { type: 'input_json_delta', partial_json: JSON.stringify(block.input) },
      ];
  }
}

function writeStream(reply: OwnReply): string {
  const message = writeReply(reply);
  const { content, stop_reason, usage } = message;
  const begun = { ...message, content: [], stop_reason: null, usage: { ...usage, output_tokens: 0 } };
  return [
    writeEvent('message_start', { message: begun }),
    ...content
      .map(toStreamParts)
      .flatMap(([content_block, ...deltas], index) => [
        writeEvent('content_block_start', { index, content_block }),
        ...deltas.map((delta) => writeEvent('content_block_delta', { index, delta })),
        writeEvent('content_block_stop', { index }),
      ]),
    writeEvent('message_delta', { delta: { stop_reason, stop_sequence: null }, usage }),
    writeEvent('message_stop'),
  ].join('');
}

/** Anthropic's Messages API. */
export const anthropicMessages = {
  partTypes: {
    text: /^text$/,
    thinking: /^(redacted_)?thinking$/,
    call: /tool_use$/,
    result: /tool_result$/,
    extra: /^(image|document)$/,
  },
  // Its stop reasons are the common ones.
  stopReasons: [],
  readTokens,
  // OpenAI's Assistants API has messages too.
  matches: (path) => endsWithPath(path, '/messages') && !path.includes('/threads/'),
  writeRequest,
  readRequest,
  findMessage: ({ content }) => (content ? { role: 'assistant', content } : undefined),
  readReply,
  joinStream,
  writeReply,
  writeStream,
} satisfies Wire;
