import { serveOnLoopback } from '../../src/models/gateway/server.ts';
import { playReplies, type ReceivedRequest } from '../../src/models/scripted/replies.ts';
import type { ScriptedReply } from '../../src/models/scripted/schema.ts';

export interface ApiRequest extends ReceivedRequest {
  /** Counts from 1. */
  number: number;
  /** The system prompt, and the first user message, as text. */
  system: string;
  prompt: string;
}

const textOf = (content: unknown): string =>
  Array.isArray(content) ? content.map((block) => block.text ?? '').join('') : String(content ?? '');

/**
 * A loopback Messages API that stands in for the live one. `answer` returns a text or a script's reply, such as
 * `{ status: 429, retry_after: 1 }` or `{ fault: 'hang' }`. Pass `env` to the bundle, and `close` when done.
 */
export async function messagesApi(
  answer: (request: ApiRequest) => ScriptedReply | string | Promise<ScriptedReply | string>,
  { keepRequests = true } = {},
) {
  const requests: ApiRequest[] = [];
  let count = 0;
  const upstream = playReplies(async (received) => {
    const { system, messages } = received.body;
    const prompt = textOf((messages?.[0] as { content: unknown } | undefined)?.content);
    const request = { ...received, number: ++count, system: textOf(system), prompt };
    if (keepRequests) requests.push(request);
    const reply = await answer(request);
    return typeof reply === 'string' ? { text: reply } : reply;
  });
  const { url, close } = await serveOnLoopback(upstream);
  const key = 'dummy-key-for-loopback-tests';
  const env = { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: key, OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: key };
  return {
    url,
    env: { ...env, GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: key },
    requests,
    count: () => count,
    close,
  };
}
