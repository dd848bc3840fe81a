import { setTimeout } from 'node:timers/promises';
import type { MessageCreateParamsNonStreaming as Params } from '@anthropic-ai/sdk/resources/messages';

type Prefix = Partial<Record<'system' | 'tools', unknown>>;

/** No model caches fewer than 512 tokens, and a token is seldom under three bytes. */
const shortestCachedBytes = 1536;
/** An entry can be read once its reply has begun, which takes about this long. If the first request hangs, the others wait no longer. */
const longestWarmUpMs = 2000;

const cache_control = { type: 'ephemeral' } as const;

const markLast = <T>(items: T[]): T[] =>
  items.map((item, index) => (index === items.length - 1 ? { ...item, cache_control } : item));

/** Tools come before the system prompt, so one mark on the last of them all covers both. */
function markPrefix({ system, tools, ...params }: Params): Params {
  if (typeof system === 'string') return { ...params, tools, system: [{ type: 'text', text: system, cache_control }] };
  return { ...params, tools: tools && markLast(tools) };
}

/** Writing to the cache costs extra, so the messages are marked only when another request is likely to repeat them. */
function markHistory(params: Params): Params {
  const { system, tools, messages } = params;
  const last = messages.at(-1);
  if (last?.role !== 'user' || (!tools && messages.length === 1)) return params;
  if (Buffer.byteLength(JSON.stringify([tools, system, messages])) < shortestCachedBytes) return params;
  const blocks = typeof last.content === 'string' ? [{ type: 'text' as const, text: last.content }] : last.content;
  return { ...params, messages: [...messages.slice(0, -1), { ...last, content: markLast(blocks) }] };
}

/** Returns undefined for a prefix that is too short to be cached. */
function toCacheKey({ system, tools }: Prefix): string | undefined {
  const text = `${tools ? JSON.stringify(tools) : ''}${system ?? ''}`;
  return Buffer.byteLength(text) < shortestCachedBytes ? undefined : text;
}

/** Marks a long prefix and a long history for caching. The first attempt with a prefix goes ahead of the rest. */
export function createPromptCache() {
  const warmUps = new Map<string, Promise<void>>();
  const endWarmUp = new Map<string, () => void>();

  return {
    async wait(prefix: Prefix): Promise<void> {
      const key = toCacheKey(prefix);
      if (!key) return;
      if (warmUps.has(key)) return warmUps.get(key);
      const answered = new Promise<void>((resolve) => endWarmUp.set(key, resolve));
      warmUps.set(key, Promise.race([answered, setTimeout(longestWarmUpMs, undefined, { ref: false })]));
    },
    send<T>(original: Params, send: (params: Params) => Promise<T>): Promise<T> {
      const params = markHistory(original);
      const key = toCacheKey(params);
      return key ? send(markPrefix(params)).finally(endWarmUp.get(key)) : send(params);
    },
  };
}
