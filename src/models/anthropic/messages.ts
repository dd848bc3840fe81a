import type {
  ContentBlockParam,
  Message,
  MessageParam,
  MessageCreateParamsNonStreaming as Params,
  Tool,
} from '@anthropic-ai/sdk/resources/messages';
import type { Attachment } from '../../core/agent.ts';
import type { Usage } from '../../core/transcript.ts';
import type { ModelMessage, ModelReply, ModelRequest, ModelSettings } from '../model.ts';

/** Thinking counts toward this limit, and recent Claude models always think. Other models may refuse a large one. */
const defaultMaxTokens = (model: string) => (/claude-(?!3)/.test(model) ? 32_000 : 8192);

export function toParams({ system, messages, tools, outputSchema }: ModelRequest, settings: ModelSettings): Params {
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

export function toReply(message: Message): ModelReply {
  if (!Array.isArray(message?.content)) throw new Error('its reply is not a message');
  const { content, stop_reason, stop_details, usage, model } = message;
  const refusal = stop_details?.type === 'refusal' ? stop_details : undefined;
  return {
    text: content.map((block) => (block.type === 'text' ? block.text : '')).join(''),
    toolCalls: content.filter((block) => block.type === 'tool_use'),
    stopReason: stop_reason ?? 'no_stop_reason',
    stopDetails: [refusal?.category, refusal?.explanation].filter(Boolean).join(': ') || undefined,
    usage: usage && toUsage(usage),
    model,
    original: content,
  };
}

const toUsage = (usage: Message['usage']): Usage => ({
  input_tokens: usage.input_tokens ?? 0,
  output_tokens: usage.output_tokens ?? 0,
  cache_creation_input_tokens: usage.cache_creation_input_tokens || undefined,
  cache_read_input_tokens: usage.cache_read_input_tokens || undefined,
});
