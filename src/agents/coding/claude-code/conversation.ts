import type { Message, ToolCall } from '../../../core/transcript.ts';
import type { ClaudeCodeEvent, ContentBlock, MessageEvent } from './events.ts';

/** The model named on the messages that the CLI writes itself, such as the text of an API error. */
const synthetic = '<synthetic>';

export const isReply = (event: ClaudeCodeEvent): event is MessageEvent =>
  event.type === 'assistant' && event.message.model !== synthetic;

const toBlocks = (content: string | ContentBlock[] = []): ContentBlock[] =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : content;

function listDeniedCalls(event: ClaudeCodeEvent): (string | undefined)[] {
  if (event.type === 'result') return event.permission_denials?.map(({ tool_use_id }) => tool_use_id) ?? [];
  return event.type === 'system' && event.subtype === 'permission_denied' ? [event.tool_use_id] : [];
}

function classifyToolError(result: string): ToolCall['error'] {
  if (result.startsWith('<tool_use_error>InputValidationError')) return 'invalid_arguments';
  if (!result.startsWith('<tool_use_error>Error: No such tool')) return 'failed';
  return result.includes('is disabled') ? 'denied' : 'unknown_tool';
}

/** Returns every tool call, including those of subagents, and the main agent's messages. */
export function readConversation(
  events: ClaudeCodeEvent[],
  prompt: string,
): { tool_calls: ToolCall[]; messages: Message[] } {
  const denied = new Set(events.flatMap(listDeniedCalls));
  const calls = new Map<string, { call: ToolCall; at: number; delegate: string | undefined }>();
  const messages: Message[] = [{ role: 'user', text: prompt }];

  for (const event of events) {
    if (event.type !== 'user' && !isReply(event)) continue;
    const parent = event.parent_tool_use_id;
    const at = Date.parse(event.timestamp ?? '');
    for (const block of toBlocks(event.message.content)) {
      if (block.type === 'text' && !parent) messages.push({ role: event.type, text: block.text });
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
      if (at >= made.at) made.call.duration_ms = at - made.at;
      if (!parent) messages.push({ role: 'tool', text: made.call.result });
    }
  }
  return { tool_calls: [...calls.values()].map(({ call }) => call), messages };
}
