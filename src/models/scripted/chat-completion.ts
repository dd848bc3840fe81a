import type { buildMessage } from './message.ts';

type Message = ReturnType<typeof buildMessage>;

const finishReasons = new Map([
  ['end_turn', 'stop'],
  ['stop_sequence', 'stop'],
  ['tool_use', 'tool_calls'],
  ['max_tokens', 'length'],
  ['refusal', 'content_filter'],
]);

/** Writes a message of the Messages API as a reply of the Chat Completions API. */
export function toChatCompletion({ id, model, content, stop_reason, usage }: Message) {
  const calls = content
    .filter((block) => block.type === 'tool_use')
    .map(({ id, name, input }) => ({ id, type: 'function', function: { name, arguments: JSON.stringify(input) } }));
  const message = {
    role: 'assistant',
    content: content.find((block) => block.type === 'text')?.text ?? null,
    reasoning_content: content.find((block) => block.type === 'thinking')?.thinking,
    tool_calls: calls.length > 0 ? calls : undefined,
  };
  const cached_tokens = usage.cache_read_input_tokens ?? 0;
  const prompt_tokens = usage.input_tokens + cached_tokens + (usage.cache_creation_input_tokens ?? 0);
  return {
    id,
    object: 'chat.completion',
    created: 0,
    model,
    choices: [{ index: 0, message, finish_reason: finishReasons.get(stop_reason) ?? stop_reason }],
    usage: {
      prompt_tokens,
      completion_tokens: usage.output_tokens,
      total_tokens: prompt_tokens + usage.output_tokens,
      prompt_tokens_details: { cached_tokens },
    },
  };
}

/** Writes a completion as server-sent events. The first chunk contains the whole message. */
export function toChunkStream({ choices, usage, ...rest }: ReturnType<typeof toChatCompletion>): string {
  const chunk = (data: object) => `data: ${JSON.stringify({ ...rest, object: 'chat.completion.chunk', ...data })}\n\n`;
  const chunks = choices.flatMap(({ index, message, finish_reason }) => {
    const delta = { ...message, tool_calls: message.tool_calls?.map((call, index) => ({ index, ...call })) };
    return [
      chunk({ choices: [{ index, delta, finish_reason: null }] }),
      chunk({ choices: [{ index, delta: {}, finish_reason }], usage }),
    ];
  });
  return `${chunks.join('')}data: [DONE]\n\n`;
}
