import { setTimeout as sleep } from 'node:timers/promises';
import { getOctokit } from '@actions/github';
import { retry } from '@octokit/plugin-retry';
import { throttling } from '@octokit/plugin-throttling';
import { errorMessage } from '../core/errors.ts';

/** GraphQL refuses with a 200 that lists errors. */
const isRefusal = (error: unknown) =>
  isDenied(error) || getHttpStatus(error) === 404 || (error as Error).name === 'GraphqlResponseError';

/** Returns the account that the token posts as. A marker alone proves nothing, because anyone can write one. */
export async function fetchOwnLogin({ api }: GitHub): Promise<string> {
  try {
    return (await api.rest.users.getAuthenticated()).data.login;
  } catch (error) {
    if (!isRefusal(error)) throw error;
  }
  // The workflow's token and an App's are refused there, and only GraphQL names their bot.
  try {
    const { viewer } = await api.graphql<{ viewer: { login: string } }>('{ viewer { login } }');
    return viewer.login.replace(/(\[bot\])?$/, '[bot]');
  } catch (error) {
    if (isRefusal(error)) return 'github-actions[bot]';
    throw error;
  }
}

export interface GitHub {
  api: ReturnType<typeof getOctokit>;
  repo: { owner: string; repo: string };
  /** Waits before a request is sent again. */
  backOff(seconds: number): Promise<void>;
}

interface Connection {
  token: string;
  repo: GitHub['repo'];
  redact(text: string): string;
  baseUrl: string;
  timeoutMs?: number;
  /** One second of back-off lasts this many milliseconds. Tests shorten it. */
  secondMs?: number;
}

type Plugin = NonNullable<Parameters<typeof getOctokit>[2]>;

const retries = 3;
const longestWaitSeconds = 120;
const postedText = ['title', 'body', 'description', 'message'];

/**
 * A repeated request for one of these makes a duplicate. Git objects, refs, labels and statuses are safe to send again.
 */
const createsThread = /\/(comments|issues|pulls)$/;

export function connect({ token, repo, redact, baseUrl, timeoutMs = 30_000, secondMs = 1000 }: Connection): GitHub {
  // Plugins wrap one another in order, so this one, being first, sees every try.
  const eachTry: Plugin = (octokit) =>
    octokit.hook.wrap('request', async (request, options) => {
      options.request = { ...options.request, signal: AbortSignal.timeout(timeoutMs) };
      if (options.method === 'POST' && createsThread.test(options.url)) options.request.retries = 0;
      for (const key of postedText) if (typeof options[key] === 'string') options[key] = redact(options[key]);

      const response = await Promise.resolve(request(options)).catch((error) => {
        // The throttling plugin obeys `retry-after` only when it finds these words.
        if (error.response?.headers['retry-after'] && [403, 429].includes(error.status)) {
          error.message += ' (secondary rate limit)';
        }
        throw error;
      });
      // Octokit hands on a reply that was cut short as text, and a list of comments would then seem empty.
      if (response.status === 204 || typeof response.data === 'object') return response;
      throw Object.assign(new Error("GitHub's reply was cut short"), { status: 502, request: options });
    });

  const wait = (seconds: number, _request: unknown, _octokit: unknown, tries: number) =>
    seconds <= longestWaitSeconds && tries < retries;
  // A run makes a handful of writes, and a cancelled one has seconds to make them, so they are not spaced out.
  const unpaced = { key: () => ({ schedule: async () => {} }) } as never;
  const throttle = { onRateLimit: wait, onSecondaryRateLimit: wait, write: unpaced, notifications: unpaced };
  const pace = { retryAfterBaseValue: secondMs };
  const options = { baseUrl, retry: { retries, ...pace }, throttle: { ...throttle, ...pace } };
  const api = getOctokit(token, options, eachTry, throttling, retry);
  return { api, repo, backOff: (seconds) => sleep(seconds * secondMs) };
}

/** Returns the HTTP status of a failed request. A time-out or a broken connection is 500. */
export const getHttpStatus = (error: unknown): number | undefined => (error as { status?: number } | null)?.status;

/** Turns a 404 into undefined. */
export async function orMissing<T>(request: Promise<T>): Promise<T | undefined> {
  try {
    return await request;
  } catch (error) {
    if (getHttpStatus(error) === 404) return undefined;
    throw error;
  }
}

/** A rate limit is a 403 too, with another message. */
export const isDenied = (error: unknown): boolean =>
  getHttpStatus(error) === 403 && !/rate limit/i.test(errorMessage(error));

/** Runs requests that need a permission, such as `issues: write`, and names it if GitHub refuses them. */
export async function withPermission<T>(permission: string, requests: () => Promise<T>): Promise<T> {
  try {
    return await requests();
  } catch (error) {
    if (!isDenied(error)) throw error;
    // A locked thread or an archived repository is a 403 too, and says so.
    const words = /not accessible/i.test(errorMessage(error)) ? '' : ` GitHub said: ${errorMessage(error)}`;
    throw new Error(`The token lacks \`${permission}\`. Grant it under \`permissions:\` in the workflow.${words}`);
  }
}

/**
 * Creates a comment, issue or pull request unless `find` sees it. A request that failed may still have been carried
 * out, so `find` runs again before every retry.
 */
export async function createOnce<T>(
  github: GitHub,
  find: () => Promise<T | undefined>,
  create: () => Promise<T>,
): Promise<T> {
  for (let tries = 1; ; tries++) {
    const existing = await find();
    if (existing !== undefined) return existing;
    try {
      return await create();
    } catch (error) {
      const status = getHttpStatus(error) ?? 0;
      if (tries > retries || (status < 500 && status !== 429)) throw error;
      await github.backOff(tries ** 2);
    }
  }
}
