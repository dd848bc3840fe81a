import type { HookBlock, Message, ToolCall } from '../../../core/transcript.ts';
import { answerOnly } from '../../../core/transcript.ts';
import { toMapping } from '../../../text/values.ts';
import type { CliResult } from '../cli.ts';
import { ownTools } from './permissions.ts';

/** The parts of `--output-format json` that are read. */
export interface CopilotEvent {
  type: string;
  timestamp: string;
  /** Set in a subagent's events. */
  agentId?: string;
  exitCode?: number;
  data?: {
    content?: string;
    message?: string;
    delivery?: string;
    source?: string;
    toolCallId?: string;
    parentToolCallId?: string;
    toolName?: string;
    arguments?: unknown;
    result?: { content?: string };
    error?: { message?: string; code?: string };
    shellExecution?: { exitCode?: number };
    skills?: { name: string }[];
    servers?: { name: string; status: string; error?: string }[];
  };
}

function readOutcome(
  name: string,
  { result, error, shellExecution }: NonNullable<CopilotEvent['data']>,
): Partial<ToolCall> {
  if (!error) return { result: result?.content, error: shellExecution?.exitCode ? 'failed' : undefined };
  const { message = '', code } = error;
  if (code === 'denied')
    return { result: message, error: 'denied', denied_by: /^Denied by \w+ hook/.test(message) ? 'hook' : undefined };
  // A tool that is not allowed is never offered, so it fails as one that does not exist.
  if (/^Tool '.*' does not exist/.test(message))
    return { result: message, error: ownTools.includes(name) || name.includes('-') ? 'denied' : 'unknown_tool' };
  const isMalformed = /^"\w+": |^Multiple validation errors|^Skill .*not found|^Unknown agent.type/.test(message);
  return { result: message, error: isMalformed ? 'invalid_arguments' : 'failed' };
}

export function readCopilotEvents(events: CopilotEvent[], prompt: string): CliResult {
  const calls = new Map<string | undefined, { call: ToolCall; startedAt: string }>();
  const messages: Message[] = [{ role: 'user', text: prompt }];
  const blocks: HookBlock[] = [];
  let answer = '';
  let wasLastSpeaker = false;
  for (const { type, timestamp, agentId, data = {} } of events) {
    const { content = '', toolCallId, toolName = '' } = data;
    if (type === 'tool.execution_start') {
      const starter = calls.get(data.parentToolCallId)?.call;
      const subagent = agentId && `${toMapping(starter?.arguments).agent_type ?? 'subagent'}`;
      calls.set(toolCallId, {
        call: { name: toolName, arguments: data.arguments ?? {}, subagent },
        startedAt: timestamp,
      });
    }
    const made = type === 'tool.execution_complete' && calls.get(toolCallId);
    if (made) {
      const duration_ms = Date.parse(timestamp) - Date.parse(made.startedAt);
      Object.assign(made.call, readOutcome(made.call.name, data), { duration_ms });
    }
    if (agentId) continue;
    if (made) messages.push({ role: 'tool', text: made.call.result ?? '' });
    if (type === 'assistant.message' && content) messages.push({ role: 'assistant', text: content });
    // A reply that reaches the limit on tokens is continued in the next.
    if (type === 'assistant.message') answer = wasLastSpeaker ? answer + content : content;
    // A hook that does not let the agent stop speaks in the user's place.
    if (type === 'user.message' && data.delivery === 'queued' && !data.source)
      blocks.push({ event: 'Stop', reason: content });
    if (made || /^(assistant|user)\.message$/.test(type)) wasLastSpeaker = type === 'assistant.message';
  }
  const tool_calls = [...calls.values()].map(({ call }) => call);
  const hook_blocks = blocks.length > 0 ? blocks : undefined;
  const finished = events.findLast(({ type }) => type === 'result')?.exitCode === 0;
  const failure = finished ? undefined : events.findLast(({ type }) => type === 'session.error')?.data?.message;
  return { transcript: { ...answerOnly(answer), tool_calls, messages, hook_blocks }, finished, failure };
}
