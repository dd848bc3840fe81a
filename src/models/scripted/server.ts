import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { errorMessage } from '../../core/errors.ts';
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
  instructions?: unknown;
  input?: unknown;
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

const asJson = { 'content-type': 'application/json' };

/** Serves every wire format on a loopback port. It answers each request with the reply that `choose` gives. */
export async function serveMessages(choose: (received: ReceivedRequest) => ScriptedReply | Promise<ScriptedReply>) {
  async function answer(request: IncomingMessage, response: ServerResponse) {
    const path = request.url?.split('?')[0] ?? '';
    if (path.endsWith('/messages/count_tokens')) {
      const input_tokens = estimateTokens(await json(request));
      return response.writeHead(200, asJson).end(JSON.stringify({ input_tokens }));
    }
    const wire = wires.find(({ matches }) => matches(path));
    if (!wire) return refuse(response, 404, {});
    const body = (await json(request)) as RequestBody;
    const { headers } = request;
    const apiKey = String(headers['x-api-key'] ?? headers.authorization?.replace(/^Bearer /, ''));
    const reply = await choose({ body, headers, apiKey });
    if (reply.latency_ms) await setTimeout(reply.latency_ms, undefined, { ref: false });
    return play(reply, body, response, wire);
  }

  const server = createServer({ keepAliveTimeout: 0 }, (request, response) => {
    answer(request, response).catch((error) => refuse(response, 400, { message: errorMessage(error) }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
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

function play(reply: ScriptedReply, request: RequestBody, response: ServerResponse, wire: Wire) {
  if (reply.fault === 'hang') return;
  if (reply.fault === 'reset') return response.socket?.resetAndDestroy();
  if (reply.status) return refuse(response, reply.status, reply);
  const whole = completeReply(reply, request);
  const body = request.stream ? wire.writeStream(whole) : JSON.stringify(wire.writeReply(whole));
  response.writeHead(200, request.stream ? { 'content-type': 'text/event-stream' } : asJson);
  if (reply.fault === 'cut') return response.write(body.slice(0, body.length / 2), () => response.destroy());
  return response.end(body);
}

function refuse(response: ServerResponse, status: number, { message, error_code, retry_after }: ScriptedReply) {
  const type = errorTypes[status] ?? (status < 500 ? 'invalid_request_error' : 'api_error');
  // The SDK of OpenAI reads `code`, and that of Anthropic reads `details`.
  const error = {
    type,
    message: message ?? `scripted ${type}`,
    code: error_code,
    details: error_code && { error_code },
  };
  response.writeHead(status, retry_after === undefined ? asJson : { ...asJson, 'retry-after': `${retry_after}` });
  return response.end(JSON.stringify({ type: 'error', error }));
}
