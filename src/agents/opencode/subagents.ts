import { AttemptError } from '../agent.ts';
import type { CallOptions, Place } from '../coding/launcher.ts';
import { describeExit } from '../process.ts';
import type { ExportedSession, Part } from './events.ts';

/** The sessions of the subagents that were called, by id. */
export type Subagents = ReadonlyMap<string, ExportedSession>;

export const exportedParts = (session: ExportedSession): Part[] => session.messages.flatMap(({ parts }) => parts);

/** The stream leaves out what subagents did and what they cost. */
export async function exportSubagents(parts: Part[], place: Place, options: CallOptions): Promise<Subagents> {
  const sessions = new Map<string, ExportedSession>();
  const pending = [...parts];
  for (const part of pending) {
    const id = part.type === 'tool' && part.tool === 'task' && part.state.metadata?.sessionId;
    if (!id || sessions.has(id)) continue;
    const exported = await place.call(['export', '--pure', id], options);
    try {
      const session = JSON.parse(exported.stdout) as ExportedSession;
      sessions.set(id, session);
      pending.push(...exportedParts(session));
    } catch {
      throw new AttemptError('agent', `A subagent's session cannot be read: ${describeExit('opencode', exported)}`);
    }
  }
  return sessions;
}
