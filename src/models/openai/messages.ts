import { randomUUID } from 'node:crypto';
import type {
  ChatCompletion,
  ChatCompletionContentPart as ContentPart,
  ChatCompletionMessageFunctionToolCall as FunctionCall,
  ChatCompletionMessageParam as MessageParam,
  ChatCompletionCreateParamsNonStreaming as Params,
} from 'openai/resources/chat/completions';
import type { Attachment } from '../../core/agent.ts';
import type { Usage } from '../../core/transcript.ts';
import { isMapping } from '../../text/values.ts';
import type { ModelMessage, ModelReply, ModelRequest, ModelSettings } from '../model.ts';
import { type JsonSchema, listSubschemas } from '../subschemas.ts';

const strictKeywords =
  /^(type|properties|required|additionalProperties|items|enum|anyOf|\$defs|\$ref|description|title)$/;

/** OpenAI enforces a schema only in strict mode, and answers 400 if the schema is not fit for that mode. */
function isStrict(schema: unknown): boolean {
  if (!isMapping(schema) || !Object.keys(schema).every((key) => strictKeywords.test(key))) return false;
  if ('$ref' in schema) return Object.keys(schema).length === 1;
  const types = [schema.type ?? []].flat();
  const required = Array.isArray(schema.required) ? schema.required : [];
  const isClosed =
    schema.additionalProperties === false &&
    Object.keys(schema.properties ?? {}).every((name) => required.includes(name));
  if ((types.includes('object') && !isClosed) || (types.includes('array') && !schema.items)) return false;
  return (types.length > 0 || 'anyOf' in schema) && listSubschemas(schema).every(isStrict);
}

const toResponseFormat = (schema: JsonSchema): Params['response_format'] => ({
  type: 'json_schema',
  json_schema: { name: 'output', schema, strict: isStrict(schema) },
});

export function toParams(
  { system, messages, tools, outputSchema }: ModelRequest,
  settings: ModelSettings,
  maxTokensKey: 'max_tokens' | 'max_completion_tokens',
): Params {
  return {
    model: settings.model,
    [maxTokensKey]: settings.max_tokens,
    ...settings.request,
    ...(outputSchema && { response_format: toResponseFormat(outputSchema) }),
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

const stopReasons = new Map([
  ['stop', 'end_turn'],
  ['eos', 'end_turn'],
  ['eos_token', 'end_turn'],
  ['tool_calls', 'tool_use'],
  ['length', 'max_tokens'],
  ['content_filter', 'refusal'],
]);

export function toReply(completion: ChatCompletion): ModelReply {
  const choice = completion?.choices?.[0];
  if (!isMapping(choice?.message)) throw new Error('its reply is not a chat completion');
  const finish: string = choice.finish_reason ?? 'no_stop_reason';
  if (finish === 'error') throw new Error('the model failed in the middle of its reply');
  const { content, refusal, tool_calls } = choice.message;
  // Some servers give a call no id, and its result must refer to one.
  const calls = ((tool_calls ?? []) as FunctionCall[]).map((call) => ({ ...call, id: call.id || randomUUID() }));
  const reason = refusal ? 'refusal' : (stopReasons.get(finish) ?? finish);
  const fields = Object.entries(choice.message).filter(([, value]) => value !== null);
  return {
    text: readText(content),
    toolCalls: calls.map(({ id, function: call }) => ({ id, name: call.name, input: parseArguments(call.arguments) })),
    // Some servers say `stop` beside tool calls.
    stopReason: calls.length > 0 && (reason === 'end_turn' || !choice.finish_reason) ? 'tool_use' : reason,
    stopDetails: refusal || (finish === 'content_filter' ? finish : undefined),
    usage: completion.usage ? toUsage(completion.usage) : undefined,
    model: completion.model,
    // Other fields, such as `reasoning_content`, go back too. Servers refuse nulls and an empty list of calls.
    original: { content: '', ...Object.fromEntries(fields), tool_calls: calls.length > 0 ? calls : undefined },
  };
}

/** Some servers give a list of parts, with the thinking among them. */
function readText(content: string | null | ContentPart[]): string {
  if (!Array.isArray(content)) return content ?? '';
  return content.map((part) => (part.type === 'text' ? part.text : '')).join('');
}

/** Text that is not JSON stays text. The tool's schema then refuses it, and the model is told so. */
function parseArguments(text: unknown): unknown {
  if (typeof text !== 'string') return text ?? {};
  try {
    return JSON.parse(text.trim() || '{}');
  } catch {
    return text;
  }
}

/** `prompt_tokens` includes the cached tokens, which have their own price. */
function toUsage({
  prompt_tokens,
  completion_tokens,
  prompt_tokens_details,
}: NonNullable<ChatCompletion['usage']>): Usage {
  const cached = prompt_tokens_details?.cached_tokens ?? 0;
  return {
    input_tokens: Math.max(0, (prompt_tokens ?? 0) - cached),
    output_tokens: completion_tokens ?? 0,
    cache_read_input_tokens: cached || undefined,
  };
}
