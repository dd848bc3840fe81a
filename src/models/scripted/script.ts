import { parseDocument } from '../../documents/parse.ts';
import { validateDocument } from '../../documents/schema/validate.ts';
import { readProjectFile } from '../../system/files/read.ts';
import { type ScriptedReply, type ScriptFile, scriptSchema } from './schema.ts';

export interface ReplyQueue {
  when: string[];
  unless: string[];
  attempts?: number[];
  replies: ScriptedReply[];
}

export interface Script {
  /** Returns the case's own queues, then the default ones. */
  queuesFor(caseId: string): ReplyQueue[];
}

/** A text must still match after its lines are wrapped differently. */
export const normalizeSpace = (text: string): string => text.replace(/\s+/g, ' ').trim();

export async function loadScript(root: string, file: string): Promise<Script> {
  const script = validateDocument(scriptSchema, parseDocument(file, readProjectFile(root, file)));
  const read = (queues: ScriptFile['default'] = []): ReplyQueue[] =>
    queues.map(({ when = [], unless = [], attempt, replies }) => ({
      when: [when].flat().map(normalizeSpace),
      unless: [unless].flat().map(normalizeSpace),
      attempts: attempt === undefined ? undefined : [attempt].flat(),
      replies: replies.map((reply) => ({
        model: script.model,
        ...(typeof reply === 'string' ? { text: reply } : reply),
      })),
    }));
  const cases = new Map(Object.entries(script.cases ?? {}).map(([id, queues]) => [id, read(queues)]));
  const fallback = read(script.default);
  return { queuesFor: (caseId) => [...(cases.get(caseId) ?? []), ...fallback] };
}
