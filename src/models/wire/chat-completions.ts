import { randomUUID } from 'node:crypto';
import type {
  ChatCompletion,
  ChatCompletionContentPart as ContentPart,
  ChatCompletionMessageFunctionToolCall as FunctionCall,
  ChatCompletionMessageParam as MessageParam,
  ChatCompletionCreateParamsNonStreaming as Params,
} from 'openai/resources/chat/completions';
import type { Attachment } from '../../core/agent.ts';
import { totalTokens } from '../../core/transcript.ts';
import { parseOrUndefined } from '../../text/embedded-json.ts';
import { isMapping, toMapping } from '../../text/values.ts';
import { ApiError } from '../api-errors.ts';
import type { JsonSchema } from '../subschemas.ts';
import { listSubschemas } from '../subschemas.ts';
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
import { readStopReason, toUsage } from './wire.ts';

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

function writeRequest({ system, messages, tools, outputSchema }: ModelRequest, settings: RequestSettings): Params {
  return {
    model: settings.model,
    max_tokens: settings.max_tokens,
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

const stopReasons: Wire['stopReasons'] = [
  ['stop', 'end_turn'],
  ['stop', 'stop_sequence'],
  ['eos', 'end_turn'],
  ['eos_token', 'end_turn'],
  ['tool_calls', 'tool_use'],
  ['length', 'max_tokens'],
  ['content_filter', 'refusal'],
];

/** A router that has already sent status 200 reports its provider's error in the body. */
function refuseErrorBody(body: unknown): void {
  if (!isMapping(body) || !isMapping(body.error)) return;
  const { code, message } = body.error;
  throw new ApiError({ status: typeof code === 'number' ? code : undefined, message: String(message) });
}

function readReply(body: unknown): ModelReply {
  refuseErrorBody(body);
  const { choices, usage, model } = toMapping(body) as Partial<ChatCompletion>;
  const choice = choices?.[0];
  if (!isMapping(choice?.message)) throw new Error('its reply is not a chat completion');
  const finish: string = choice.finish_reason ?? 'no_stop_reason';
  if (finish === 'error') throw new Error('the model failed in the middle of its reply');
  const { content, refusal, tool_calls } = choice.message;
  // Some servers give a call no id, and its result must refer to one.
  const calls = ((tool_calls ?? []) as FunctionCall[]).map((call) => ({ ...call, id: call.id || randomUUID() }));
  const reason = refusal ? 'refusal' : readStopReason(stopReasons, finish);
  const fields = Object.entries(choice.message).filter(([, value]) => value !== null);
  return {
    text: readText(content),
    toolCalls: calls.map(({ id, function: call }) => ({ id, name: call.name, input: parseArguments(call.arguments) })),
    // Some servers say `stop` beside tool calls.
    stopReason: calls.length > 0 && (reason === 'end_turn' || !choice.finish_reason) ? 'tool_use' : reason,
    stopDetails: refusal || (finish === 'content_filter' ? finish : undefined),
    usage: usage ? toUsage(readTokens(toMapping(usage))) : undefined,
    model,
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
export const parseArguments = (text: unknown): unknown =>
  typeof text === 'string' ? (parseOrUndefined(text.trim() || '{}') ?? text) : (text ?? {});

/** Lists the calls that stand beside a message's content. `function_call` is the older form. */
export const listMessageCalls = ({ tool_calls, function_call }: Fields): unknown[] =>
  [tool_calls ?? [], function_call ?? []].flat();

const readTokens = (usage: Fields): TokenCounts => ({
  input_tokens: usage.prompt_tokens,
  output_tokens: usage.completion_tokens,
  included_cache_read: toMapping(usage.prompt_tokens_details).cached_tokens,
});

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
  const finish_reason = stopReasons.find(([, common]) => common === stopReason)?.[0] ?? stopReason;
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
      prompt_tokens_details: { cached_tokens: usage.cache_read_input_tokens ?? 0 },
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
  matches: (path) => path === '/v1/chat/completions',
  writeRequest,
  findMessage: ({ choices }) => toMapping([choices].flat()[0]).message,
  readReply,
  writeReply,
  writeStream,
} satisfies Wire;
