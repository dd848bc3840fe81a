import { totalTokens } from '../../core/transcript.ts';
import { isMapping, toMapping } from '../../text/values.ts';
import { ApiError } from '../api-errors.ts';
import {
  asText,
  dropThinking,
  listMappings,
  readEvents,
  readResult,
  refuseErrorBody,
  settleStopReason,
  toCutStreamError,
  toResultMessage,
  toSeenRequest,
} from './reading.ts';
import type { Fields, ModelReply, OwnReply, SeenRequest, TokenCounts, Wire } from './wire.ts';
import { readStopReason, toUsage, writeStopReason } from './wire.ts';

const pathPattern = /^[^?]*\/([^/?]+?)(?::|%3A)(generateContent|streamGenerateContent)(\?|$)/i;

/** The API takes each key in two spellings, as in `systemInstruction` and `system_instruction`. */
const getField = (fields: Fields, key: string): unknown =>
  fields[key] ?? fields[key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)];

const listParts = (content: unknown) => listMappings(toMapping(content).parts);

const listFields = (parts: Fields[], key: string) => parts.map((part) => getField(part, key)).filter(isMapping);

const joinTexts = (parts: Fields[], separator: string) =>
  parts.flatMap(({ text, thought }) => (thought ? [] : (asText(text) ?? []))).join(separator);

/** A call may have no id, and some clients invent one. So a call is known by its name and its place among its namesakes. */
function numberCalls(calls: Fields[]): string[] {
  const counts = new Map<string, number>();
  return calls.map((call) => {
    const name = asText(call.name) ?? '';
    counts.set(name, (counts.get(name) ?? 0) + 1);
    return `${name}#${counts.get(name)}`;
  });
}

function readResults(results: Fields[], calls: Fields[]) {
  const byId = new Map(numberCalls(calls).map((id, index) => [calls[index]?.id, id]));
  return numberCalls(results).map((byPlace, index) => {
    const { id, response } = results[index] as Fields;
    const { error, output, result, content, name: _name, ...rest } = toMapping(response);
    // A result must be an object, so clients wrap a text in one.
    const wrapped = Object.keys(rest).length === 0 ? (error ?? output ?? result ?? content) : undefined;
    return toResultMessage((id && byId.get(id)) || byPlace, wrapped ?? response, !!error);
  });
}

function readRequest(value: unknown, path = ''): SeenRequest {
  const body = toMapping(value);
  const [, model, method = ''] = pathPattern.exec(path) ?? [];
  const contents = listMappings(body.contents);
  const messages = contents.flatMap((content, index) => {
    const parts = listParts(content);
    const calls = listFields(listParts(contents[index - 1]), 'functionCall');
    const results = readResults(listFields(parts, 'functionResponse'), calls);
    const message = { role: content.role === 'model' ? 'assistant' : 'user', text: joinTexts(parts, '\n') } as const;
    return results.length > 0 && !message.text ? results : [...results, message];
  });
  const system = { role: 'system', text: joinTexts(listParts(getField(body, 'systemInstruction')), '\n') } as const;
  const tools = listMappings(body.tools).flatMap(({ functionDeclarations, function_declarations, ...builtIn }) => [
    ...listMappings(functionDeclarations ?? function_declarations).map((tool) => ({
      ...tool,
      input_schema: getField(tool, 'parametersJsonSchema'),
    })),
    ...Object.keys(builtIn).map((name) => ({ name })),
  ]);
  const config = toMapping(getField(body, 'generationConfig'));
  const schema = getField(config, 'responseJsonSchema') ?? getField(config, 'responseSchema');
  return toSeenRequest({ model, stream: /^stream/i.test(method) }, [system, ...messages], tools, schema);
}

const stopReasons: Wire['stopReasons'] = [
  ['STOP', 'end_turn'],
  ['STOP', 'tool_use'],
  ['STOP', 'stop_sequence'],
  ['MAX_TOKENS', 'max_tokens'],
  ...['SAFETY', 'RECITATION', 'BLOCKLIST', 'PROHIBITED_CONTENT', 'SPII', 'IMAGE_SAFETY', 'MODEL_ARMOR'].map(
    (reason): [string, string] => [reason, 'refusal'],
  ),
];

const findCandidate = ({ candidates }: Fields) => listMappings(candidates).find(({ index }) => !index);

/** Each chunk of a stream is a reply of its own, with the next parts. */
function joinChunks(chunks: Fields[]): Fields {
  for (const chunk of chunks) refuseErrorBody(chunk);
  const candidates = chunks.map(findCandidate).filter(isMapping);
  const parts = candidates.flatMap(({ content }) => listParts(content));
  const candidate = candidates.reduce((whole, next) => Object.assign(whole, next), {});
  const reply = chunks.reduce((whole, next) => Object.assign(whole, next), {});
  if (!candidate.finishReason && !toMapping(reply.promptFeedback).blockReason) throw toCutStreamError();
  return { ...reply, candidates: [{ ...candidate, content: { role: 'model', parts } }] };
}

function listBuiltInCalls(parts: Fields[], { groundingMetadata, urlContextMetadata }: Fields) {
  const outputs = listFields(parts, 'codeExecutionResult').map(({ output }) => readResult(output));
  const { webSearchQueries: queries } = toMapping(groundingMetadata);
  const urls = listMappings(toMapping(urlContextMetadata).urlMetadata).map(({ retrievedUrl }) => retrievedUrl);
  return [
    ...listFields(parts, 'executableCode').map((input, at) => ({ name: 'codeExecution', input, result: outputs[at] })),
    ...(Array.isArray(queries) && queries.length > 0 ? [{ name: 'googleSearch', input: { queries } }] : []),
    ...(urls.length > 0 ? [{ name: 'urlContext', input: { urls } }] : []),
  ];
}

function readReply(given: unknown): ModelReply {
  // Without `alt=sse`, a stream is one JSON list.
  const body = Array.isArray(given) ? joinChunks(listMappings(given)) : toMapping(given);
  refuseErrorBody(body);
  const blocked = asText(toMapping(body.promptFeedback).blockReason);
  const candidate = findCandidate(body) ?? (blocked ? {} : undefined);
  if (!candidate) throw new Error('its reply is not a Gemini response');
  const finish = asText(candidate.finishReason) ?? '';
  if (finish === 'OTHER') throw new ApiError({ message: 'the model failed in the middle of its reply (OTHER)' });
  const parts = listParts(candidate.content);
  const calls = listFields(parts, 'functionCall');
  const stopReason = blocked ? 'refusal' : settleStopReason(readStopReason(stopReasons, finish), calls);
  const model = asText(body.modelVersion);
  return {
    text: dropThinking(joinTexts(parts, ''), model),
    toolCalls: numberCalls(calls).map((id, index) => {
      const { name, args } = calls[index] as Fields;
      return { id, name: asText(name) ?? '', input: args ?? {} };
    }),
    builtInCalls: listBuiltInCalls(parts, candidate),
    stopReason,
    stopDetails: stopReason === 'refusal' ? (blocked ?? finish) : undefined,
    usage: isMapping(body.usageMetadata) ? toUsage(readTokens(body.usageMetadata)) : undefined,
    model,
    original: candidate.content,
  };
}

/** Thinking is billed as output, and what the API's own tools read as input. A count of 0 is left out. */
function readTokens(usage: Fields): TokenCounts {
  function add(...keys: string[]) {
    const counts = keys.map((key) => getField(usage, key)).filter((count) => typeof count === 'number');
    return counts.length > 0 ? counts.reduce((sum, count) => sum + count) : undefined;
  }
  return {
    input_tokens: add('promptTokenCount', 'toolUsePromptTokenCount'),
    output_tokens: add('candidatesTokenCount', 'thoughtsTokenCount'),
    included_cache_read: add('cachedContentTokenCount'),
  };
}

function writeReply({ id, model, thinking, text, toolCalls, stopReason, usage }: OwnReply) {
  const parts = [
    ...(thinking ? [{ text: thinking, thought: true }] : []),
    ...(text || toolCalls.length === 0 ? [{ text }] : []),
    ...toolCalls.map(({ id, name, input }) => ({ functionCall: { id, name, args: input } })),
  ];
  return {
    candidates: [
      { index: 0, content: { role: 'model', parts }, finishReason: writeStopReason(stopReasons, stopReason) },
    ],
    usageMetadata: {
      promptTokenCount: totalTokens(usage) - usage.output_tokens,
      cachedContentTokenCount: usage.cache_read_input_tokens,
      candidatesTokenCount: usage.output_tokens,
      totalTokenCount: totalTokens(usage),
    },
    modelVersion: model,
    responseId: id,
  };
}

/** The last chunk ends the reply. */
function writeStream(reply: OwnReply): string {
  const { candidates, usageMetadata, ...rest } = writeReply(reply);
  const chunks = candidates.flatMap(({ content, finishReason }) => [
    { ...rest, candidates: [{ content }] },
    { ...rest, candidates: [{ finishReason }], usageMetadata },
  ]);
  return chunks.map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`).join('');
}

/** Google's Gemini API. The path names the model, and says whether the reply is a stream. */
export const gemini = {
  // Its parts have no `type`.
  partTypes: {},
  stopReasons,
  readTokens,
  matches: (path) => pathPattern.test(path),
  readRequest,
  readReply,
  joinStream: (text) => joinChunks(readEvents(text)),
  writeReply,
  writeStream,
} satisfies Wire;
