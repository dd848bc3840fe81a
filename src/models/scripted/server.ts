import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { errorMessage } from '../../core/errors.ts';
import { toChatCompletion, toChunkStream } from './chat-completion.ts';
import { buildMessage, estimateTokens, type MessagesRequest, toEventStream } from './message.ts';
import type { ScriptedReply } from './schema.ts';

export interface ReceivedRequest {
  body: MessagesRequest;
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

/** Serves the Messages API and the Chat Completions API on a loopback port. It answers each request with the reply that `choose` gives. */
export async function serveMessages(choose: (received: ReceivedRequest) => ScriptedReply | Promise<ScriptedReply>) {
  async function answer(request: IncomingMessage, response: ServerResponse) {
    const path = request.url?.split('?')[0] ?? '';
    if (!/^\/v1\/(messages(\/count_tokens)?|chat\/completions)$/.test(path)) return refuse(response, 404, {});
    const body = (await json(request)) as MessagesRequest;
    if (path.endsWith('count_tokens')) {
      return response.writeHead(200, asJson).end(JSON.stringify({ input_tokens: estimateTokens(body) }));
    }
    const { headers } = request;
    const apiKey = String(headers['x-api-key'] ?? headers.authorization?.replace(/^Bearer /, ''));
    const reply = await choose({ body, headers, apiKey });
    if (reply.latency_ms) await setTimeout(reply.latency_ms, undefined, { ref: false });
    return play(reply, body, response, path === '/v1/messages' ? writeMessage : writeCompletion);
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

type Write = (message: ReturnType<typeof buildMessage>, stream?: boolean) => string;

const writeMessage: Write = (message, stream) => (stream ? toEventStream(message) : JSON.stringify(message));

const writeCompletion: Write = (message, stream) =>
  (stream ? toChunkStream : JSON.stringify)(toChatCompletion(message));

function play(reply: ScriptedReply, request: MessagesRequest, response: ServerResponse, write: Write) {
  if (reply.fault === 'hang') return;
  if (reply.fault === 'reset') return response.socket?.resetAndDestroy();
  if (reply.status) return refuse(response, reply.status, reply);
  const body = write(buildMessage(reply, request), request.stream);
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
