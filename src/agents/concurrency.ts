import { availableParallelism } from 'node:os';
import type { AgentType } from '../suite/schema/agents.ts';

/** A run of OpenCode takes about 600 MB and seconds of processor time; one of Claude Code about 150 MB. */
export function defaultConcurrency(type: AgentType): number {
  if (type === 'opencode') return Math.min(availableParallelism(), 4);
  return type === 'claude-code' ? 8 : Number.POSITIVE_INFINITY;
}
