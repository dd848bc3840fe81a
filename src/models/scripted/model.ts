import { randomUUID } from 'node:crypto';
import type { AttemptContext } from '../../core/agent.ts';
import type { Endpoint } from '../../core/environment.ts';
import type { ScriptedReply } from './schema.ts';
import { loadScript, normalizeSpace, type ReplyQueue } from './script.ts';
import type { RequestBody } from './server.ts';
import { serveMessages } from './server.ts';

export interface ScriptedModel {
  /** Starts every queue again for an attempt. Each attempt has its own key, which identifies its requests. */
  endpoint(request: Pick<AttemptContext, 'caseId' | 'attempt'>): Endpoint;
  /** Says whether any request came with this endpoint's key. */
  wasReached(endpoint: Endpoint | undefined): boolean;
  close(): Promise<void>;
}

interface Play {
  caseId: string;
  queues: ReplyQueue[];
  /** How many replies each queue has given. */
  used: number[];
}

const listTexts = (value: unknown): string[] =>
  typeof value === 'object' && value ? Object.values(value).flatMap(listTexts) : [String(value ?? '')];

/** With no file, the model answers every request with an error. */
export async function startScriptedModel(root: string, file: string | undefined): Promise<ScriptedModel> {
  const script = file === undefined ? undefined : await loadScript(root, file);
  const reached = new Set<string | undefined>();
  const plays = new Map<string, Play>();
  // No client retries a 422, and unlike a 400 it is not counted as the agent's error.
  const mistake = (message: string): ScriptedReply => ({ status: 422, message: `${file} ${message}` });

  function next({ caseId, queues, used }: Play, body: RequestBody): ScriptedReply {
    const { model, system, instructions, tools, messages, input } = body;
    const text = normalizeSpace(listTexts([model, system, instructions, tools, messages, input]).join(' '));
    const contains = (part: string) => text.includes(part);
    const index = queues.findIndex(({ when, unless }) => when.every(contains) && !unless.some(contains));
    if (index < 0) return mistake(`has no queue that matches this request of case ${caseId}`);
    const position = used[index] ?? 0;
    const reply = queues[index]?.replies[position];
    if (!reply) return mistake(`ran out of replies for case ${caseId}, after ${position}`);
    if (!reply.repeat) used[index] = position + 1;
    return reply;
  }

  const { url, close } = await serveMessages(({ apiKey, body }) => {
    if (!script)
      return { status: 422, message: 'The agent has no `script`, and a scripted run never calls a live model.' };
    const play = plays.get(apiKey);
    reached.add(apiKey);
    return play ? next(play, body) : { status: 401, message: 'The scripted model gave out no such key.' };
  });

  return {
    endpoint({ caseId, attempt }) {
      const apiKey = `scripted-${randomUUID()}`;
      const queues = (script?.queuesFor(caseId) ?? []).filter(({ attempts }) => attempts?.includes(attempt) ?? true);
      plays.set(apiKey, { caseId, queues, used: [] });
      return { baseUrl: url, apiKey };
    },
    wasReached: (endpoint) => reached.has(endpoint?.apiKey),
    close,
  };
}
