import type { Readable } from 'node:stream';
import type * as Undici from 'undici-7';
import type { Environment } from '../../core/environment.ts';
import { errorMessage, UsageError } from '../../core/errors.ts';
import { outputLimit } from '../output-limit.ts';

/** Node's `fetch` says only "fetch failed", and keeps the reason in `cause`. */
export function describeFetchError(error: unknown): string {
  const cause = error instanceof Error ? error.cause : undefined;
  if (cause instanceof Error) return describeFetchError(cause);
  return errorMessage(error instanceof AggregateError ? error.errors[0] : error);
}

function readProxy(env: Environment, name: string): string {
  const value = (env[name.toLowerCase()] || env[name] || '').trim();
  // Other programs take a proxy with no scheme as HTTP.
  const url = value === '' || value.includes('://') ? value : `http://${value}`;
  if (url === '' || (/^(https?|socks5?):/i.test(url) && URL.canParse(url))) return url;
  throw new UsageError({ message: `${name} is not the URL of a proxy.`, fix: 'Write it as http://host:port.' });
}

/** A run that sends no request does not pay for loading it. */
const loadUndici = (): typeof Undici => require('undici-7');

/** It uses the proxies of this environment, and has no time limit. Node's own ignores proxies, and gives up after 300 seconds. */
function createDispatcher(env: Environment): Undici.Dispatcher {
  const { EnvHttpProxyAgent } = loadUndici();
  return new EnvHttpProxyAgent({
    httpProxy: readProxy(env, 'HTTP_PROXY'),
    httpsProxy: readProxy(env, 'HTTPS_PROXY'),
    noProxy: env.no_proxy ?? env.NO_PROXY ?? '',
    headersTimeout: 0,
    bodyTimeout: 0,
    maxResponseSize: outputLimit,
  });
}

/** Returns undici's `request`, which neither follows a redirect nor unpacks a reply. */
export function createPlainRequest(env: Environment): typeof Undici.request<null> {
  const [{ request }, dispatcher] = [loadUndici(), createDispatcher(env)];
  return (url, options) => request(url, { ...options, dispatcher });
}

/** The dispatcher counts only the bytes on the wire, and a packed reply can grow a thousand times. */
function limitUnpackedSize(): TransformStream<Uint8Array, Uint8Array> {
  let size = 0;
  return new TransformStream({
    transform(chunk, controller) {
      size += chunk.length;
      if (size > outputLimit) throw new Error(`its reply unpacks to more than ${outputLimit / 2 ** 20} MB`);
      controller.enqueue(chunk);
    },
  });
}

export function createFetch(env: Environment): typeof fetch {
  const dispatcher = createDispatcher(env);
  return async (input, init) => {
    const response = await fetch(input, Object.assign({ dispatcher } as object, init));
    if (!response.body || !response.headers.has('content-encoding')) return response;
    return new Response(response.body.pipeThrough(limitUnpackedSize()), response);
  };
}

/** A reply with one of these statuses has no body, and `Response` refuses to take one. */
const emptyStatuses = [204, 205, 304];

/** `Readable.toWeb` reads far ahead of a slow reader, and `ReadableStream.from` cannot cancel while it waits for data. */
function toWebStream(body: Readable): ReadableStream<Uint8Array> {
  const chunks = body[Symbol.asyncIterator]();
  return new ReadableStream({
    async pull(controller) {
      const { done, value } = await chunks.next();
      if (done) controller.close();
      else controller.enqueue(value);
    },
    cancel: () => void body.destroy(),
  });
}

/**
 * Returns a `fetch` for a model's API, which takes a URL and streams the reply. It leaves out the browser rules of the
 * real one, which double the processor time of a request.
 */
export function createModelFetch(env: Environment): typeof fetch {
  const { request, interceptors } = loadUndici();
  const dispatcher = createDispatcher(env).compose(interceptors.redirect({ maxRedirections: 20 }));
  // Node loads its HTTP classes on first use. That must not count as the time of the first attempt.
  void new Headers();
  return async (url, { method = 'GET', headers, body, signal } = {}) => {
    const reply = await request(`${url}`, {
      dispatcher,
      method,
      headers: Object.fromEntries(new Headers(headers)),
      body: body as string,
      signal,
    });
    const init = { status: reply.statusCode, headers: reply.headers as Record<string, string> };
    return new Response(emptyStatuses.includes(init.status) ? null : toWebStream(reply.body), init);
  };
}
