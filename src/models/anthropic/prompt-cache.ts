import { setTimeout } from 'node:timers/promises';
import type { MessageCreateParamsNonStreaming as Params } from '@anthropic-ai/sdk/resources/messages';

type Send = <T>(params: Params, send: (params: Params) => Promise<T>) => Promise<T>;

/** No model caches fewer than 512 tokens, and a token is seldom under three bytes. */
const shortestCachedBytes = 1536;
/** An entry can be read once its reply has begun, which takes about this long. If the first request hangs, the others wait no longer than this. */
const longestWarmUpMs = 2000;

const cache_control = { type: 'ephemeral' } as const;

/** Tools come before the system prompt, so one mark on the last of them all covers both. */
function markForCaching({ system, tools, ...params }: Params): Params {
  if (typeof system === 'string') return { ...params, tools, system: [{ type: 'text', text: system, cache_control }] };
  return { ...params, tools: tools?.map((tool) => (tool === tools.at(-1) ? { ...tool, cache_control } : tool)) };
}

/** Marks a long prefix for caching, and sends the first request that has it ahead of the rest. */
export function createPromptCache(): Send {
  const warmed = new Map<string, Promise<unknown>>();

  return (params, send) => {
    const prefix = `${params.tools ? JSON.stringify(params.tools) : ''}${params.system ?? ''}`;
    if (Buffer.byteLength(prefix) < shortestCachedBytes) return send(params);
    const warm = warmed.get(prefix);
    if (warm) return warm.then(() => send(markForCaching(params)));
    const first = send(markForCaching(params));
    warmed.set(prefix, Promise.race([first.catch(() => {}), setTimeout(longestWarmUpMs, undefined, { ref: false })]));
    return first;
  };
}
