import type * as Undici from 'undici-7';
import { errorMessage, UsageError } from '../../core/errors.ts';
import type { Environment } from '../../core/session.ts';
import { outputLimit } from '../process.ts';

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

/**
 * It uses the proxies of this environment, and has no time limit. Node's own ignores proxies, and gives up after 300
 * seconds. Only the needed parts of undici are loaded, because the whole package would slow a short run by a fifth.
 */
function createDispatcher(env: Environment): Undici.Dispatcher {
  // As in undici's own entry file, this gives every dispatcher `request`, and the `connect` that a proxy needs.
  Object.assign(require('undici-7/lib/dispatcher/dispatcher.js').prototype, require('undici-7/lib/api/index.js'));
  const Agent: typeof Undici.EnvHttpProxyAgent = require('undici-7/lib/dispatcher/env-http-proxy-agent.js');
  return new Agent({
    httpProxy: readProxy(env, 'HTTP_PROXY'),
    httpsProxy: readProxy(env, 'HTTPS_PROXY'),
    noProxy: env.no_proxy ?? env.NO_PROXY ?? '',
    headersTimeout: 0,
    bodyTimeout: 0,
    maxResponseSize: outputLimit,
  });
}

export function createFetch(env: Environment): typeof fetch {
  const dispatcher = createDispatcher(env);
  return (input, init) => fetch(input, Object.assign({ dispatcher } as object, init));
}

/**
 * Returns a `fetch` for a model's SDK, which sends text and waits for the whole reply. It leaves out the streams and
 * the browser rules of the real one, which take a third of the processor time of an attempt.
 */
export function createModelFetch(env: Environment): typeof fetch {
  const redirect: typeof Undici.interceptors.redirect = require('undici-7/lib/interceptor/redirect.js');
  const dispatcher = createDispatcher(env).compose(redirect({ maxRedirections: 20 }));
  // Node loads its HTTP classes on first use. That must not count as the time of the first attempt.
  void new Headers();
  return async (url, { method = 'GET', headers, body, signal } = {}) => {
    const { origin, pathname, search } = new URL(`${url}`);
    const reply = await dispatcher.request({
      origin,
      path: pathname + search,
      method,
      headers: Object.fromEntries(new Headers(headers)),
      body: body as string,
      signal,
    });
    const bytes = await reply.body.bytes();
    const init = { status: reply.statusCode, headers: reply.headers as Record<string, string> };
    return new Response(bytes.length > 0 ? bytes : null, init);
  };
}
