import { networkInterfaces } from 'node:os';
import { onTestFinished } from 'vitest';
import { runOnce } from '../agents/coding/one-case.ts';
import { messagesApi } from '../support/messages-api.ts';

if (Object.keys(networkInterfaces()).join() !== 'lo') throw new Error('Run these tests with `npm run test:real`.');

/** `tests/real/run` puts the pinned CLIs first in it. */
export const pinnedPath = { PATH: process.env.PATH };

/** Counts the results of tools in a request of any format. */
export const countResults = (body) =>
  JSON.stringify(body).match(/"type":"(tool_result|function_call_output)"|"functionResponse":|"role":"tool"/g)
    ?.length ?? 0;

/** Runs the suite against a loopback API that gives these replies in order, and then repeats the last. A function chooses each reply. */
export async function runWith(repo, replies, env = {}) {
  const api = await messagesApi((request) =>
    Array.isArray(replies)
      ? replies[Math.min(request.number, replies.length) - 1]
      : replies(request, countResults(request.body)),
  );
  onTestFinished(api.close);
  const result = await runOnce(repo, { ...pinnedPath, ...api.env, ...env });
  const sent = JSON.stringify(api.requests.map(({ body }) => body));
  return { ...result, requests: api.requests, sent, key: api.env.ANTHROPIC_API_KEY };
}
