import Anthropic, { APIError } from '@anthropic-ai/sdk';
import { transformJSONSchema } from '@anthropic-ai/sdk/lib/transform-json-schema';
import type {
  ContentBlockParam,
  Message,
  MessageParam,
  MessageCreateParamsNonStreaming as Params,
  Tool,
} from '@anthropic-ai/sdk/resources/messages';
import type { Attachment } from '../../core/agent.ts';
import { errorMessage } from '../../core/errors.ts';
import type { Usage } from '../../core/transcript.ts';
import type { Endpoint } from '../../core/user-code.ts';
import { ApiError, readRetryAfter } from '../api-errors.ts';
import type { ModelMessage, ModelReply, ModelRequest, Provider } from '../model.ts';
import { createPromptCache } from './prompt-cache.ts';

interface Settings {
  model: string;
  max_tokens?: number;
  cache?: boolean;
}

/** The Messages API, through Anthropic's SDK. */
export function createAnthropicProvider(settings: Settings): Provider {
  const cached = settings.cache === false ? undefined : createPromptCache();
  return {
    convertSchema: transformJSONSchema,
    connect(endpoint) {
      const client = createClient(endpoint);
      return {
        async generate(request, signal) {
          const send = (params: Params) => client.messages.create(params, { signal });
          const params = toParams(request, settings);
          try {
            return toReply(await (cached ? cached(params, send) : send(params)));
          } catch (error) {
            throw toApiError(error);
          }
        },
      };
    },
  };
}

/** Every option is given, so that the SDK takes no key or URL from this process's environment or home folder. */
const createClient = ({ apiKey, baseUrl }: Endpoint) =>
  new Anthropic({
    apiKey,
    baseURL: baseUrl ?? 'https://api.anthropic.com',
    maxRetries: 0,
    // The attempt has its own time-out. With none set here, the SDK would refuse a large `max_tokens`.
    timeout: 6 * 60 * 60 * 1000,
    logLevel: 'off',
  });

function toParams({ system, messages, tools, outputSchema }: ModelRequest, settings: Settings): Params {
  return {
    model: settings.model,
    max_tokens: settings.max_tokens ?? 8192,
    system,
    tools: tools as Tool[] | undefined,
    output_config: outputSchema && { format: { type: 'json_schema', schema: outputSchema } },
    messages: messages.map(toMessage),
  };
}

function toMessage(message: ModelMessage): MessageParam {
  if (message.role === 'user') {
    const { text, attachments } = message;
    return {
      role: 'user',
      content: attachments?.length ? [...attachments.map(toBlock), { type: 'text', text }] : text,
    };
  }
  if (message.role === 'assistant') {
    return { role: 'assistant', content: (message.reply?.original as ContentBlockParam[]) ?? message.text };
  }
  const content = message.results.map(({ callId, text, failed }) => ({
    type: 'tool_result' as const,
    tool_use_id: callId,
    content: text,
    ...(failed && { is_error: true }),
  }));
  return { role: 'user', content };
}

const toBlock = ({ mediaType, data }: Attachment): ContentBlockParam =>
  mediaType === 'application/pdf'
    ? { type: 'document', source: { type: 'base64', media_type: mediaType, data } }
    : { type: 'image', source: { type: 'base64', media_type: mediaType, data } };

function toReply(message: Message): ModelReply {
  if (!Array.isArray(message?.content)) throw new Error('its reply is not a message');
  const { content, stop_reason, usage, model } = message;
  return {
    text: content.map((block) => (block.type === 'text' ? block.text : '')).join(''),
    toolCalls: content.filter((block) => block.type === 'tool_use'),
    stopReason: stop_reason ?? 'no_stop_reason',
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

/** With no status, the connection failed, or the body was cut off or garbled. */
function toApiError(error: unknown): ApiError {
  if (!(error instanceof APIError) || !error.status) return new ApiError({ message: errorMessage(error) });
  const { status, errorCode, apiMessage, headers } = error;
  const message = apiMessage ?? error.message.replace(`${status} `, '');
  return new ApiError({ status, code: errorCode ?? undefined, message, retryAfterMs: readRetryAfter(headers) });
}
