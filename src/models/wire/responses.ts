import type {
  ResponseInputContent as ContentPart,
  ResponseInputItem as InputItem,
  ResponseCreateParamsNonStreaming as Params,
} from 'openai/resources/responses/responses';
import type { Attachment } from '../../core/agent.ts';
import { totalTokens } from '../../core/transcript.ts';
import { isMapping, toMapping } from '../../text/values.ts';
import { ApiError } from '../api-errors.ts';
import { readOpenAiTokens, toNamedSchema, writeCachedTokens } from './openai-parts.ts';
import {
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
import { readStopReason, toUsage, writeEvent, writeStopReason } from './wire.ts';

function writeRequest({ system, messages, tools, outputSchema }: ModelRequest, settings: RequestSettings): Params {
  const { model, request } = settings;
  const format = outputSchema && { type: 'json_schema' as const, ...toNamedSchema(outputSchema) };
  return {
    model,
    max_output_tokens: settings.max_tokens,
    // The API would otherwise keep every case. The model's reasoning then travels with the history, encrypted.
    store: false,
    ...(!/gpt-[34]/.test(model) && { include: ['reasoning.encrypted_content'] }),
    ...request,
    // `text` also contains the verbosity, which `request` may set.
    ...(format && { text: { ...(request?.text as object), format } }),
    instructions: system,
    // In strict mode, which is the default, the model must give every optional argument.
    tools: tools?.map(({ name, description, input_schema }) => ({
      type: 'function',
      name,
      description,
      parameters: input_schema,
      strict: false,
    })),
    input: messages.flatMap(toItems),
  };
}

function toItems(message: ModelMessage): InputItem[] {
  if (message.role === 'user') return [{ role: 'user', content: toContent(message) }];
  if (message.role === 'assistant') {
    return (message.reply?.original as InputItem[]) ?? [{ role: 'assistant', content: message.text }];
  }
  return message.results.map((result) => ({
    type: 'function_call_output',
    call_id: result.callId,
    output: toContent(result),
  }));
}

const toContent = ({ text, attachments }: { text: string; attachments?: Attachment[] }) =>
  attachments?.length ? [...attachments.map(toPart), { type: 'input_text' as const, text }] : text;

function toPart({ name, mediaType, data }: Attachment): ContentPart {
  const url = `data:${mediaType};base64,${data}`;
  return mediaType === 'application/pdf'
    ? { type: 'input_file', filename: name, file_data: url }
    : { type: 'input_image', image_url: url, detail: 'auto' };
}

const isCall = ({ type }: Fields) => asText(type)?.endsWith('_call');
const isResult = ({ type }: Fields) => asText(type)?.endsWith('_call_output');

function readRequest(value: unknown): SeenRequest {
  const body = toMapping(value);
  const listItems = (items: unknown, role: string) =>
    typeof items === 'string' ? [{ role, content: items }] : listMappings(items);
  const messages = [...listItems(body.instructions, 'system'), ...listItems(body.input, 'user')].flatMap(
    (item: Fields) => {
      if (isResult(item)) return [toResultMessage(item.call_id ?? item.id, item.output, item.status === 'failed')];
      return item.role && !item.tools ? [readMessage(item)] : [];
    },
  );
  // Codex gives its tools as an item of the input.
  const given = [body, ...listMappings(body.input)].flatMap(({ tools }) => listMappings(tools));
  const tools = given.flatMap((tool) => (tool.type === 'namespace' ? listMappings(tool.tools) : [tool]));
  return toSeenRequest(body, messages, tools, toMapping(toMapping(body.text).format).schema);
}

/** Each of the API's own tools has its input under another key. */
function readCall({ type, name, arguments: text, input, action, operation, code, queries }: Fields) {
  const own = input ?? action ?? operation ?? (code ? { code } : queries ? { queries } : {});
  return {
    name: asText(name) ?? asText(type)?.replace(/_call$/, '') ?? '',
    input: text === undefined ? own : parseArguments(text),
  };
}

const stopReasons: Wire['stopReasons'] = [
  ['max_output_tokens', 'max_tokens'],
  ['content_filter', 'refusal'],
];

function readReply(body: unknown): ModelReply {
  refuseErrorBody(body);
  const { output, status, incomplete_details, usage, model } = toMapping(body);
  if (!Array.isArray(output)) throw new Error('its reply is not a response');
  if (status === 'failed' || status === 'cancelled')
    throw new ApiError({ message: `its response has the status ${status}` });
  const items = listMappings(output);
  const results = new Map(items.filter(isResult).map((item) => [item.call_id, item.output]));
  // The client runs a call that has an id to answer to, unless the API has already given its result.
  const isForClient = ({ call_id }: Fields) => Boolean(call_id) && !results.has(call_id);
  const calls = items.filter(isCall);
  const toolCalls = calls.filter(isForClient).map((call) => ({ id: asText(call.call_id) ?? '', ...readCall(call) }));
  const builtInCalls = calls
    .filter((call) => !isForClient(call))
    .map((call) => {
      const result = results.get(call.call_id) ?? call.output ?? call.outputs ?? call.results ?? call.error;
      return { ...readCall(call), result: readResult(result) || undefined };
    });
  const parts = items.flatMap(({ type, content }) => (type === 'message' ? listMappings(content) : []));
  const refusal = asText(parts.find(({ type }) => type === 'refusal')?.refusal);
  const reason = status === 'incomplete' ? (asText(toMapping(incomplete_details).reason) ?? status) : undefined;
  return {
    text: dropThinking(readText(parts, ''), asText(model)),
    toolCalls,
    builtInCalls,
    stopReason: refusal ? 'refusal' : settleStopReason(reason && readStopReason(stopReasons, reason), toolCalls),
    stopDetails: refusal ?? (reason === 'content_filter' ? reason : undefined),
    usage: isMapping(usage) ? toUsage(readTokens(usage)) : undefined,
    model: asText(model),
    original: output,
  };
}

const readTokens = (usage: Fields): TokenCounts =>
  readOpenAiTokens(usage, usage.input_tokens, usage.output_tokens, usage.input_tokens_details);

function joinStream(text: string): unknown {
  const events = readEvents(text);
  const last = events.findLast(({ type }) => /^response\.(completed|incomplete|failed)$/.test(asText(type) ?? ''));
  if (!last) throw toCutStreamError();
  const response = toMapping(last.response);
  refuseErrorBody(response);
  // Some servers do not repeat the items in the last event.
  const items = events.filter(({ type }) => type === 'response.output_item.done').map(({ item }) => item);
  return { ...response, output: listMappings(response.output).length > 0 ? response.output : items };
}

function writeReply({ id, model, thinking, text, toolCalls, stopReason, usage }: OwnReply) {
  const status = 'completed';
  const output: Fields[] = [];
  if (thinking) output.push({ type: 'reasoning', id: `rs_${id}`, summary: [{ type: 'summary_text', text: thinking }] });
  if (text || toolCalls.length === 0) {
    const content = [{ type: 'output_text', text, annotations: [], logprobs: [] }];
    output.push({ type: 'message', id, status, role: 'assistant', content });
  }
  for (const { id, name: full, input } of toolCalls) {
    const [, namespace, name] = /^(?:(.+)\.)?(.*)$/s.exec(full) ?? [];
    const call = { id: `fc_${id}`, status, call_id: id, namespace, name };
    output.push({ type: 'function_call', ...call, arguments: JSON.stringify(input) });
  }
  const isWhole = ['end_turn', 'stop_sequence', 'tool_use'].includes(stopReason);
  return {
    id: `resp_${id}`,
    object: 'response',
    created_at: 0,
    model,
    status: isWhole ? status : 'incomplete',
    error: null,
    incomplete_details: isWhole ? null : { reason: writeStopReason(stopReasons, stopReason) },
    output,
    parallel_tool_calls: true,
    tool_choice: 'auto',
    tools: [],
    usage: {
      input_tokens: totalTokens(usage) - usage.output_tokens,
      input_tokens_details: writeCachedTokens(usage),
      output_tokens: usage.output_tokens,
      output_tokens_details: { reasoning_tokens: 0 },
      total_tokens: totalTokens(usage),
    },
  };
}

type StreamEvent = [type: string, data: object];

/** Returns the empty item that starts a stream, and the events that fill it. */
function toStreamParts(item: Fields): [object, ...StreamEvent[]] {
  if (item.type === 'function_call') {
    return [
      { ...item, status: 'in_progress', arguments: '' },
      ['function_call_arguments.delta', { delta: item.arguments }],
      ['function_call_arguments.done', { name: item.name, arguments: item.arguments }],
    ];
  }
  const [key, partEvent, textEvent] =
    item.type === 'message'
      ? (['content', 'content_part', 'output_text'] as const)
      : (['summary', 'reasoning_summary_part', 'reasoning_summary_text'] as const);
  const [part] = listMappings(item[key]);
  const place = { [`${key}_index`]: 0 };
  return [
    { ...item, [key]: [] },
    [`${partEvent}.added`, { ...place, part: { ...part, text: '' } }],
    [`${textEvent}.delta`, { ...place, delta: part?.text, logprobs: [] }],
    [`${textEvent}.done`, { ...place, text: part?.text, logprobs: [] }],
    [`${partEvent}.done`, { ...place, part }],
  ];
}

function writeStream(reply: OwnReply): string {
  const response = writeReply(reply);
  const begun = { ...response, status: 'in_progress', incomplete_details: null, output: [], usage: null };
  const events: StreamEvent[] = [
    ['created', { response: begun }],
    ...response.output.flatMap((item, output_index): StreamEvent[] => {
      const [empty, ...parts] = toStreamParts(item);
      return [
        ['output_item.added', { output_index, item: empty }],
        ...parts.map(([type, data]): StreamEvent => [type, { output_index, item_id: item.id, ...data }]),
        ['output_item.done', { output_index, item }],
      ];
    }),
    [response.status, { response }],
  ];
  return events
    .map(([type, data], sequence_number) => writeEvent(`response.${type}`, { sequence_number, ...data }))
    .join('');
}

/** OpenAI's Responses API. */
export const responses = {
  partTypes: {
    text: /^(in|out)put_text$/,
    thinking: /^reasoning$/,
    call: /^(function|custom_tool|mcp)_call$/,
    built_in_call: /^\w+_call$/,
    result: /_call_output$/,
    extra: /^(input_image|input_file|mcp_list_tools)$/,
  },
  stopReasons,
  readTokens,
  matches: (path) => endsWithPath(path, '/responses'),
  writeRequest,
  readRequest,
  findMessage: ({ output }) => output,
  readReply,
  joinStream,
  writeReply,
  writeStream,
} satisfies Wire;
