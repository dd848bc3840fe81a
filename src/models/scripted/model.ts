import type { AttemptContext } from '../../core/agent.ts';
import { toMapping } from '../../text/values.ts';
import type { Upstream } from '../gateway/server.ts';
import type { RequestBody } from './replies.ts';
import { playReplies } from './replies.ts';
import type { ScriptedReply } from './schema.ts';
import { loadScript, normalizeSpace, type ReplyQueue } from './script.ts';

/** Starts every queue again, for one attempt. */
export type ScriptedModel = (attempt: Pick<AttemptContext, 'caseId' | 'attempt'>) => Upstream;

interface Play {
  caseId: string;
  queues: ReplyQueue[];
  /** How many replies each queue has given. */
  used: number[];
}

/** The parts of a request in which `when` and `unless` look, in any format. */
const matchedKeys =
  'model system instructions systemInstruction system_instruction tools messages input contents'.split(' ');

const listTexts = (value: unknown): string[] =>
  typeof value === 'object' && value ? Object.values(value).flatMap(listTexts) : [String(value ?? '')];

/** With no file, the model answers every request with an error. */
export async function loadScriptedModel(root: string, file: string | undefined): Promise<ScriptedModel> {
  const script = file === undefined ? undefined : await loadScript(root, file);
  // No client retries a 422, and unlike a 400 it is not counted as the agent's error.
  const mistake = (message: string): ScriptedReply => ({ status: 422, message: `${file} ${message}` });

  function next({ caseId, queues, used }: Play, body: RequestBody): ScriptedReply {
    const text = normalizeSpace(listTexts(matchedKeys.map((key) => toMapping(body)[key])).join(' '));
    const contains = (part: string) => text.includes(part);
    const index = queues.findIndex(({ when, unless }) => when.every(contains) && !unless.some(contains));
    if (index < 0) return mistake(`has no queue that matches this request of case ${caseId}`);
    const position = used[index] ?? 0;
    const reply = queues[index]?.replies[position];
    if (!reply) return mistake(`ran out of replies for case ${caseId}, after ${position}`);
    if (!reply.repeat) used[index] = position + 1;
    return reply;
  }

  const noScript = { status: 422, message: 'The agent has no `script`, and a scripted run never calls a live model.' };
  return ({ caseId, attempt }) => {
    const queues = (script?.queuesFor(caseId) ?? []).filter(({ attempts }) => attempts?.includes(attempt) ?? true);
    const play = { caseId, queues, used: [] };
    return playReplies(({ body }) => (script ? next(play, body) : noScript));
  };
}
