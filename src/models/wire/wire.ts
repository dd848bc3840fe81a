// What every format of a model API is read into and written from. The files in this folder load no SDK.

import type { Attachment } from '../../core/agent.ts';
import type { ToolSpec } from '../../core/tools.ts';
import type { Usage } from '../../core/transcript.ts';
import type { JsonSchema } from '../subschemas.ts';

export type Fields = Record<string, unknown>;

export interface ModelReply {
  text: string;
  toolCalls: { id: string; name: string; input: unknown }[];
  /** The calls that the API ran itself, such as a web search or a call to a remote MCP server. */
  builtInCalls: { name: string; input: unknown; result?: string }[];
  /** Why the model stopped, in the words of the Messages API: `end_turn`, `tool_use`, `max_tokens` and so on. */
  stopReason: string;
  /** What the API says about a refusal. */
  stopDetails?: string;
  /** Absent when the server reported none. */
  usage?: Usage;
  /** The model that really answered. */
  model?: string;
  /** The reply in the provider's own format. It is sent back unchanged, because models reject an edited history. */
  original: unknown;
}

export type ModelMessage =
  | { role: 'user'; text: string; attachments?: Attachment[] }
  // A message that the case gives has only a text. A message that the model wrote also has its `reply`.
  | { role: 'assistant'; text: string; reply?: ModelReply }
  | { role: 'tool'; results: { callId: string; text: string; failed: boolean; attachments?: Attachment[] }[] };

export interface ModelRequest {
  system?: string;
  messages: ModelMessage[];
  tools?: ToolSpec[];
  /** Asks for structured output. It comes from `Provider.convertSchema`. */
  outputSchema?: JsonSchema;
}

/** A request that another program wrote. Its messages have their texts and results, and no files or replies. */
export type SeenRequest = ModelRequest & { model?: string; isStream: boolean };

/** The keys of an agent that go into each of its requests. */
export interface RequestSettings {
  model: string;
  max_tokens?: number;
  request?: Fields;
}

/** A reply that passbar sends in a model's place. */
export interface OwnReply extends Required<Pick<ModelReply, 'text' | 'toolCalls' | 'stopReason' | 'usage' | 'model'>> {
  id: string;
  thinking?: string;
}

/** What a part of a message is. The API itself runs a `built_in_call`. An `extra` is a file, a source or a marker. */
export type PartKind = 'text' | 'thinking' | 'call' | 'built_in_call' | 'result' | 'extra';

/** Token counts as a format gives them. The `included` ones are a part of `input_tokens`. */
export type TokenCounts = Partial<Record<keyof Usage | 'included_cache_read' | 'included_cache_write', unknown>>;

/** The words of one format. They also serve to read SDK results, traces and data sets, which mix formats. */
export interface Vocabulary {
  /** Matches the `type` of a part. */
  partTypes: Partial<Record<PartKind, RegExp>>;
  /** Pairs its own stop reasons with those of the Messages API. In both directions the first match counts. */
  stopReasons: [own: string, common: string][];
  readTokens(usage: Fields): TokenCounts;
}

/** One format of a model API. */
export interface Wire extends Vocabulary {
  /** Says whether a request to this path asks for a reply in this format. The path may have a query. */
  matches(path: string): boolean;
  /** Set if passbar's own tool loop speaks the format. */
  writeRequest?(request: ModelRequest, settings: RequestSettings): object;
  /** Never throws. */
  readRequest(body: unknown, path?: string): SeenRequest;
  /** Returns the model's message in a reply, as a later request would contain it. */
  findMessage?(body: Fields): unknown;
  /** Throws when the body is not a reply. */
  readReply(body: unknown): ModelReply;
  /** Returns the body that these server-sent events stand for. Throws an `ApiError` if they report one or end early. */
  joinStream(text: string): unknown;
  writeReply(reply: OwnReply): object;
  /** Writes the reply as server-sent events. */
  writeStream(reply: OwnReply): string;
}

/** A reason with no counterpart stays as it is. */
export const readStopReason = (pairs: Vocabulary['stopReasons'], reason: string): string =>
  pairs.find(([own]) => own === reason)?.[1] ?? reason;

export const writeStopReason = (pairs: Vocabulary['stopReasons'], reason: string): string =>
  pairs.find(([, common]) => common === reason)?.[0] ?? reason;

export const writeEvent = (type: string, data = {}) => `event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`;

/** Cached tokens have their own price, so they are taken out of the input. A count of a wrong type stays as it is. */
export function separateCachedTokens({ included_cache_read, included_cache_write, ...counts }: TokenCounts) {
  const toCount = (value: unknown) => (typeof value === 'number' ? value : 0);
  const cached = toCount(included_cache_read) + toCount(included_cache_write);
  const input = counts.input_tokens;
  return {
    input_tokens: typeof input === 'number' ? Math.max(0, input - cached) : input,
    output_tokens: counts.output_tokens,
    cache_creation_input_tokens: counts.cache_creation_input_tokens ?? included_cache_write,
    cache_creation_1h_input_tokens: counts.cache_creation_1h_input_tokens,
    cache_read_input_tokens: counts.cache_read_input_tokens ?? included_cache_read,
  };
}

/** For the counts in an API's own reply. Some proxies write them as text, and what is no count must not reach a cost. */
export function toUsage(counts: TokenCounts): Usage {
  const numbers = Object.entries(counts)
    .map(([key, count]) => [key, typeof count === 'string' ? Number(count) : count])
    .filter(([, count]) => Number.isFinite(count) && (count as number) >= 0);
  const usage = separateCachedTokens(Object.fromEntries(numbers)) as Partial<Usage>;
  return {
    input_tokens: usage.input_tokens ?? 0,
    output_tokens: usage.output_tokens ?? 0,
    cache_creation_input_tokens: usage.cache_creation_input_tokens || undefined,
    cache_creation_1h_input_tokens: usage.cache_creation_1h_input_tokens || undefined,
    cache_read_input_tokens: usage.cache_read_input_tokens || undefined,
  };
}
