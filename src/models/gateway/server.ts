import { once } from 'node:events';
import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from 'node:http';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { outputLimit } from '../../system/output-limit.ts';

// Carries HTTP between a client on this machine and an upstream, and changes none of the bytes.

export interface WireRequest {
  method: string;
  /** With its query. */
  path: string;
  headers: IncomingHttpHeaders;
  body: Buffer;
}

export interface WireReply {
  status: number;
  headers: IncomingHttpHeaders;
  body: AsyncIterable<Uint8Array | string> | Iterable<Uint8Array | string>;
}

/** A live API or a script. A rejection, or an error in the reply's body, breaks the client's connection. */
export type Upstream = (request: WireRequest, signal: AbortSignal) => Promise<WireReply>;

/** These describe one connection, and not the message. */
const connectionHeaders = new Set(['host', 'connection', 'keep-alive', 'transfer-encoding', 'expect', 'upgrade', 'te']);

export const omitConnectionHeaders = (headers: IncomingHttpHeaders): IncomingHttpHeaders =>
  Object.fromEntries(Object.entries(headers).filter(([name]) => !connectionHeaders.has(name)));

export const replyWithJson = (status: number, value: unknown, headers = {}): WireReply => ({
  status,
  headers: { 'content-type': 'application/json', ...headers },
  body: [JSON.stringify(value)],
});

async function readBody(request: IncomingMessage): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request) {
    size += chunk.length;
    if (size > outputLimit) throw new RangeError('The request is too large.');
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

export async function serveOnLoopback(upstream: Upstream): Promise<{ url: string; close(): Promise<void> }> {
  async function answer(request: IncomingMessage, response: ServerResponse) {
    const gone = new AbortController();
    response.on('close', () => response.writableEnded || gone.abort());
    const { method = 'GET', url: path = '/', headers } = request;
    const reply = await upstream({ method, path, headers, body: await readBody(request) }, gone.signal);
    response.writeHead(reply.status, omitConnectionHeaders(reply.headers));
    if (!reply.headers['content-length'] && !Array.isArray(reply.body)) response.flushHeaders();
    // A reply is no larger than the limit on output, so nothing waits for a slow client.
    for await (const chunk of reply.body) response.write(chunk);
    response.end();
  }

  const server = createServer({ keepAliveTimeout: 0, requestTimeout: 0 }, (request, response) => {
    // What was already written goes out first, so that the client sees the reply end early.
    answer(request, response).catch(() => response.socket?.destroySoon());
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
