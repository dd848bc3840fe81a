import { randomUUID } from 'node:crypto';
import type { ScriptedReply } from './schema.ts';

/** The parts of a Messages API request that decide its reply. */
export interface MessagesRequest {
  model: string;
  stream?: boolean;
  system?: unknown;
  tools?: unknown;
  messages: unknown[];
}

type Block =
  | { type: 'thinking'; thinking: string; signature: string }
  | { type: 'text'; text: string }
  | { type: 'tool_use'; id: string; name: string; input: unknown };

export const estimateTokens = (value: unknown): number => Math.ceil(JSON.stringify(value).length / 4);

const newId = (prefix: string) => `${prefix}_${randomUUID().replaceAll('-', '')}`;

/** Turns a scripted reply into a message of the Messages API. */
export function buildMessage(reply: ScriptedReply, request: MessagesRequest) {
  const text = reply.text ?? JSON.stringify(reply.json);
  const calls = reply.tool_calls ?? [];
  const content: Block[] = [];
  if (reply.thinking) content.push({ type: 'thinking', thinking: reply.thinking, signature: 'scripted' });
  if (text) content.push({ type: 'text', text });
  for (const { name, arguments: input = {} } of calls)
    content.push({ type: 'tool_use', id: newId('toolu'), name, input });
  return {
    id: newId('msg'),
    type: 'message',
    role: 'assistant',
    model: reply.model ?? request.model,
    content,
    stop_reason: reply.stop_reason ?? (calls.length > 0 ? 'tool_use' : 'end_turn'),
    stop_sequence: null,
    usage: { input_tokens: estimateTokens(request), output_tokens: estimateTokens(content), ...reply.usage },
  };
}

/** Returns the empty block that starts a stream, and the deltas that fill it. */
function toStreamParts(block: Block): [object, ...object[]] {
  switch (block.type) {
    case 'thinking':
      return [
        { ...block, thinking: '', signature: '' },
        { type: 'thinking_delta', thinking: block.thinking },
        { type: 'signature_delta', signature: block.signature },
      ];
    case 'text':
      return [
        { ...block, text: '' },
        { type: 'text_delta', text: block.text },
      ];
    case 'tool_use':
      return [
        { ...block, input: {} },
        { type: 'input_json_delta', partial_json: JSON.stringify(block.input) },
      ];
  }
}

/** Writes a message as server-sent events. */
export function toEventStream(message: ReturnType<typeof buildMessage>): string {
  const { content, stop_reason, usage } = message;
  const event = (type: string, data = {}) => `event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`;
  const begun = { ...message, content: [], stop_reason: null, usage: { ...usage, output_tokens: 0 } };
  return [
    event('message_start', { message: begun }),
    ...content
      .map(toStreamParts)
      .flatMap(([content_block, ...deltas], index) => [
        event('content_block_start', { index, content_block }),
        ...deltas.map((delta) => event('content_block_delta', { index, delta })),
        event('content_block_stop', { index }),
      ]),
    event('message_delta', { delta: { stop_reason, stop_sequence: null }, usage }),
    event('message_stop'),
  ].join('');
}
