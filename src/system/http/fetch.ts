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
 * Returns a `fetch` that uses the proxies of this environment, and that waits for a reply until its signal is aborted.
 * Node's own ignores proxies, and gives up after 300 seconds.
 */
export async function createFetch(env: Environment): Promise<typeof fetch> {
  const { EnvHttpProxyAgent } = await import('undici-7');
  const dispatcher = new EnvHttpProxyAgent({
    httpProxy: readProxy(env, 'HTTP_PROXY'),
    httpsProxy: readProxy(env, 'HTTPS_PROXY'),
    noProxy: env.no_proxy ?? env.NO_PROXY ?? '',
    headersTimeout: 0,
    bodyTimeout: 0,
    maxResponseSize: outputLimit,
  });
  return (input, init) => fetch(input, Object.assign({ dispatcher } as object, init));
}

/** Loading the library takes about 35 ms of every run, so Node's own `fetch` is used where it does the same. */
export async function chooseFetch(env: Environment, timeoutSeconds: number): Promise<typeof fetch> {
  const hasProxy = readProxy(env, 'HTTP_PROXY') || readProxy(env, 'HTTPS_PROXY');
  // Node loads its HTTP client on first use. That must not count as the time of the first attempt.
  void new Headers();
  return hasProxy || timeoutSeconds > 300 ? createFetch(env) : fetch;
}
