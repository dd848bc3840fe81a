import type {
  ContentBlockParam,
  Message,
  MessageParam,
  MessageCreateParamsNonStreaming as Params,
  Tool,
} from '@anthropic-ai/sdk/resources/messages';
import type { Attachment } from '../../core/agent.ts';
import { toMapping } from '../../text/values.ts';
import type {
  Fields,
  ModelMessage,
  ModelReply,
  ModelRequest,
  OwnReply,
  RequestSettings,
  TokenCounts,
  Wire,
} from './wire.ts';
import { toUsage } from './wire.ts';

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

function readReply(body: unknown): ModelReply {
  if (!Array.isArray(toMapping(body).content)) throw new Error('its reply is not a message');
  const { content, stop_reason, stop_details, usage, model } = body as Message;
  const refusal = stop_details?.type === 'refusal' ? stop_details : undefined;
  return {
    text: content.map((block) => (block.type === 'text' ? block.text : '')).join(''),
    toolCalls: content.filter((block) => block.type === 'tool_use'),
    stopReason: stop_reason ?? 'no_stop_reason',
    stopDetails: [refusal?.category, refusal?.explanation].filter(Boolean).join(': ') || undefined,
    usage: usage && toUsage(readTokens(toMapping(usage))),
    model,
    original: content,
  };
}

const readTokens = (usage: Fields): TokenCounts => ({
  input_tokens: usage.input_tokens,
  output_tokens: usage.output_tokens,
  cache_creation_input_tokens: usage.cache_creation_input_tokens,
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
  const event = (type: string, data = {}) => `event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`;
  const begun = { ...message, content: [], stop_reason: null, usage: { ...usage, output_tokens: 0 } };
  return [
    event('message_start', { message: begun }),
    ...content
      .map(toStreamParts)
      .flatMap(([content_block, ...deltas], index) => [
        event('content_block_start', { index, content_block }),
        ...deltas.map((delta) => event('content_block_delta', { index, delta })),
        event('content_block_stop', { index }),
      ]),
    event('message_delta', { delta: { stop_reason, stop_sequence: null }, usage }),
    event('message_stop'),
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
  matches: (path) => path === '/v1/messages',
  writeRequest,
  findMessage: ({ content }) => (content ? { role: 'assistant', content } : undefined),
  readReply,
  writeReply,
  writeStream,
} satisfies Wire;
