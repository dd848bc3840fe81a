import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import type { IncomingHttpHeaders } from 'node:http';
import { setTimeout } from 'node:timers/promises';
import { parseOrUndefined } from '../../text/embedded-json.ts';
import { toMapping } from '../../text/values.ts';
import type { Upstream, WireReply } from '../gateway/server.ts';
import { replyWithJson } from '../gateway/server.ts';
import { writeBlocks } from '../wire/anthropic-messages.ts';
import { wires } from '../wire/formats.ts';
import type { OwnReply, Wire } from '../wire/wire.ts';
import type { ScriptedReply } from './schema.ts';

/** The parts of a request that decide its reply, in any format. */
export interface RequestBody {
  model: string;
  stream?: boolean;
  system?: unknown;
  tools?: unknown;
  messages: unknown[];
}

export interface ReceivedRequest {
  body: RequestBody;
  headers: IncomingHttpHeaders;
  /** From `x-api-key`, as the CLIs send it, or `Authorization`, as the SDK does. */
  apiKey: string;
}

const errorTypes: Record<number, string> = {
  401: 'authentication_error',
  402: 'billing_error',
  403: 'permission_error',
  404: 'not_found_error',
  413: 'request_too_large',
  429: 'rate_limit_error',
  529: 'overloaded_error',
};

/** Speaks every wire format. It answers each request with the reply that `choose` gives. */
export function playReplies(choose: (received: ReceivedRequest) => ScriptedReply | Promise<ScriptedReply>): Upstream {
  return async ({ path, headers, body: bytes }, signal) => {
    const sent = toMapping(parseOrUndefined(bytes.toString()));
    if (/\/messages\/count_tokens(\?|$)/.test(path)) return replyWithJson(200, { input_tokens: estimateTokens(sent) });
    if (/:countTokens(\?|$)/.test(path)) return replyWithJson(200, { totalTokens: estimateTokens(sent) });
    const wire = wires.find(({ matches }) => matches(path));
    if (!wire) return refuse(404, {});
    const { model, isStream } = wire.readRequest(sent, path);
    const body = { model, ...(isStream && { stream: true }), ...sent } as RequestBody;
    const apiKey = String(
      headers['x-api-key'] ?? headers['x-goog-api-key'] ?? headers.authorization?.replace(/^Bearer /, ''),
    );
    const reply = await choose({ body, headers, apiKey });
    if (reply.latency_ms) await setTimeout(reply.latency_ms, undefined, { ref: false, signal });
    if (reply.fault === 'hang' && !signal.aborted) await once(signal, 'abort');
    if (reply.fault === 'hang' || reply.fault === 'reset') throw new Error('the script broke the connection');
    return reply.status ? refuse(reply.status, reply) : play(reply, body, wire);
  };
}

const estimateTokens = (value: unknown): number => Math.ceil(JSON.stringify(value).length / 4);

const newId = (prefix: string) => `${prefix}_${randomUUID().replaceAll('-', '')}`;

/** Fills in what a script leaves out. */
export function completeReply(reply: ScriptedReply, request: RequestBody): OwnReply {
  const calls = reply.tool_calls ?? [];
  const content = {
    thinking: reply.thinking,
    text: reply.text ?? JSON.stringify(reply.json) ?? '',
    toolCalls: calls.map(({ name, arguments: input = {} }) => ({ id: newId('toolu'), name, input })),
  };
  return {
    ...content,
    id: newId('msg'),
    model: reply.model ?? request.model,
    stopReason: reply.stop_reason ?? (calls.length > 0 ? 'tool_use' : 'end_turn'),
    usage: {
      input_tokens: estimateTokens(request),
      output_tokens: estimateTokens(writeBlocks(content)),
      ...reply.usage,
    },
  };
}

function* cutInHalf(body: string) {
  yield body.slice(0, body.length / 2);
  throw new Error('the script cut the reply');
}

function play(reply: ScriptedReply, request: RequestBody, wire: Wire): WireReply {
  const whole = completeReply(reply, request);
  const body = request.stream ? wire.writeStream(whole) : JSON.stringify(wire.writeReply(whole));
  const headers = { 'content-type': request.stream ? 'text/event-stream' : 'application/json' };
  return { status: 200, headers, body: reply.fault === 'cut' ? cutInHalf(body) : [body] };
}

function refuse(status: number, { message, error_code, retry_after }: ScriptedReply): WireReply {
  const type = errorTypes[status] ?? (status < 500 ? 'invalid_request_error' : 'api_error');
  // The SDK of OpenAI reads `code`, and that of Anthropic reads `details`.
  const error = {
    type,
    message: message ?? `scripted ${type}`,
    code: error_code,
    details: error_code && { error_code },
  };
  return replyWithJson(
    status,
    { type: 'error', error },
    retry_after !== undefined ? { 'retry-after': `${retry_after}` } : {},
  );
}
