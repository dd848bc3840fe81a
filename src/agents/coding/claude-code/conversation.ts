import type { Message, ToolCall } from '../../../core/transcript.ts';
import type { ClaudeCodeEvent, ContentBlock, MessageEvent } from './events.ts';

/** The model named on the messages that the CLI writes itself, such as the text of an API error. */
const synthetic = '<synthetic>';

export const isReply = (event: ClaudeCodeEvent): event is MessageEvent =>
  event.type === 'assistant' && (event.message.model ?? synthetic) !== synthetic;

const toBlocks = (content: string | ContentBlock[] = []): ContentBlock[] =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : content;

function listDeniedCalls(event: ClaudeCodeEvent): (string | undefined)[] {
  if (event.type === 'result') return event.permission_denials?.map(({ tool_use_id }) => tool_use_id) ?? [];
  return event.type === 'system' && event.subtype === 'permission_denied' ? [event.tool_use_id] : [];
}

type Refusal = [id: string | undefined, by: ToolCall['denied_by']];

/** Finds the calls that the harness itself refused, and not `allowed_tools`. */
function listRefusals(event: ClaudeCodeEvent): Refusal[] {
  // A hook that wants to ask the user blocks the call too, because there is nobody to ask.
  if (event.type === 'system') return event.decision_reason_type === 'hook' ? [[event.tool_use_id, 'hook']] : [];
  const results = (event.type === 'user' && event.tool_result_meta) || [];
  return results.flatMap(({ id, refused_by }): Refusal[] => {
    if (refused_by === 'hook') return [[id, 'hook']];
    return refused_by === 'rule' ? [[id, 'settings']] : [];
  });
}

function classifyToolError(result: string): ToolCall['error'] {
  if (/^(<tool_use_error>Unknown skill|Agent type '.*' not found)/.test(result)) return 'invalid_arguments';
  if (result.startsWith('<tool_use_error>InputValidationError')) return 'invalid_arguments';
  if (!result.startsWith('<tool_use_error>Error: No such tool')) return 'failed';
  return result.includes('is disabled') ? 'denied' : 'unknown_tool';
}

/** Returns every tool call, including those of subagents, and the main agent's messages. */
export function readConversation(
  events: ClaudeCodeEvent[],
  prompt: string,
): { tool_calls: ToolCall[]; messages: Message[] } {
  const refusals = new Map(events.flatMap(listRefusals));
  const denied = new Set([...events.flatMap(listDeniedCalls), ...refusals.keys()]);
  const calls = new Map<string, { call: ToolCall; at: number; delegate: string | undefined }>();
  const messages: Message[] = [{ role: 'user', text: prompt }];

  for (const event of events) {
    if ((event.type !== 'user' && !isReply(event)) || event.isReplay) continue;
    const parent = event.parent_tool_use_id;
    const at = Date.parse(event.timestamp ?? '');
    for (const block of toBlocks(event.message.content)) {
      if (block.type === 'text' && !parent)
        messages.push({ role: event.isSynthetic ? 'tool' : event.type, text: block.text });
      // StructuredOutput is how the CLI receives structured output. It is not an action of the agent.
      if (block.type === 'tool_use' && block.name !== 'StructuredOutput') {
        const subagent = parent && (calls.get(parent)?.delegate ?? 'general-purpose');
        const call = { name: block.name, arguments: block.input, ...(subagent && { subagent }) };
        calls.set(block.id, { call, at, delegate: block.input?.subagent_type });
      }
      const made = block.type === 'tool_result' && calls.get(block.tool_use_id);
      if (!made) continue;
      const parts = toBlocks(block.content).map((part) => (part.type === 'text' ? part.text : `[${part.type}]`));
      made.call.result = parts.join('\n');
      if (block.is_error)
        made.call.error = denied.has(block.tool_use_id) ? 'denied' : classifyToolError(made.call.result);
      if (refusals.has(block.tool_use_id)) made.call.denied_by = refusals.get(block.tool_use_id);
      if (at >= made.at) made.call.duration_ms = at - made.at;
      if (!parent) messages.push({ role: 'tool', text: made.call.result });
    }
  }
  return { tool_calls: [...calls.values()].map(({ call }) => call), messages };
}

/** Returns the full name of the command or skill that the CLI ran for a prompt. An unknown one goes to the model as text. */
export function findSlashCommand(events: ClaudeCodeEvent[], prompt: string): string | undefined {
  if (!prompt.trimStart().startsWith('/')) return undefined;
  const names = events.flatMap((event) => {
    // A skill with `context: fork` starts a subagent with no tool call.
    if (event.type === 'system' && !event.tool_use_id) return /^\/(\S+)$/.exec(event.description ?? '')?.[1] ?? [];
    const [first] = event.type === 'user' && event.isReplay ? toBlocks(event.message.content) : [];
    return (first?.type === 'text' && /<command-name>\/([^<]+)</.exec(first.text)?.[1]) || [];
  });
  return names[0];
}
